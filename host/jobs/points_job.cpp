#include "cutcp/points_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text/ascii.hpp"
#include "jobs/frame_loop.hpp"
#include "jobs/messages.hpp"
#include "jobs/points_table.hpp"
#include "jobs/setup.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// Where the values are wanted in one frame, and what each point leaves out.
class Targets {
 public:
  explicit Targets(const PointsJob& job) : job_(job) {}

  // Fills in the rows' numbers and positions.
  void move_to(const LoopFrame& frame, PointRows& rows) {
    if (!job_.points.empty()) return;
    groups_of_atoms_.resize(frame.places.size());
    std::ranges::transform(
        frame.places, groups_of_atoms_.begin(),
        job_.leave_out == LeaveOut::atom ? &AtomPlace::number : &AtomPlace::residue);
    rows.numbers.clear();
    rows.positions.clear();
    groups_of_points_.clear();
    const auto follow = [&](std::size_t atom) {
      rows.numbers.push_back(frame.places[atom].number);
      rows.positions.push_back(frame.frame.atoms[atom].position);
      groups_of_points_.push_back(groups_of_atoms_[atom]);
    };
    for (std::size_t atom = 0; job_.all_atoms && atom < frame.places.size(); ++atom) follow(atom);
    for (const AtomRange& range : job_.atoms) {
      for (std::int64_t number = range.first; number <= range.last; ++number)
        follow(index_of(number, frame.places));
    }
  }

  Groups groups() const { return {groups_of_atoms_, groups_of_points_}; }

 private:
  std::size_t index_of(std::int64_t number, std::span<const AtomPlace> places) const {
    const auto found = std::ranges::lower_bound(places, number, {}, &AtomPlace::number);
    if (found != places.end() && found->number == number) return found - places.begin();
    throw InputError(
        job_.pqr.skip_residues.empty()
            ? fmt::format("`atoms` names {}, but there are only {}", number, places.size())
            : fmt::format("`atoms` names {}, which is not among those that `skip_residues` leaves",
                          number));
  }

  const PointsJob& job_;
  std::vector<std::int32_t> groups_of_atoms_;
  std::vector<std::int32_t> groups_of_points_;
};

void validate(const PointsJob& job, const Cluster& cluster) {
  if (std::ranges::count(std::array{!job.points.empty(), !job.atoms.empty(), job.all_atoms},
                         true) != 1) {
    throw InputError("give either points or `atoms`");
  }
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
  options.with_places = job.points.empty();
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

  Targets targets(job);
  PointRows rows;
  const std::vector<Vec3>& points = job.points.empty() ? rows.positions : job.points;
  const auto solve = [&](const LoopFrame& frame) {
    const Stopwatch stopwatch;
    naming_frame(frame.number, [&] {
      targets.move_to(frame, rows);
      rows.values =
          solver.solve(frame.frame.atoms, points, frame.settings, targets.groups(), in_turn);
    });
    result.solving_seconds += stopwatch.seconds();
  };
  if (job.verify) {
    const LoopFrame& first = loop.first();
    solve(first);
    result.verification =
        first_failure(cluster, verify_points(first.frame.atoms, points, rows.values, first.settings,
                                             targets.groups(), job.devices.solver.precision,
                                             *job.verify, in_turn));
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
