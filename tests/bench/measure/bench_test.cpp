// The decisions of the benchmark that need no device. tests/cli runs the rest.
#include <gtest/gtest.h>

#include <cmath>

#include "bench/compare/comparison.hpp"
#include "bench/measure/row.hpp"
#include "bench/measure/sampling.hpp"
#include "bench/measure/tune.hpp"
#include "common/files.hpp"

namespace cutcp::bench {
namespace {

TEST(Clocks, AgreeUpToTheLatencyOfLaunches) {
  EXPECT_TRUE(clocks_agree(2.0e-3, 2.04e-3));
  EXPECT_TRUE(clocks_agree(20e-6, 28e-6));
  EXPECT_TRUE(clocks_agree(10.0, 10.001));
}

TEST(Clocks, DisagreeWhereEventsAreZeroOrScaled) {
  for (const double by_host : {1e-4, 1e-2, 1.0}) {
    EXPECT_FALSE(clocks_agree(0, by_host));
    EXPECT_FALSE(clocks_agree(by_host / 42, by_host));
    EXPECT_FALSE(clocks_agree(by_host * 42, by_host));
  }
}

// A made-up GPU, whose kernel takes 2 ms. In a whole solve, the host sees 5% more.
Result sampled(double rate_of_events, int honest_solves) {
  int solves = 0;
  const auto solve = [&](double by_host) {
    const double by_events = ++solves > honest_solves ? rate_of_events * 2e-3 : 2e-3;
    return Sample{3e-3, {.kernel = by_host}, {.kernel = by_events}};
  };
  Result result;
  take_samples({[&] { return solve(2.1e-3); }, [&] { return solve(2.002e-3); }},
               {.warmup = 10, .repeats = 20}, {}, result);
  return result;
}

TEST(Clocks, NoErrorOfTheEventsMovesAKernelsTimeBy3Percent) {
  EXPECT_EQ(sampled(1, 0).clock, "events");
  for (int percent = 0; percent <= 200; ++percent) {
    for (const int honest_solves : {0, 10, 15, 20, 25, 30}) {
      const Result result = sampled(percent / 100.0, honest_solves);
      EXPECT_NEAR(2e-3 / median(result.kernel_samples), 1, 0.03) << percent << ' ' << honest_solves;
      EXPECT_GT(std::ranges::min(result.kernel_samples), 0);
    }
  }
}

TEST(Workload, IsKnownByItsAtomsAndNotByItsFolder) {
  const Lattice lattice{.origin = {-1, -1, -1}, .counts = {3, 3, 3}, .spacing = 1};
  const auto make = [&](const Atom& atom) {
    return prepare_workload("/home/someone/ion.pqr", {atom}, {.fixed = lattice}, {.cutoff = 1.2},
                            Precision::float32);
  };
  const WorkloadRecord record = make({{0, 0, 0}, 1}).record;
  EXPECT_EQ(record.name, "ion.pqr");
  EXPECT_EQ(record.pairs, 7);
  EXPECT_NE(record.hash, make({{0, 0, 0}, -1}).record.hash);
  EXPECT_THAT([&] { make({{9, 0, 0}, 1}); }, test::fails_with("nothing to time"));
}

TEST(Workload, TheDefaultOneIsAsEveryReleaseHadIt) {
  const BenchmarkJob job;
  const std::string& name = job.inputs.at(0).name;
  const Workload workload = prepare_workload(name, load_input({name}).atoms, job.lattice,
                                             job.settings, Precision::float32);
  const Result blank = blank_result(workload, {});
  EXPECT_EQ(blank.workload, default_work.workload);
  EXPECT_EQ(blank.settings, default_work.settings);
}

// A made-up kernel that is fastest at a = 3, b = 2. It is faster still, and wrong, at a = 4, and
// does not build at b = 3.
struct MadeUpKernel {
  int runs = 0;

  Result operator()(const KernelParameters& given) {
    ++runs;
    Result result{
        .kernel = {.parameters = given.empty() ? KernelParameters{{"a", 1}, {"b", 1}} : given}};
    const int a = result.kernel.parameters.at("a");
    const int b = result.kernel.parameters.at("b");
    result.kernel_samples = {a == 4 ? 0.1 : 1.0 + std::abs(a - b - 1) + 2 * std::abs(b - 2)};
    result.solve_samples = result.kernel_samples;
    result.verified = a != 4;
    if (b == 3) result.error = "the build failed";
    return result;
  }
};

const std::vector<Tunable> space{{"a", {1, 2, 3, 4}}, {"b", {1, 2, 3}}};

TEST(Tuner, FindsTheFastestCandidateThatIsRight) {
  const Tuning tuning = search(MadeUpKernel(), space, 1e6);
  EXPECT_EQ(tuning.best.kernel.parameters, (KernelParameters{{"a", 3}, {"b", 2}}));
  EXPECT_TRUE(tuning.complete);
}

TEST(Tuner, TriesOnlyTheDefaultsWithoutTime) {
  MadeUpKernel kernel;
  const Tuning tuning = search(std::ref(kernel), space, 0);
  EXPECT_EQ(kernel.runs, 1);
  EXPECT_TRUE(tuning.best.has_score());
  EXPECT_FALSE(tuning.complete);
}

}  // namespace
}  // namespace cutcp::bench
