#include "bench/records/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "bench/compare/estimate.hpp"
#include "bench/results/samples.hpp"

namespace cutcp::bench {
namespace {

using test::samples_around;
using Samples = std::vector<double>;

Samples one_to(std::size_t count) {
  Samples samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1.0);
  return samples;
}

Estimate runs_at(const Samples& medians, double spread = 0.004) {
  std::vector<Samples> runs;
  for (const double seconds : medians) runs.push_back(samples_around(seconds, spread));
  return estimate_time(runs);
}

TEST(Statistics, MedianIgnoresOrderAndOutliers) {
  EXPECT_EQ(median(Samples{3, 1000, 1}), 3);
  EXPECT_EQ(median(Samples{4, 1, 2, 1000}), 3);
  EXPECT_EQ(median(Samples{7}), 7);
}

TEST(Statistics, SpreadIsTheInterquartileRangeOverTheMedian) {
  EXPECT_DOUBLE_EQ(spread(one_to(5)), (4.0 - 2.0) / 3);
  EXPECT_DOUBLE_EQ(spread(one_to(4)), (3.25 - 1.75) / 2.5);
  EXPECT_EQ(spread(Samples{7}), 0);
}

TEST(Statistics, NoSamplesGiveZeros) {
  EXPECT_EQ(median({}), 0);
  EXPECT_EQ(spread({}), 0);
  EXPECT_EQ(median_interval({}).high, 0);
  EXPECT_FALSE(is_stable({}));
}

TEST(Statistics, MedianIntervalHasTheRanksOfTheSignTest) {
  struct Ranks {
    std::size_t count;
    double low, high;
  };
  for (const Ranks& ranks : {Ranks{1, 1, 1}, Ranks{5, 1, 5}, Ranks{8, 1, 8}, Ranks{9, 2, 8},
                             Ranks{20, 6, 15}, Ranks{100, 40, 61}, Ranks{10000, 4902, 5099}}) {
    const Interval interval = median_interval(one_to(ranks.count));
    EXPECT_EQ(interval.low, ranks.low) << ranks.count;
    EXPECT_EQ(interval.high, ranks.high) << ranks.count;
  }
}

TEST(Statistics, StableNeedsEnoughSamplesAndANarrowInterval) {
  EXPECT_FALSE(is_stable(Samples(9, 1.0)));
  EXPECT_TRUE(is_stable(Samples(10, 1.0)));
  // Of 21 samples the interval is the 6th to the 16th: the quartiles.
  EXPECT_TRUE(is_stable(samples_around(1, 0.019)));
  EXPECT_FALSE(is_stable(samples_around(1, 0.021)));
}

TEST(Statistics, NoisyStartsAtFivePercent) {
  EXPECT_FALSE(is_noisy(samples_around(1, 0.049)));
  EXPECT_TRUE(is_noisy(samples_around(1, 0.051)));
}

TEST(Estimate, StudentsQuantileIsKnown) {
  EXPECT_NEAR(student_t(2), 4.303, 0.04);
  EXPECT_NEAR(student_t(4), 2.776, 0.002);
  EXPECT_NEAR(student_t(30), 2.042, 0.001);
  EXPECT_NEAR(student_t(std::numeric_limits<double>::infinity()), 1.960, 0.001);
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
  EXPECT_FALSE(time_ratio(runs_at({1.2}, 0.2), runs_at({1})).slower());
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
