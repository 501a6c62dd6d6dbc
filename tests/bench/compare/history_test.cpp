#include <fmt/core.h>

#include <algorithm>

#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

using Times = std::vector<double>;

// Each pair is a number of nights and their time.
Times nights(const std::vector<std::pair<std::size_t, double>>& stretches) {
  Times times;
  for (const auto& [count, seconds] : stretches) times.insert(times.end(), count, seconds);
  return times;
}

Times noisy(Times times, Random& random, double deviation) {
  for (double& seconds : times) seconds *= noise(random, deviation);
  return times;
}

// The driver changes with the time. The latest night comes first.
Side nightly(const Times& times) {
  Side side = runs_of(times);
  for (std::size_t i = 0; i < times.size(); ++i) {
    side.runs[i].date = fmt::format("2030-01-{:02}T02:00:00Z", i + 1);
    side.runs[i].label = fmt::format("build {}", i + 1);
    if (times[i] != times[0]) side.runs[i].results[0].device.driver = "2.0";
  }
  std::ranges::reverse(side.runs);
  return side;
}

Comparison history_of(const Side& side) {
  return compare({{side}, {.history = true}});
}

TEST(History, NamesTheDateLabelAndDriverOfAStep) {
  Side side = nightly(nights({{17, 1}, {13, 1.1}}));
  side.runs[25].results[0].verified = false;
  const Comparison comparison = history_of(side);
  ASSERT_EQ(comparison.history.size(), 1U);
  EXPECT_THAT(
      series_table(comparison.history[0], comparison).remarks,
      ElementsAre("step from 2030-01-18T02:00:00Z, label “build 18”, driver 2.0: kernel time "
                  "+10.0% (1.00 s to 1.10 s), solve time +10.0% (2.00 s to 2.20 s); "
                  "changed: driver 1.0 to 2.0",
                  HasSubstr("no score on 2030-01-05")));
  for (const std::string& view : {to_verbose_text(comparison), to_html(comparison),
                                  to_json(comparison), to_markdown(comparison)}) {
    EXPECT_THAT(view, HasSubstr("driver 1.0 to 2.0"));
  }
}

TEST(History, AStepMustLast) {
  EXPECT_THAT(find_steps(nights({{10, 1}, {2, 5}, {17, 1}, {1, 5}})), IsEmpty());
  EXPECT_THAT(find_steps(nights({{28, 1}, {2, 5}})), IsEmpty());
  EXPECT_THAT(find_steps(nights({{27, 1}, {3, 1.1}})), ElementsAre(27));
  EXPECT_THAT(find_steps(nights({{10, 1}, {6, 1.2}, {8, 1}, {6, 0.5}})), ElementsAre(10, 16, 24));
}

TEST(History, SaysWhenItCannotTell) {
  EXPECT_THAT(to_verbose_text(history_of(nightly({1, 1, 2, 2}))), HasSubstr("too few runs"));
  EXPECT_THROW(history_of(runs_of({1})), InputError);  // no date
  EXPECT_THROW(compare({{nightly({1})}, {.fail_slower = 5, .history = true}}), InputError);
}

TEST(History, FollowsEachHostUnlessEveryNightHasANewOne) {
  Side side = nightly(Times(12, 1));
  const auto series_with = [&](std::size_t hosts) {
    for (std::size_t i = 0; i < 12; ++i)
      side.runs[i].results[0].host_name = std::to_string(i % hosts);
    return history_of(side).history.size();
  };
  EXPECT_EQ(series_with(2), 2U);
  EXPECT_EQ(series_with(11), 1U);
}

TEST(HistorySimulation, ATenthIsFoundOnItsDay) {
  Random random(3);
  for (const auto& [deviation, least_found] : {std::pair(0.01, 1000), std::pair(0.02, 950)}) {
    int found = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const std::size_t day = 4 + random.below(23);
      const Times times = noisy(nights({{day, 1}, {30 - day, 1.1}}), random, deviation);
      found += find_steps(times) == std::vector{day};
    }
    EXPECT_GE(found, least_found) << deviation;
  }
}

TEST(HistorySimulation, AFlatSeriesHasNoStep) {
  Random random(4);
  for (const auto& [deviation, most_found] : {std::pair(0.01, 0), {0.02, 10}, {0.1, 10}}) {
    int found = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      Times times = noisy(Times(30, 1), random, deviation);
      times[random.below(30)] *= 1.5;  // one bad night
      found += !find_steps(times).empty();
    }
    EXPECT_LE(found, most_found) << deviation;
  }
}

}  // namespace
}  // namespace cutcp::bench
