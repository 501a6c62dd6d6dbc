// The calls that the manual shows, which programs may count on.
#include <cmath>
#include <cutcp/bench.hpp>
#include <cutcp/cutcp.hpp>
#include <fstream>
#include <iostream>
#include <random>

using namespace cutcp;

namespace {

void expect_near(const std::string& what, double value, double wanted) {
  if (std::abs(value - wanted) <= 1e-4 * std::abs(wanted)) return;
  throw std::logic_error(what + " is " + std::to_string(value) + ", not " + std::to_string(wanted));
}

// Its one point is 5 Å from the ion.
const Lattice point{{5, 0, 0}, {1, 1, 1}};

void use_solvers(const Atoms& ion, const std::filesystem::path& folder) {
  Solver solver(default_device());
  const auto at_point = [&](const Settings& settings) {
    return solver.solve(ion, point, settings).at(0, 0, 0);
  };
  expect_near("the default", solver.solve(ion, point).values()[0], 0.2);
  expect_near("short", at_point({.cutoff = 10}), 0.2 * 0.75 * 0.75);
  expect_near("smeared", at_point(smeared_settings(2)), 0.2 * std::erf(5 / std::sqrt(8.0)));
  const Settings screened{.potential = Potential::screened, .debye_length = debye_length_of(0.15)};
  expect_near("screened", at_point(screened) * Units{Unit::kt_per_e}.factor(), 0.75525);

  Map map = solver.make_map(Lattice::around(ion));
  solver.solve_into(ion, map);
  expect_near("the points checked", static_cast<double>(verify(ion, map).points_checked),
              21 * 21 * 21);
  write_map(folder / "a.dx", map, {.units = Units{.unit = Unit::volt}, .settings = Settings{}});
  MapWriter writer(folder / "a.mrc", point, Precision::float32);
  solver.stream(ion, point, {}, [&](const Slab& slab) { writer.append(slab); });
  writer.commit();
  Solver host(std::vector<Device>{}, {.kernel = Kernel::reference});
  expect_near("the reference", host.solve(ion, point).at(0, 0, 0), 0.2);

  PointSolver points(default_device());
  expect_near("the field", points.solve(ion, std::vector{point.origin}).field[0][0], 0.04);
}

void use_frames(const std::string& pqr, const std::filesystem::path& folder) {
  FrameReader reader({pqr});
  Frame frame;
  reader.next(frame);
  FrameChecks().check(frame.atoms, {}, frame.cell, {}, {});
  FrameStatistics statistics({default_device()}, point, Settings{}, {.wanted = {Statistic::mean}});
  statistics.add(frame.atoms);
  expect_near("the mean", statistics.result(Statistic::mean).at(0, 0, 0), 0.2);

  const std::string output = (folder / "mean.npy").string();
  const FramesResult frames = run_frames(
      {.inputs = {pqr}, .settings = {.cutoff = 10}, .outputs = {{Statistic::mean, output}}});
  expect_near("a job's exclusion", frames.settings.exclusion_radius(), 1);
  expect_near("a job's map", run_map({.input = {pqr}, .lattice = {.fixed = point}}).least, 0.2);
  const bench::Report report = bench::run_benchmark({.inputs = {{"water:8"}},
                                                     .kernels = {Kernel::automatic},
                                                     .schedule = {.repeats = 3},
                                                     .with_limit = false});
  expect_near("the benchmark's cutoff", report.results.at(0).settings.cutoff, 12);
}

}  // namespace

int main() try {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("cutcp-" + std::to_string(std::random_device()()));
  std::filesystem::create_directory(folder);
  const std::string pqr = (folder / "ion.pqr").string();
  std::ofstream(pqr) << "ATOM 1 X ION 1 0.0 0.0 0.0 1.0 1.5\n";
  use_solvers(read_pqr(pqr), folder);
  use_frames(pqr, folder);
  std::filesystem::remove_all(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
