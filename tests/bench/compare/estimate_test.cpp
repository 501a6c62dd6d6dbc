#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "bench/compare/comparison.hpp"
#include "bench/samples.hpp"

namespace cutcp::bench {
namespace {

using test::samples_around;
using Samples = std::vector<double>;

Estimate runs_at(const Samples& medians, double spread = 0.004) {
  std::vector<Samples> runs;
  for (const double seconds : medians) runs.push_back(samples_around(seconds, spread));
  return estimate_time(runs);
}

TEST(Estimate, StudentsQuantileIsKnown) {
  EXPECT_NEAR(student_t(1), 12.706, 0.001);
  EXPECT_NEAR(student_t(2), 4.303, 0.04);
  EXPECT_NEAR(student_t(4), 2.776, 0.002);
  EXPECT_NEAR(student_t(30), 2.042, 0.001);
  EXPECT_NEAR(student_t(std::numeric_limits<double>::infinity()), 1.960, 0.001);
}

TEST(Estimate, AnIntervalThatEndsAtOneHasAChanceOfOneInForty) {
  for (const Samples& medians : {Samples{1}, {0.99, 1.01}, {0.9, 1, 1.1}, {1, 1, 1, 1, 1.2}}) {
    const Estimate baseline = runs_at(medians);
    const double margin = 1 / time_ratio(baseline, baseline).low;
    const Estimate slower = runs_at(collect(medians, [&](double time) { return margin * time; }));
    EXPECT_NEAR(time_ratio(slower, baseline).low, 1, 1e-6);
    EXPECT_NEAR(chance_of_slowdown(slower, baseline), 0.025, 0.0005);
    EXPECT_GT(chance_of_slowdown(baseline, slower), 0.95);
    EXPECT_NEAR(chance_of_slowdown(baseline, baseline), 0.5, 0.0005);
  }
}

TEST(Estimate, QuietSingleRunsAreKnownToSevenPercent) {
  const Ratio ratio = time_ratio(runs_at({1.2}), runs_at({1}));
  EXPECT_NEAR(ratio.value, 1.2, 1e-12);
  EXPECT_NEAR(ratio.high / ratio.value, 1.072, 0.001);
  EXPECT_TRUE(ratio.slower());
  EXPECT_FALSE(time_ratio(runs_at({1.05}), runs_at({1})).slower());
  EXPECT_TRUE(time_ratio(runs_at({1}), runs_at({1.2})).faster());
}

TEST(Estimate, NoisyOrUnrepeatedRunsProveLess) {
  // A quarter of the first run's samples are within 2% of the baseline.
  EXPECT_FALSE(time_ratio(runs_at({1.2}, 0.3), runs_at({1})).slower());
  EXPECT_FALSE(time_ratio(runs_at({1.2}), runs_at({1}, 0.2)).slower());
  const std::vector<Samples> one_sample{{1.2}};
  EXPECT_FALSE(time_ratio(estimate_time(one_sample), runs_at({1})).slower());
}

TEST(Estimate, MoreRunsResolveSmallerDifferences) {
  const auto margin = [](std::size_t runs) {
    return time_ratio(runs_at(Samples(runs, 1.0)), runs_at(Samples(runs, 1.0))).high - 1;
  };
  EXPECT_NEAR(margin(2), 0.050, 0.001);
  EXPECT_NEAR(margin(3), 0.033, 0.001);
  EXPECT_NEAR(margin(5), 0.016, 0.001);
}

TEST(Estimate, RunsThatDisagreeCountHoweverQuietEachIs) {
  EXPECT_FALSE(time_ratio(runs_at({1.0, 1.1, 1.25}), runs_at({0.9, 1.0, 1.1})).slower());
}

TEST(Estimate, AboutOneInTwentyEqualSidesLooksDifferent) {
  // The engine's output is the same everywhere, which a standard distribution's is not.
  std::mt19937 engine(1);
  const auto five_runs = [&] {
    Samples medians(5);
    for (double& seconds : medians) seconds = 1 + 0.3 * std::ldexp(engine(), -32);
    return runs_at(medians);
  };
  int alarms = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Estimate baseline = five_runs();
    const Ratio ratio = time_ratio(five_runs(), baseline);
    if (ratio.slower() || ratio.faster()) ++alarms;
  }
  EXPECT_GT(alarms, 25);
  EXPECT_LT(alarms, 75);
}

}  // namespace
}  // namespace cutcp::bench
