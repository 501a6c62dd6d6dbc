#include "bench/measure/call_rows.hpp"

#include "bench/measure/checking.hpp"
#include "bench/records/statistics.hpp"
#include "cutcp/pb.hpp"
#include "cutcp/points.hpp"
#include "support/callbacks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

std::optional<WrongSolve> first_difference(const PointValues& values, const PointValues& standard,
                                           double scale) {
  for (int n = 0; n < std::ssize(values.potential); ++n) {
    for (int part = 0; part < 4; ++part) {
      const double value = (part < 3 ? values.field[n][part] : values.potential[n]) / scale;
      const double expected = part < 3 ? standard.field[n][part] : standard.potential[n];
      if (value != expected) return WrongSolve{0, {n, 0, 0}, value, expected};
    }
  }
  return std::nullopt;
}

}  // namespace

void measure_field(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
                   Result& result) {
  const std::string what = "the field of " + workload.record.name + " on " + full_name(row.device);
  advance(callbacks, {"timing " + what});
  PointSolver solver(row.device, row.solver);
  const std::vector<Vec3> points = collect(workload.atoms, &Atom::position);
  VerificationRecord& record = result.verification;
  ScaledAtoms atoms(workload.atoms, record.seed);
  PointValues standard;
  const auto solve = [&] {
    const Stopwatch stopwatch;
    const PointValues values = solver.solve(atoms.atoms(), points, workload.settings);
    const double seconds = stopwatch.seconds();
    if (++record.solves_checked == 1) standard = values;
    if (std::optional<WrongSolve> wrong = first_difference(values, standard, atoms.scale())) {
      wrong->solve = record.solves_checked;
      if (++record.solves_wrong == 1) record.first_wrong = wrong;
    }
    atoms.rescale();
    return Sample{seconds, {.kernel = seconds}};
  };
  take_samples({solve}, row.schedule, callbacks, result);

  advance(callbacks, {"verifying " + what});
  const PointVerification outcome =
      verify_points(workload.atoms, points, standard, workload.settings, {}, workload.precision,
                    row.schedule.coverage);
  record.points_checked = outcome.points_checked;
  record.points_wrong = outcome.points_wrong;
  record.worst_share_of_bound = outcome.worst_share_of_bound;
  record.relative_l2_error = std::max(outcome.potential_l2_error, outcome.field_l2_error);
  result.verified = outcome.passed() && record.solves_wrong == 0;
}

void measure_pb(const Workload& workload, const RowTask& row, const Callbacks& callbacks,
                Result& result) {
  const std::string what =
      "the Poisson-Boltzmann map of " + workload.record.name + " on " + full_name(row.device);
  advance(callbacks, {"timing " + what});
  PbSolver solver(row.device, row.solver);
  const std::vector radii(workload.atoms.size(), 1.6);
  Checker checker(workload, result.verification.seed);
  ScaledAtoms atoms(workload.atoms, checker.seed());
  const auto solve = [&] {
    const Stopwatch stopwatch;
    Map map = solver.solve(atoms.atoms(), radii, workload.lattice, workload.settings);
    const double seconds = stopwatch.seconds();
    checker.check(map, atoms.scale());
    atoms.rescale();
    return Sample{seconds, {.kernel = seconds}};
  };
  take_samples({solve}, row.schedule, callbacks, result);

  advance(callbacks, {"verifying " + what});
  checker.accept_standard(
      solver.verify(workload.atoms, radii, checker.standard(), workload.settings));
  checker.record(result);
}

}  // namespace cutcp::bench
