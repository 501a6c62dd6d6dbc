#include "bench/records/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "bench/samples.hpp"

namespace cutcp::bench {
namespace {

using test::samples_around;
using Samples = std::vector<double>;

Samples one_to(std::size_t count) {
  Samples samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1.0);
  return samples;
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

}  // namespace
}  // namespace cutcp::bench
