#include "cutcp/points_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "formats/text/ascii.hpp"
#include "jobs/frame_loop.hpp"
#include "jobs/messages.hpp"
#include "jobs/point_targets.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

void validate(const PointsJob& job, const Cluster& cluster) {
  if (std::ranges::count(std::array{!job.points.empty(),
                                    !job.atoms.empty() || !job.more_atoms.empty(), job.all_atoms},
                         true) != 1) {
    throw InputError("give either points or `atoms`");
  }
  if (is_pb(job.settings))
    throw InputError("`potential` pb gives only maps; use `cutcp map` or `cutcp frames`");
  validate_ranges("`atoms`", job.atoms);
  job.units.validate();
  if (cluster.leads()) check_outputs({&job.output, 1}, job.inputs);
}

}  // namespace

PointsResult run_points(const PointsJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  validate(job, cluster);
  if (!ends_with_word(job.output, ".npy")) warn(callbacks, csv_name_warning(job.output));
  const Callbacks in_turn = one_at_a_time(callbacks);
  PqrOptions options = job.pqr;
  options.with_residues = job.points.empty() && job.leave_out == LeaveOut::residue;
  FrameLoop loop({job.inputs,
                  options,
                  {job.first, job.last, job.step},
                  {job.settings, job.periodic},
                  job.center,
                  job.fit},
                 in_turn, cluster);
  PointsResult result{
      loop.first().frame,
      choose_and_warn({job.devices.selection, job.devices.solver}, in_turn, cluster)};
  SolverOptions solver_options = result.devices.solver;
  solver_options.poison = solver_options.poison || job.verify;
  PointSolver solver(result.devices.devices, solver_options);
  std::optional<PointsTable> table;
  if (cluster.leads()) table.emplace(job);

  JobTargets targets(job, loop, in_turn);
  PointRows rows;
  const std::vector<Vec3>& points = job.points.empty() ? rows.positions : job.points;
  const auto solve = [&](const LoopFrame& frame) {
    const Stopwatch stopwatch;
    naming_frame(frame.number, [&] {
      targets.move_to(frame, rows);
      rows.values = solver.solve(targets.atoms(), targets.points(), frame.settings,
                                 targets.groups(), in_turn);
    });
    result.solving_seconds += stopwatch.seconds();
  };
  if (job.verify) {
    const LoopFrame& first = loop.first();
    solve(first);
    result.verification =
        first_failure(cluster, verify_points(targets.atoms(), targets.points(), rows.values,
                                             first.settings, targets.groups(),
                                             job.devices.solver.precision, *job.verify, in_turn));
    if (!result.verification->passed()) return result;
  }

  loop.run([&](const LoopFrame& frame) {
    // The first frame's rows are still there if they were verified.
    if (frame.owner == cluster.rank && !(job.verify && result.frames == 0)) solve(frame);
    ++result.frames;
    if (frame.owner != 0 && frame.owner == cluster.rank) {
      rows.for_each_array([&](const auto& array) { send_all(cluster, 0, array); });
    } else if (frame.owner != 0 && cluster.leads()) {
      rows.for_each_array(
          [&]<class Array>(Array& array) { array = receive_all<Array>(cluster, frame.owner); });
    }
    if (table) table->add(frame.number, points, rows);
  });
  result.cells = loop.gather_cells();
  result.points = std::ssize(points);
  if (table) table->commit();
  return result;
}

}  // namespace cutcp
