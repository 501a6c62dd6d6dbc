#include <algorithm>

#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

// Such as "regressed: kernel time +20.0% (...)".
std::vector<std::string> verdicts(const Comparison& comparison) {
  std::vector<std::string> lines;
  lines.reserve(comparison.verdicts.size());
  for (const Verdict& verdict : comparison.verdicts) {
    lines.push_back(name_of(verdict.outcome) + (": " + verdict_detail(verdict)));
  }
  return lines;
}

std::vector<std::string> gate(const Results& before, const Results& after, double percent = 10) {
  return verdicts(compare_files(before, after, {.fail_slower = percent}));
}

Verdict gate_runs(const Side& before, const Side& after, double percent) {
  return compare({{before, after}, {.fail_slower = percent}}).verdicts.at(0);
}

auto is(const std::string& start) {
  return testing::StartsWith(start);
}

TEST(Gate, PassesOnlyWhatTheIntervalKeepsUnderTheThreshold) {
  EXPECT_THAT(gate({tiled(1)}, {tiled(1.2)}, 15), ElementsAre(is("regressed: kernel time +20.0%")));
  EXPECT_THAT(gate({tiled(1)}, {tiled(1.2)}, 25), ElementsAre(is("inconclusive")));
  EXPECT_THAT(gate({tiled(1)}, {tiled(1.2)}, 30), ElementsAre(is("passed")));
  EXPECT_THAT(gate({tiled(1)}, {tiled(1.04)}, 0), ElementsAre(is("inconclusive")));
  EXPECT_THAT(gate({tiled(1.2)}, {tiled(1)}, 0), ElementsAre(is("passed")));
}

TEST(Gate, OneVerySlowRunExcusesNothingAndProvesNothing) {
  const Side quiet = runs_of({1, 1.002, 0.999});
  EXPECT_EQ(gate_runs(quiet, runs_of({2}), 5).outcome, Outcome::regressed);
  EXPECT_EQ(gate_runs(quiet, runs_of({2, 2, 6}), 5).outcome, Outcome::regressed);
  EXPECT_EQ(gate_runs(runs_of({1, 1}), runs_of({1.2, 2}), 5).outcome, Outcome::regressed);
  EXPECT_EQ(gate_runs(runs_of({1, 1.12}), runs_of({2, 2.2}), 5).outcome, Outcome::regressed);
  EXPECT_EQ(gate_runs(quiet, runs_of({1, 1, 6}), 5).outcome, Outcome::inconclusive);
}

TEST(Gate, SeesADeviceThatThrottlesUnderLoad) {
  const Results steady{throttled(tiled(0.01), 1)};
  EXPECT_THAT(gate(steady, steady), ElementsAre(is("passed")));
  for (const int seconds : {10, 50, 100}) {
    EXPECT_THAT(gate(steady, {throttled(tiled(0.01), 0.4, seconds)}),
                ElementsAre(is("regressed: sustained time +150.0%")));
  }
  EXPECT_THAT(gate(steady, {tiled(0.01)}), ElementsAre(is("passed")));
}

TEST(Gate, OnlyAStrictOneFailsOnDoubt) {
  const Results more{tiled(0.5), result_of("CPU", "vector", 9)};
  for (const bool strict : {false, true}) {
    const CompareOptions options{.fail_slower = 5, .strict = strict};
    EXPECT_EQ(compare_files({tiled(1)}, {tiled(1)}, options).failed, strict);
    EXPECT_EQ(compare_files({tiled(1)}, more, options).failed, strict);
    EXPECT_FALSE(compare_files({tiled(1)}, {tiled(0.5)}, options).failed);
    EXPECT_TRUE(compare_files({tiled(1)}, {tiled(2)}, options).failed);
  }
  EXPECT_TRUE(compare_files({tiled(1)}, {tiled(1)}, {.fail_slower = 5}).failed);
}

TEST(Gate, TheRunsThatItAsksForSettleIt) {
  const Verdict first = gate_runs(runs_of({1}), runs_of({1}), 3);
  const auto runs = static_cast<std::size_t>(1 + first.more_runs.value_or(0));
  const auto scattered = [](std::size_t count) {
    std::vector<double> times(count);  // with the deviation that one run is assumed to have
    for (std::size_t i = 0; i < count; ++i) times[i] = i % 2 == 0 ? 1.023 : 1 / 1.023;
    return runs_of(times);
  };
  EXPECT_THAT(verdict_detail(first), HasSubstr("about 7 more runs on each side would settle it"));
  EXPECT_EQ(gate_runs(scattered(runs), scattered(runs), 3).outcome, Outcome::passed);
  EXPECT_EQ(gate_runs(scattered(runs - 2), scattered(runs - 2), 3).outcome, Outcome::inconclusive);
  EXPECT_THAT(gate({tiled(1)}, {tiled(1)}, 0), ElementsAre(HasSubstr("would not settle")));
}

TEST(Gate, RepeatedRunsDecideSmallDifferences) {
  const Side baseline = runs_of({1.00, 1.01, 0.99, 1.00});
  EXPECT_EQ(gate_runs(baseline, runs_of({1.04, 1.05, 1.03, 1.04}), 2).outcome, Outcome::regressed);
  EXPECT_EQ(gate_runs(baseline, runs_of({0.9, 1.3, 1.0, 1.2}), 2).outcome, Outcome::inconclusive);
}

TEST(Gate, ResultsOfOneProcessAreOneRun) {
  EXPECT_THAT(gate(Results(5, tiled(1)), Results(5, tiled(1.04)), 0),
              ElementsAre(is("inconclusive")));
}

TEST(Gate, SeesASlowerSolveAndASlowerRunnerUp) {
  const Result slow_solve =
      changed(tiled(1), [](Result& r) { r.solve_samples = samples_around(3); });
  EXPECT_THAT(
      gate({tiled(1), result_of("GPU", "vector", 5)}, {slow_solve, result_of("GPU", "vector", 7)}),
      ElementsAre(is("regressed: solve time +50.0%"), is("regressed: kernel time +40.0%")));
}

TEST(Gate, AmongManyResultsOneNeedsMoreEvidenceThanAll) {
  Results before, one_slower, all_slower;
  for (int i = 0; i < 20; ++i) {
    before.push_back(result_of("GPU " + std::to_string(i), "tiled", 1));
    all_slower.push_back(result_of("GPU " + std::to_string(i), "tiled", 1.08));
    one_slower.push_back(i == 0 ? all_slower[i] : before[i]);
  }
  EXPECT_THAT(gate(before, all_slower, 5), testing::Each(is("regressed")));
  EXPECT_THAT(gate(before, one_slower, 5)[0],
              AllOf(is("inconclusive"), HasSubstr("among 40 times")));
  one_slower[0] = result_of("GPU 0", "tiled", 1.12);
  EXPECT_THAT(gate(before, one_slower, 5)[0], is("regressed"));
}

TEST(Gate, WrongFailedAndMissingResultsHaveRegressed) {
  const Results before{tiled(1)};
  EXPECT_THAT(gate(before, {wrong(tiled(0.5))}), ElementsAre(is("regressed: wrong at 7")));
  EXPECT_THAT(gate(before, {tiled(1), wrong(tiled(1))}), ElementsAre(is("regressed: wrong at 7")));
  EXPECT_THAT(gate(before, {failed(tiled(1), "lost\nlog")}),
              ElementsAre("regressed: failed: lost"));
  EXPECT_THAT(gate(before, {result_of("GPU", "classic", 9)}), Contains(is("regressed: missing")));
  EXPECT_THAT(gate(before, {wrong(result_of("CPU", "vector", 9))}),
              Contains(is("regressed: wrong")));
  EXPECT_THAT(gate(before, {}), Contains("regressed: no results"));
  EXPECT_EQ(gate_runs(runs_of({1}), side_of({tiled(1), wrong(tiled(1)), tiled(1)}), 5).outcome,
            Outcome::regressed);
}

TEST(Gate, NamesEachResultThatItCouldNotTest) {
  EXPECT_THAT(gate({wrong(tiled(1))}, {tiled(2)}),
              ElementsAre(is("not tested: the baseline has no")));
  const Comparison comparison =
      compare_files({tiled(1)}, {result_of("CPU", "vector", 9)}, {.fail_slower = 5});
  EXPECT_THAT(verdicts(comparison), ElementsAre("not tested: the baseline lacks the device",
                                                "not tested: this side lacks the device"));
  EXPECT_THROW(require_evidence(comparison), InputError);
}

TEST(Gate, AKernelSkippedForTimeIsNoRegression) {
  const Results with{tiled(1), result_of("GPU", "classic", 9)};
  const Results without{changed(tiled(1), [](Result& r) { r.skipped = {"classic"}; })};
  EXPECT_THAT(gate(with, without), ElementsAre("not tested: skipped for time", is("passed")));
  EXPECT_THAT(gate(without, with),
              ElementsAre(is("passed"), "not tested: the baseline skipped it for time"));
}

TEST(Gate, AKernelSoSlowThatItWasSkippedHasRegressed) {
  const auto skipped = [](double estimate) {
    Result result = changed(tiled(1), [](Result& r) { r.skipped = {"classic"}; });
    result.classic_estimate_seconds = estimate;
    return Results{result};
  };
  Results before{tiled(1), result_of("GPU", "classic", 1.5)};
  EXPECT_EQ(gate(before, skipped(15))[0],
            "regressed: skipped for time, at an estimated kernel time of 15.0 s against 1.50 s");
  EXPECT_EQ(gate(before, skipped(1.7))[0], "not tested: skipped for time");
  // On a large GPU, the estimate was as high when the kernel still ran.
  before[1].classic_estimate_seconds = 14;
  EXPECT_EQ(gate(before, skipped(15))[0], "not tested: skipped for time");
}

TEST(Gate, TestsOnlyColdCompilesAgainstEachOther) {
  const auto compiled = [](double seconds, bool cold) {
    Result result = tiled(1);
    result.compile_seconds = seconds;
    result.cold_compile = cold;
    return Results{result};
  };
  for (const auto& [before, after] : {std::pair(false, false), {false, true}, {true, false}}) {
    for (const double seconds : {0.01, 1.356}) {
      const Comparison comparison = compare_files(compiled(0.1, before), compiled(seconds, after),
                                                  {.fail_slower_compile = 50});
      EXPECT_THAT(verdicts(comparison),
                  ElementsAre(AllOf(is("inconclusive"),
                                    testing::EndsWith("--cold-compile on both sides"))));
      EXPECT_TRUE(comparison.failed);
      EXPECT_THAT(to_verbose_text(comparison), Not(testing::ContainsRegex("compile .* than")));
    }
  }
}

TEST(Gate, CompileTimeHasItsOwnThreshold) {
  const Result cold = changed(tiled(1), [](Result& r) { r.cold_compile = true; });
  const Result quick = changed(cold, [](Result& r) { r.compile_seconds = 1; });
  const Result slow = changed(cold, [](Result& r) { r.compile_seconds = 3; });
  const auto at = [&](const Result& after, std::optional<double> percent) {
    return compare_files({quick}, {after}, {.fail_slower = 10, .fail_slower_compile = percent});
  };
  EXPECT_THAT(to_verbose_text(at(slow, {})),
              testing::ContainsRegex("compile +3.00 s +3.00× slower"));
  EXPECT_THAT(verdicts(at(slow, {})), ElementsAre(is("passed")));
  EXPECT_THAT(verdicts(at(slow, 50)), ElementsAre(is("regressed: compile time +200.0%")));
  EXPECT_THAT(verdicts(at(slow, 400)), ElementsAre(is("passed")));
  EXPECT_THAT(verdicts(at(tiled(1), 50)), ElementsAre("not tested: no compile time was recorded"));
}

TEST(Gate, SameDevicePairsWhateverTheNames) {
  const CompareOptions options{.fail_slower = 10, .same_device = true};
  const Result by_request =
      changed(result_of("PoCL", "vector", 3), [](Result& r) { r.kernel.portable = true; });
  const Results pocl{tiled(1), result_of("PoCL", "vector", 2, vendor), by_request};
  // The other runtime has no vendor instructions, so its one result answers for both.
  EXPECT_THAT(verdicts(compare_files(pocl, {result_of("Intel", "vector", 3), tiled(1)}, options)),
              ElementsAre(is("passed"), is("regressed: kernel time +50.0%"), is("passed")));
  EXPECT_THROW(compare_files(pocl, {result_of("Intel", "vector", 3)}, options), InputError);
}

// Three results a run, as `bench` gives by default. Each drifts by itself, and its solve a little
// more. Several runs show their noise between them; a single one can show it only in its samples.
Side noisy_side(Random& random, int runs, double deviation, double seconds) {
  Side side;
  for (int run = 0; run < runs; ++run) {
    Results results{result_of("GPU", "tiled", 1, vendor), tiled(1), result_of("GPU", "classic", 1)};
    for (Result& result : results) {
      const double time = seconds * noise(random, deviation);
      const double spread = runs == 1 ? 1.349 * deviation : 0.004;
      result.kernel_samples = samples_around(time, spread);
      result.solve_samples = samples_around(2 * time * noise(random, deviation / 4), spread);
    }
    side.runs.push_back(report_of(results));
  }
  return side;
}

Comparison noisy_gate(Random& random, int runs, double deviation, double slowdown, double percent) {
  const Side before = noisy_side(random, runs, deviation, 1);
  return compare({{before, noisy_side(random, runs, deviation, slowdown)},
                  {.fail_slower = percent, .strict = false}});
}

TEST(GateSimulation, EqualSidesShowARegressionAtMostOnceInTwenty) {
  constexpr int trials = 1000;
  Random random(1);
  for (const int runs : {1, 2, 3, 5}) {
    for (const double deviation : {0.03, 0.15}) {
      int alarms = 0;  // of the whole gate, and at the harshest threshold
      for (int i = 0; i < trials; ++i) alarms += noisy_gate(random, runs, deviation, 1, 0).failed;
      EXPECT_LE(alarms, trials / 20) << runs << " runs, deviation " << deviation;
    }
  }
}

// A whole run, or only its slower samples, in steps from tiny to tenfold.
void slow_down(Result& result, Random& random) {
  const double factor = 1 + std::pow(10, random.between(-3, 1));
  const int first = random.below(2) == 0 ? 0 : random.below(21);
  for (std::vector<double>* samples : {&result.kernel_samples, &result.solve_samples}) {
    std::ranges::sort(*samples);
    for (double& sample : std::span(*samples).subspan(first)) sample *= factor;
  }
}

TEST(GateSimulation, MakingALaterRunSlowerNeverImprovesAVerdict) {
  Random random(3);
  std::map<std::pair<Outcome, Outcome>, int> changes;
  for (int trial = 0; trial < 300; ++trial) {
    const double deviation = std::pow(10, random.between(-2.5, -0.7));
    const Side before = noisy_side(random, 1 + random.below(5), deviation, 1);
    Side after = noisy_side(random, 1 + random.below(5), deviation, random.between(0.8, 1.2));
    const CompareOptions options{.fail_slower = random.between(0, 15)};
    std::vector<Verdict> last = compare({{before, after}, options}).verdicts;
    for (int step = 0; step < 8; ++step) {
      slow_down(after.runs[random.below(static_cast<int>(after.runs.size()))].results[0], random);
      const std::vector<Verdict> next = compare({{before, after}, options}).verdicts;
      for (std::size_t i = 0; i < next.size(); ++i) {
        ASSERT_GE(next[i].outcome, last[i].outcome) << "trial " << trial << ", step " << step;
        ++changes[{last[i].outcome, next[i].outcome}];
        for (std::size_t time = 0; time < next[i].checks.size(); ++time) {
          const Ratio &now = next[i].checks[time].ratio, &then = last[i].checks[time].ratio;
          ASSERT_GE(now.low, then.low * (1 - 1e-5));
          ASSERT_GE(now.high, then.high * (1 - 1e-5));
        }
      }
      last = next;
    }
  }
  // The trials did cross both borders.
  EXPECT_GT((changes[{Outcome::passed, Outcome::inconclusive}]), 20);
  EXPECT_GT((changes[{Outcome::inconclusive, Outcome::regressed}]), 20);
}

TEST(GateSimulation, ATwofoldSlowdownNeverPasses) {
  Random random(2);
  for (const int runs : {1, 2, 3, 5}) {
    for (const double deviation : {0.03, 0.1, 0.2}) {
      for (int i = 0; i < 200; ++i) {
        const Comparison comparison = noisy_gate(random, runs, deviation, 2, 10);
        ASSERT_THAT(verdicts(comparison), Not(Contains(is("passed")))) << runs << ", " << deviation;
        ASSERT_TRUE(comparison.failed || deviation > 0.03) << runs;
      }
    }
  }
}

}  // namespace
}  // namespace cutcp::bench
