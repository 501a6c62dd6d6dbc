// A program written against what release 1.1 added, which must build and pass with every later
// release. Never edit it to follow a change. Structs are filled by position, which pins their
// order.
#include <cmath>
#include <cutcp/bench.hpp>
#include <cutcp/cutcp.hpp>
#include <fstream>
#include <iostream>
#include <random>

#include "check.hpp"

using namespace cutcp;

namespace {

bool is_near(double value, double wanted) {
  return std::abs(value - wanted) < 1e-4 * std::abs(wanted);
}

const Atoms ion{{{0, 0, 0}, 2}};
const Lattice line{{1, 0, 0}, {9, 1, 2}, 0.5};
const Cell cube = Cell::from_parameters({10, 10, 10}, {90, 90, 90});

void use_potentials() {
  Solver solver(default_device(), {Kernel::automatic, Precision::float32, false, 0, 0, {}, "", ""});
  Map map = solver.make_map(line);
  const Settings screened{12,          1, Potential::screened, 1e-4, debye_length_of(1, 298.15),
                          std::nullopt};
  solver.solve_into(ion, map, screened, {{}, {}, [] { return false; }});
  CHECK(is_near(map.at(4, 0, 0), 2 * std::exp(-3 / 3.0428) / 3));
  CHECK(screened.is_full_range() && screened.description().starts_with("screened"));
  CHECK(to_string(Potential::short_range) == "short" && default_ionic_strength == 0.15);
  CHECK(Settings{}.debye_length == default_debye_length && cube.extent().high[2] == 10);
  CHECK(Verifier(ion, line, screened, Coverage::sample, 7).result().points == 0);
  CHECK(verify(ion, map, screened, Coverage::all, 7).passed());
  CHECK(throws<Cancelled>(
      [&] { solver.solve_into(ion, map, {}, {.cancelled = [] { return true; }}); }));

  FrameStatistics statistics({default_device()}, line, coulomb_settings());
  statistics.add(ion, cube);
  Settings periodic = coulomb_settings();
  periodic.cell = cube;
  CHECK(verify(ion, statistics.result(Statistic::mean), periodic).passed());

  Atoms atoms;
  assign_atoms(atoms, std::vector<Vec3>(1), std::array{2.0});
  CHECK(atoms == ion);
  CHECK(kernels().size() >= 3 && resolve(Kernel::classic, default_device()) == Kernel::classic);
  CHECK(!full_name(default_device()).empty() && !default_device().too_old);
  CHECK(broken_platforms().size() + empty_platforms().size() < 100);
  CHECK(is_near(Units{Unit::volt}.field_factor(FieldUnit::megavolt_per_centimeter), 1439.96));
}

void use_points() {
  PointSolver solver(default_device());
  const std::vector<Vec3> points{{0, 4, 0}, {0, 0, 0}};
  const PointValues values = solver.solve(ion, points);
  CHECK(is_near(values.potential[0], 0.5) && is_near(values.field[0][1], 0.125));
  CHECK(values.potential[1] == 0 && values.kernel_seconds >= 0);
  const PointVerification outcome = verify_points(ion, points, values, coulomb_settings(), {},
                                                  Precision::float32, Coverage::all, {});
  CHECK(outcome.passed() && outcome.points_checked == 2 && outcome.field_l2_error < 1e-5);
  const std::array<std::int32_t, 2> groups{3, -1};
  CHECK(PointSolver(std::vector{default_device()}, {})
            .solve(ion, points, coulomb_settings(), {std::span(groups).first(1), groups}, {})
            .potential[0] == 0);
}

void use_jobs(const std::filesystem::path& folder) {
  const auto path = [&](const char* name) { return (folder / name).string(); };
  std::ofstream(path("ion.pqr")) << "ATOM 1 X ION 1 0.0 0.0 0.0 2.0 1.5\n";
  std::ofstream(path("at.csv")) << "x,y,z\n0,4,0\n";
  int reports = 0;
  const Callbacks callbacks{[](const std::string&) {},
                            [&](const Progress& progress) { reports += progress.done ? 1 : 0; },
                            [] { return false; }};
  const Input input{path("ion.pqr"), 1, {{}, false, {}, true}};
  const LatticeOptions lattice{0.5, 0.5, line};
  const DeviceOptions devices{
      "", {}, [](const Device&, const SolverOptions&) { return std::nullopt; }};
  const Cluster alone{0, 1, 0, {}, {}};
  CHECK(load_input(input).atoms == ion && lattice.around({}) == line && alone.leads());
  CHECK(choose_devices(devices, alone).devices.size() == 1);
  CHECK(throws<InputError>([&] { check_outputs({&input.name, 1}, {&input.name, 1}); }));

  const MapResult map = run_map(
      {input, coulomb_settings(), lattice, false, devices, Coverage::all, {path("a.npy")}, {}},
      callbacks, alone);
  CHECK(is_near(map.greatest, 2) && map.verification->passed() && map.times.kernel > 0);

  const FramesJob frames{{input.name},
                         {},
                         1,
                         std::nullopt,
                         1,
                         1,
                         {},
                         lattice,
                         false,
                         devices,
                         Coverage::all,
                         {{Statistic::maximum, path("b.npy")}},
                         0,
                         {}};
  const FramesResult statistics = run_frames(frames, callbacks, alone);
  CHECK(statistics.frames == 1 && statistics.windows == 1 && statistics.times.summing > 0);
  CHECK(std::filesystem::exists(window_paths(frames, 1).at(0)));

  const PointsResult table = run_points({{input.name},
                                         {},
                                         1,
                                         std::nullopt,
                                         1,
                                         read_points(path("at.csv")),
                                         {},
                                         LeaveOut::atom,
                                         coulomb_settings(),
                                         false,
                                         devices,
                                         Coverage::all,
                                         path("c.csv"),
                                         {},
                                         FieldUnit::per_angstrom},
                                        callbacks);
  CHECK(table.points == 1 && table.frames == 1 && table.verification->passed() && reports >= 3);
  CHECK(run_points({.inputs = {input.name},
                    .atoms = {{1, 1}},
                    .leave_out = LeaveOut::residue,
                    .output = path("c.csv")})
            .points == 1);

  FrameReader reader({input.name}, input.pqr);
  Frame frame;
  CHECK(reader.next(frame) && reader.places()[0].number == 1 && reader.places()[0].residue == 1);
}

void use_bench(const std::filesystem::path& folder) {
  const bench::Schedule schedule{1, 3, 5, Coverage::all, 7, std::nullopt};
  const bench::Report report = bench::run_benchmark({{{"water:8"}},
                                                     {},
                                                     {},
                                                     false,
                                                     {},
                                                     {Kernel::automatic},
                                                     schedule,
                                                     false,
                                                     false,
                                                     "mine",
                                                     "",
                                                     {},
                                                     {}},
                                                    {}, {});
  const bench::Result& result = report.results.at(0);
  CHECK(result.verified && !bench::fault({}).empty() && bench::median(result.solve_samples) > 0);
  CHECK(result.workload.pairs > 0 && result.settings.potential == "short" &&
        report.label == "mine");
  CHECK(bench::parameter_list(result.kernel).find("work_group=") != std::string::npos);
  CHECK(bench::parse_report(bench::to_json(report), "text") == report);
  CHECK(!bench::to_csv(report).empty() && !bench::result_table(report).empty());

  const std::string file = (folder / "result.json").string();
  std::ofstream(file) << bench::to_json(report);
  CHECK(bench::read_report(file) == report && bench::result_files(file).size() == 1);
  const bench::Comparison comparison =
      bench::compare({{bench::read_side(file), {"again", {report}, {}}},
                      {1000, {}, false, false, false, false, false}},
                     {});
  bench::require_evidence(comparison);
  CHECK(!comparison.failed && comparison.verdicts.at(0).outcome != bench::Outcome::regressed);
  const bench::Measurement& measurement = comparison.sections.at(0).measurements.at(0);
  CHECK(measurement.has_score() && measurement.seconds(bench::Part::kernel) > 0);
  for (const std::string& text :
       {bench::to_text(comparison), bench::to_html(comparison), bench::to_json(comparison),
        bench::to_markdown(comparison), bench::to_junit(comparison), bench::to_csv(comparison)}) {
    CHECK(!text.empty());
  }
  CHECK(bench::findings_text(comparison).size() < bench::to_text(comparison).size());

  const bench::Tuning tuning =
      bench::run_tuning({{"water:8"}, {}, {}, default_device(), {}, 0.001, false, {}}, {});
  CHECK(tuning.best.verified && tuning.file.empty() && bench::stored_tuning({}, {}));
}

}  // namespace

int main() try {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("cutcp-" + std::to_string(std::random_device()()));
  std::filesystem::create_directory(folder);
  use_potentials();
  use_points();
  use_jobs(folder);
  use_bench(folder);
  std::filesystem::remove_all(folder);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
