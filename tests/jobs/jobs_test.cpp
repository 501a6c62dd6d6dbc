// The jobs as a library's user calls them. tests/cli covers what they compute.
#include <gmock/gmock.h>

#include <atomic>

#include "common/files.hpp"
#include "cutcp/frames_job.hpp"
#include "cutcp/map_job.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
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

TEST_F(Jobs, FramesAreSelectedAndDriftIsWarnedOf) {
  FramesJob job = frames_job(9, 2);
  job.first = 2;
  job.step = 3;
  job.lattice.padding = 1;
  // The watch for drift samples the atoms, and either of these two is half of the sample.
  std::vector<std::string> warnings;
  const FramesResult result =
      run_frames(job, {.warn = [&](const std::string& text) { warnings.push_back(text); }});
  EXPECT_EQ(result.frames, 3);
  EXPECT_EQ(result.windows, 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("frame 5: the molecule drifts")));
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
  EXPECT_THAT([&] { run_frames(frames); }, fails_with("`periodic` needs a cell"));
  std::filesystem::remove(folder / "in.pqr");
  EXPECT_THAT(folder.names(), IsEmpty());
}

}  // namespace
}  // namespace cutcp::test
