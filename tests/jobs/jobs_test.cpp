// The jobs as a library's user calls them. tests/cli covers what they compute.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "common/files.hpp"
#include "compute/sources.hpp"
#include "cutcp/cutcp.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Two ions, of which one moves by `step` from each model to the next.
std::string models(int count, double step) {
  std::string text;
  for (int n = 0; n < count; ++n) {
    text += "MODEL\nATOM 1 NA ION 1 0.0 0.0 0.0 1.0 1.5\nATOM 2 CL ION 2 " +
            std::to_string(4 + n * step) + " 3.0 2.0 -1.0 1.5\nENDMDL\n";
  }
  return text;
}

class Jobs : public testing::Test {
 protected:
  std::string path(const std::string& name) const { return (folder / name).string(); }

  FramesJob frames_job(int frames, double step = 0.01) const {
    return {.inputs = {folder.write("in.pqr", models(frames, step)).string()},
            .outputs = {{Statistic::mean, path("mean.npy")}}};
  }

  TempFolder folder;
};

TEST_F(Jobs, EachTakesATopologyInPlaceOfItsFile) {
  const std::string samples = CUTCP_SOURCE_DIR "/tests/formats/samples/";
  const std::string psf = samples + "box.psf", gro = samples + "box.gro";
  const PqrOptions given{.topology = std::make_shared<Topology>(read_topology(psf))};
  const auto run_all = [&](const std::vector<std::string>& files, const PqrOptions& options) {
    run_map({.input = {files[0], {}, options, files.size() > 1 ? files[1] : ""},
             .outputs = {path("map.npy")}});
    run_frames({.inputs = files, .pqr = options, .outputs = {{Statistic::mean, path("mean.npy")}}});
    run_points({.inputs = files,
                .pqr = options,
                .atoms = {{6, 6}},
                .leave_out = LeaveOut::bonded,
                .output = path("at.npy")});
    return read_file(path("map.npy")) + read_file(path("mean.npy")) + read_file(path("at.npy"));
  };
  EXPECT_TRUE(run_all({gro}, given) == run_all({psf, gro}, {}));

  Topology changed = *given.topology;
  changed.charges[0] = 2;
  EXPECT_EQ(
      load_input({gro, {}, {.topology = std::make_shared<Topology>(changed)}}).atoms[0].charge, 2);
  changed.names.pop_back();
  EXPECT_THAT(
      [&] {
        load_input({gro, {}, {.topology = std::make_shared<Topology>(changed)}});
      },
      fails_with("differ in length"));
}

TEST(Engine, SolversTakeTurnsInItsMemory) {
  const Frame water = make_workload("water:20");
  const Settings settings{.cell = water.cell};
  const Lattice lattice = Lattice::around(water.atoms);
  const std::vector<Vec3> points(3, {1, 2, 3});
  const Engine engine({default_device()}, {.device_memory = 64 << 20});
  Solver maps(engine);
  PointSolver at_points(engine);
  const Map alone = Solver(default_device()).solve(water.atoms, lattice, settings);
  const auto field = PointSolver(default_device()).solve(water.atoms, points, settings).field;
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(
        std::ranges::equal(maps.solve(water.atoms, lattice, settings).values(), alone.values()));
    EXPECT_EQ(at_points.solve(water.atoms, points, settings).field, field);
  }
}

TEST_F(Jobs, AMapIsVerifiedWrittenAndCountedInPlanes) {
  std::vector<Progress> reports;
  const MapResult result =
      run_map({.input = {"water:8"}, .verify = Coverage::all, .outputs = {path("a.npy")}},
              {.progress = [&](const Progress& progress) { reports.push_back(progress); }});
  EXPECT_TRUE(result.verification.value_or(Verification{}).passed());
  EXPECT_LT(result.least, 0);
  EXPECT_GT(result.greatest, 0);
  EXPECT_GT(result.times.kernel, 0);
  EXPECT_THAT(folder.names(), ElementsAre("a.npy"));
  ASSERT_FALSE(reports.empty());
  EXPECT_EQ(reports.back().what, "planes");
  EXPECT_EQ(reports.back().done, result.lattice.counts[2]);
}

// The lattice has several slabs, so other threads are at work when the job is cancelled.
TEST_F(Jobs, ACancelledMapKeepsTheOlderFile) {
  folder.write("a.npy", "older");
  std::atomic<int> slabs = 0;
  const MapJob job{.input = {"water:8"}, .lattice = {.padding = 30}, .outputs = {path("a.npy")}};
  const Callbacks callbacks{.progress = [&](const Progress&) { ++slabs; },
                            .cancelled = [&] { return slabs > 0; }};
  EXPECT_THROW(run_map(job, callbacks), Cancelled);
  EXPECT_LE(slabs, 2);
  EXPECT_THAT(folder.names(), ElementsAre("a.npy"));
  EXPECT_EQ(read_file(folder / "a.npy"), "older");
}

TEST_F(Jobs, CancelledFramesKeepOnlyTheFinishedWindows) {
  FramesJob job = frames_job(20);
  job.every = 3;
  std::atomic<double> done = 0;
  const Callbacks callbacks{
      .progress = [&](const Progress& progress) { done = progress.done.value_or(0); },
      .cancelled = [&] { return done >= 4; }};
  EXPECT_THROW(run_frames(job, callbacks), Cancelled);
  EXPECT_THAT(folder.names(), UnorderedElementsAre("in.pqr", "mean.0001.npy"));
}

TEST_F(Jobs, AMoleculeThatMovesNeedsAWordOnFitting) {
  FramesJob job{.inputs = {folder
                               .write("in.pqr",
                                      "MODEL\nATOM 1 A X 1 -1.0 0.0 0.0 -1.0 1.5\n"
                                      "ATOM 2 B X 1 1.0 0.0 0.0 1.0 1.5\nENDMDL\n"
                                      "MODEL\nATOM 1 A X 1 0.0 -1.0 7.0 -1.0 1.5\n"
                                      "ATOM 2 B X 1 0.0 1.0 7.0 1.0 1.5\nENDMDL\n")
                               .string()},
                .outputs = {{Statistic::mean, path("mean.npy")}}};
  EXPECT_THAT([&] { run_frames(job); }, fails_with("frame 2: the molecule has turned or drifted"));
  EXPECT_THAT(folder.names(), ElementsAre("in.pqr"));
  for (const bool all : {false, true}) {
    job.fit = AtomSelection{.all = all};
    EXPECT_EQ(run_frames(job).frames, 2);
  }
}

TEST_F(Jobs, PeriodicTakesThePlaceOfTheSettingsCell) {
  const auto mean_with = [&](const std::optional<Cell>& cell, bool periodic) {
    const FramesResult result = run_frames({.inputs = {"water:8"},
                                            .settings = {.cutoff = 6, .cell = cell},
                                            .lattice = {.fixed = Lattice{{}, {9, 9, 9}}},
                                            .periodic = periodic,
                                            .verify = Coverage::all,
                                            .outputs = {{Statistic::mean, path("mean.npy")}}});
    EXPECT_TRUE(result.verification.value_or(Verification{}).passed());
    return read_file(folder / "mean.npy");
  };
  const std::optional<Cell> own = make_workload("water:8").cell;
  const std::string periodic = mean_with({}, true);
  EXPECT_EQ(mean_with(own, true), periodic);
  EXPECT_EQ(mean_with(Cell::from_parameters({9, 9, 9}, {90, 90, 90}), true), periodic);
  EXPECT_EQ(mean_with(own, false), periodic);
  EXPECT_NE(mean_with({}, false), periodic);
}

TEST_F(Jobs, CentringMovesTheAtomsAndReportsTheCells) {
  const std::string cell = "CRYST1   20.000   21.000   22.000  90.00  90.00  90.00\n";
  FramesJob job{.inputs = {folder.write("in.pqr", cell + models(3, 1)).string()},
                .first = 2,
                .periodic = true,
                .center = {.atoms = {{2, 2}}},
                .profile = {.outputs = {path("x.csv")}, .axis = 0}};
  const FramesResult result = run_frames(job);
  EXPECT_THAT(result.first_frame.atoms, ElementsAre(Atom{{-5, -3, -2}, 1}, Atom{{}, -1}));
  EXPECT_EQ(result.lattice.origin, (Vec3{-10.5, -11, -11.5}));
  EXPECT_EQ(result.cells.value_or(CellRange{}).longest, (Vec3{20, 21, 22}));
  EXPECT_THAT(read_file(folder / "x.csv"), testing::StartsWith("x,potential\n-10.5,"));
  job.profile.axis = 3;
  EXPECT_THAT([&] { run_frames(job); }, fails_with("`axis` must be"));
}

// Each of these faults lies after the sums, where a separate solve would not meet it.
TEST_F(Jobs, VerifyingFramesCoversTheAccumulators) {
  const std::string source = embedded_sources().at("statistics.cl");
  const std::vector<std::tuple<Statistic, std::string, std::string>> faults{
      {Statistic::mean, "deviation / n", "deviation / (n + 1)"},
      {Statistic::standard_deviation, "step * (n - 1)", "step * n"},
      {Statistic::minimum, "n == 1 || value < minimum", "value < minimum"},
      {Statistic::maximum, "n == 1 || value > maximum", "value > maximum"},
      {Statistic::fraction_above, "value > threshold", "value < threshold"},
      {Statistic::count, "if (isinf(value)) return;", "if (isinf(value) || value > 0) return;"}};
  for (const auto& [statistic, right, wrong] : faults) {
    const TempFolder kernels;
    kernels.write("statistics.cl",
                  std::string(source).replace(source.find(right), right.size(), wrong));
    FramesJob job = frames_job(2);
    job.outputs.front().statistic = statistic;
    job.verify = Coverage::all;
    job.settings = {.cutoff = 12};
    job.devices.solver.kernel_folder = kernels.path();
    EXPECT_GT(run_frames(job).verification.value_or(Verification{}).points_wrong, 0) << wrong;
    EXPECT_THAT(folder.names(), ElementsAre("in.pqr"));
  }
}

// Frames that are passed over ask `cancelled` on a reading thread, and so do a solver's workers.
TEST_F(Jobs, NoTwoCallbacksRunAtOnce) {
  std::atomic<int> running = 0;
  std::atomic<int> calls = 0;
  std::atomic<int> overlaps = 0;
  const auto call = [&](const auto&...) {
    if (++running > 1) ++overlaps;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    --running;
    ++calls;
    return false;
  };
  const Callbacks callbacks{call, call, call};
  FramesJob frames = frames_job(60);
  frames.step = 3;
  frames.last = 99;
  run_frames(frames, callbacks);
  run_points({.inputs = frames.inputs, .step = 3, .atoms = {{1, 2}}, .output = path("a.csv")},
             callbacks);
  const MapResult map = run_map({.input = {"water:8"}, .lattice = {.padding = 30}}, callbacks);
  Solver({default_device(), default_device()}).solve(map.frame.atoms, map.lattice, {}, callbacks);
  EXPECT_GT(calls, 160);
  EXPECT_EQ(overlaps, 0);
}

TEST_F(Jobs, TheTuningSourceSetsTheParameters) {
  MapJob job{.input = {"water:6"}};
  job.devices.tuning = [](const Device&, const SolverOptions&) {
    return KernelParameters{{"tile_z", 3}};
  };
  EXPECT_THAT([&] { run_map(job); }, fails_with("tile_z"));
  job.devices.solver.parameters = {{"tile_z", 4}};
  EXPECT_FALSE(run_map(job).devices.tuned);
}

TEST_F(Jobs, ErrorsNameSettings) {
  const MapJob map{.input = {"water:6"}, .settings = {.cutoff = 0}};
  EXPECT_THAT([&] { run_map(map); }, fails_with("`cutoff` must be"));
  EXPECT_THAT([] { run_frames({}); }, fails_with("`inputs`"));
  FramesJob frames = frames_job(2);
  frames.step = 0;
  EXPECT_THAT([&] { run_frames(frames); }, fails_with("`step`"));
  frames.step = 1;
  frames.periodic = true;
  EXPECT_THAT([&] { run_frames(frames); }, fails_with("a periodic sum needs a cell"));
  std::filesystem::remove(folder / "in.pqr");
  EXPECT_THAT(folder.names(), IsEmpty());
}

}  // namespace
}  // namespace cutcp::test
