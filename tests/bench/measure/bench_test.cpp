// The decisions of the benchmark that need no device. tests/cli runs the rest.
#include <gtest/gtest.h>

#include <cmath>

#include "bench/compare/comparison.hpp"
#include "bench/measure/sampling.hpp"
#include "bench/measure/tune.hpp"
#include "common/files.hpp"

namespace cutcp::bench {
namespace {

TEST(Clocks, AgreeUpToTheLatencyOfLaunches) {
  EXPECT_TRUE(clocks_agree(2.0e-3, 2.1e-3));
  EXPECT_TRUE(clocks_agree(20e-6, 90e-6));
  EXPECT_TRUE(clocks_agree(10.0, 10.001));
}

TEST(Clocks, DisagreeWhereEventsAreZeroOrScaled) {
  for (const double by_host : {1e-4, 1e-2, 1.0}) {
    EXPECT_FALSE(clocks_agree(0, by_host));
    EXPECT_FALSE(clocks_agree(by_host / 42, by_host));
    EXPECT_FALSE(clocks_agree(by_host * 42, by_host));
  }
  EXPECT_FALSE(clocks_agree(0.5, 1.0));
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
