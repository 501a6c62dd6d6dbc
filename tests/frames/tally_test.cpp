#include "frames/tally.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "frames/accumulator.hpp"

namespace cutcp {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

using Row = std::vector<double>;

constexpr double none = excluded_mark;
constexpr double example_threshold = 2;

// The points: always counted, always negative, only early, only late, never.
std::vector<Row> example_frames() {
  return {{1, -4, 5, none, none},
          {2, -2, 7, none, none},
          {3, -8, none, -1, none},
          {6, -2, none, -3, none}};
}

RunningStatistics tally_of(std::span<const Row> frames) {
  RunningStatistics tally;
  clear(tally, 5, {true, true, true, true, true});
  for (const Row& frame : frames) add_frame(tally, std::span(frame), 0, example_threshold);
  return tally;
}

Row evaluate(const RunningStatistics& tally, Statistic statistic) {
  Row values(tally.count.size());
  tally.evaluate(statistic, Precision::float64, std::as_writable_bytes(std::span(values)));
  return values;
}

void expect_example_statistics(const RunningStatistics& tally) {
  EXPECT_THAT(evaluate(tally, Statistic::count), ElementsAre(4, 4, 2, 2, 0));
  EXPECT_THAT(evaluate(tally, Statistic::mean), Pointwise(DoubleNear(1e-14), Row{3, -4, 6, -2, 0}));
  EXPECT_THAT(evaluate(tally, Statistic::standard_deviation),
              Pointwise(DoubleNear(1e-14), Row{std::sqrt(3.5), std::sqrt(6), 1, 1, 0}));
  EXPECT_THAT(evaluate(tally, Statistic::minimum), ElementsAre(1, -8, 5, -3, 0));
  EXPECT_THAT(evaluate(tally, Statistic::maximum), ElementsAre(6, -2, 7, -1, 0));
  EXPECT_THAT(evaluate(tally, Statistic::fraction_above), ElementsAre(0.5, 0, 1, 0, 0));
}

TEST(RunningStatistics, GivesTheStatisticsOfTheFramesThatCount) {
  expect_example_statistics(tally_of(example_frames()));
}

TEST(RunningStatistics, MergesWhereverTheFramesAreSplit) {
  const std::vector<Row> frames = example_frames();
  for (std::size_t split = 0; split <= frames.size(); ++split) {
    SCOPED_TRACE(split);
    RunningStatistics tally = tally_of(std::span(frames).first(split));
    tally.merge(tally_of(std::span(frames).subspan(split)));
    expect_example_statistics(tally);
  }
}

TEST(RunningStatistics, KeepsOnlyWhatIsNeeded) {
  RunningStatistics tally;
  clear(tally, 3, TallyParts::needed_for({Statistic::standard_deviation, Statistic::maximum}));
  std::vector<std::size_t> sizes;
  tally.for_each_array([&](const auto& array) { sizes.push_back(array.size()); });
  EXPECT_THAT(sizes, ElementsAre(3, 3, 3, 0, 3, 0));
}

}  // namespace
}  // namespace cutcp
