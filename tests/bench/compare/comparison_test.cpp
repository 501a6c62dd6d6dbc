#include "bench/compare/comparison.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "bench/samples.hpp"

namespace cutcp::bench {
namespace {

using test::failed;
using test::report_of;
using test::result_of;
using test::samples_around;
using test::wrong;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Results = std::vector<Result>;

constexpr auto vendor = test::Instructions::vendor;

Comparison compare_sides(const std::vector<Side>& sides) {
  return compare({sides});
}

Comparison compare_files(const Results& before, const Results& after) {
  return compare_sides({{"old", {report_of(before)}}, {"new", {report_of(after)}}});
}

Result tiled(double seconds) {
  return result_of("GPU", "tiled", seconds);
}

Comparison compare_changed(void (*change)(Result&)) {
  Result changed = tiled(2);
  change(changed);
  return compare_files({tiled(1)}, {changed});
}

Side runs_of(const std::vector<double>& times) {
  Side side{"runs", {}};
  for (const double seconds : times) side.runs.push_back(report_of({tiled(seconds)}));
  return side;
}

// Such as "best: 1 2": each ranking's title and kernel times.
std::vector<std::string> rankings(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const KernelClass& ranking : comparison.sections.at(0).classes) {
    std::ostringstream line;
    line << ranking.title << ':';
    for (const Row& row : ranking.rows) {
      line << ' ' << comparison.sections[0].measurements[row.measurement].kernel_time.seconds;
    }
    lines.push_back(line.str());
  }
  return lines;
}

TEST(Comparison, RanksKernelsByClass) {
  const Comparison comparison = compare_files(
      {result_of("GPU", "classic", 10), result_of("GPU", "tiled", 2, vendor), tiled(3)},
      {result_of("CPU", "reference", 50), result_of("CPU", "tiled", 900),
       result_of("CPU", "vector", 300), result_of("CPU", "classic", 9000)});
  EXPECT_THAT(rankings(comparison),
              ElementsAre("best: 2 300", "portable: 3 300", "classic: 10 9000", "reference: 50",
                          "tiled, portable: 3 900"));
  EXPECT_THAT(to_text(comparison),
              AllOf(HasSubstr("150× slower than [1]"), HasSubstr("140 to 161")));
}

TEST(Comparison, APortableKernelThatWinsIsAlsoTheBest) {
  EXPECT_THAT(rankings(compare_files({result_of("GPU", "tiled", 4, vendor), tiled(3)}, {})),
              ElementsAre("best and portable: 3", "tiled, vendor: 4"));
}

TEST(Comparison, OneFileSetsItsDevicesSideBySide) {
  Result twin = tiled(0.5);
  twin.device.index = 1;
  const Comparison comparison = compare_sides({{"all", {report_of({tiled(1), twin})}}});
  EXPECT_THAT(to_text(comparison),
              AllOf(HasSubstr("[2] GPU (device 1)"), HasSubstr("2.00× faster than [1]")));
  EXPECT_EQ(run_gate(comparison, 5).compared, 0);
}

TEST(Comparison, ADeviceIsMeasuredAgainstItselfInTheBaseline) {
  Result moved = result_of("CPU", "vector", 100);
  moved.device.index = 3;
  moved.device.driver = "2.0";
  const Comparison comparison =
      compare_files({tiled(1), result_of("CPU", "vector", 100)}, {moved, tiled(1)});
  EXPECT_THAT(to_text(comparison),
              AllOf(HasSubstr("inside the noise of [2]"), HasSubstr("inside the noise of [1]")));
  EXPECT_EQ(run_gate(comparison, 0).compared, 2);
}

TEST(Comparison, ALoneDeviceMayBeRenamedByItsDriver) {
  const Comparison renamed = compare_changed([](Result& r) {
    r.device.name = "GPU (LLVM 19)";
    r.device.driver = "2.0";
  });
  EXPECT_THAT(renamed.notes, ElementsAre(HasSubstr("[2] is taken to be [1]")));
  EXPECT_EQ(run_gate(renamed, 5).regressions.size(), 1U);
  EXPECT_EQ(run_gate(compare_changed([](Result& r) { r.device.name = "other"; }), 5).compared, 0);
}

TEST(Comparison, DifferentProblemsAreNeverRankedAndTheTextSaysWhy) {
  const std::vector<std::pair<void (*)(Result&), std::string>> cases{
      {[](Result& r) { r.workload.atoms = 3; }, "atoms (3 against 99,999)"},
      {[](Result& r) { r.workload.hash = "ffff"; }, "input hash (ffff against a1b2)"},
      {[](Result& r) { r.workload.counts[2] = 9; }, "lattice (203×203×9 against 203×203×203)"},
      {[](Result& r) { r.workload.origin[0] = 4; }, "origin (4,-2,-3 against -1,-2,-3)"},
      {[](Result& r) { r.settings.cutoff = 10; }, "cutoff (10 Å against 12 Å)"},
      {[](Result& r) { r.settings.spacing = 1; }, "spacing (1 Å against 0.5 Å)"},
      {[](Result& r) { r.settings.exclusion = 0; }, "exclusion (0 Å against 1 Å)"},
      {[](Result& r) { r.settings.precision = "double"; }, "precision (double against single)"},
      {[](Result& r) { r.settings = {}; }, "settings (not recorded against"}};
  for (const auto& [change, why] : cases) {
    const Comparison comparison = compare_changed(change);
    EXPECT_THAT(to_text(comparison), AllOf(HasSubstr(why), Not(HasSubstr("slower"))));
    const Gate gate = run_gate(comparison, 5);
    EXPECT_EQ(gate.compared, 0) << why;
    EXPECT_EQ(gate.failures.size(), 1U) << why;
  }
}

TEST(Comparison, ARenamedInputIsTheSameProblem) {
  EXPECT_EQ(compare_changed([](Result& r) { r.workload.name = "box.pqr"; }).sections.size(), 1U);
}

TEST(Comparison, FlagsWhatMakesARatioUnfair) {
  const std::vector<std::pair<void (*)(Result&), std::string>> cases{
      {[](Result& r) { r.kernel.build_options = "-DX"; }, "[2] ran with build options -DX"},
      {[](Result& r) { r.kernel.source_folder = "mine"; }, "[2] ran with edited kernels from mine"},
      {[](Result& r) { r.kernel.source_hash = "ffff"; }, "different sources of tiled"},
      {[](Result& r) { r.kernel.tuned = true; }, "Only one of [1] and [2] was tuned"},
      {[](Result& r) { r.clock = "host"; }, "host's clock"},
      {[](Result& r) { r.noisy = true; }, "noisy"}};
  for (const auto& [change, words] : cases) {
    const Comparison comparison = compare_changed(change);
    EXPECT_THAT(to_text(comparison), HasSubstr(words));
    EXPECT_THAT(to_html(comparison), HasSubstr("Before you trust a ratio"));
  }
  EXPECT_THAT(compare_files({tiled(1)}, {tiled(2)}).notes, IsEmpty());
}

TEST(Comparison, FlagsADeviceThatVanished) {
  EXPECT_THAT(compare_files({tiled(1), result_of("CPU", "vector", 100)}, {tiled(1)}).notes,
              ElementsAre("new lacks the baseline's device [2]."));
}

TEST(Comparison, FlagsRunsThatAreNotRepeats) {
  Side side = runs_of({1, 1});
  side.runs[1].results[0].device.driver = "2.0";
  EXPECT_THAT(compare_sides({side}).notes, ElementsAre(HasSubstr("pooled as repeats")));
}

TEST(Comparison, ResultsOfOneProcessAreOneRun) {
  const Results five(5, tiled(1));
  EXPECT_THAT(run_gate(compare_files(five, Results(5, tiled(1.04))), 0).regressions, IsEmpty());
}

TEST(Gate, AFewPercentBetweenSingleRunsIsNoise) {
  const Comparison comparison = compare_files({tiled(1)}, {tiled(1.04)});
  EXPECT_THAT(to_text(comparison), HasSubstr("inside the noise of [1]"));
  const Gate gate = run_gate(comparison, 0);
  EXPECT_EQ(gate.compared, 1);
  EXPECT_THAT(gate.regressions, IsEmpty());
  EXPECT_THAT(gate.failures, IsEmpty());
}

TEST(Gate, ARegressionIsSignificantAndOverTheThreshold) {
  const Comparison comparison = compare_files({tiled(1)}, {tiled(1.2)});
  EXPECT_THAT(
      run_gate(comparison, 15).regressions,
      ElementsAre(HasSubstr("new: water:100 on GPU (tiled, portable): kernel time +20.0%")));
  EXPECT_THAT(run_gate(comparison, 25).regressions, IsEmpty());
  EXPECT_THAT(run_gate(compare_files({tiled(1.2)}, {tiled(1)}), 0).regressions, IsEmpty());
}

TEST(Gate, RepeatedRunsDecideSmallDifferences) {
  const Side baseline = runs_of({1.00, 1.01, 0.99, 1.00});
  EXPECT_EQ(
      run_gate(compare_sides({baseline, runs_of({1.04, 1.05, 1.03, 1.04})}), 2).regressions.size(),
      1U);
  EXPECT_THAT(run_gate(compare_sides({baseline, runs_of({0.9, 1.3, 1.0, 1.2})}), 2).regressions,
              IsEmpty());
}

TEST(Gate, SeesASlowerSolveAndASlowerRunnerUp) {
  Result slow_transfers = tiled(1);
  slow_transfers.solve_samples = samples_around(3);
  EXPECT_THAT(run_gate(compare_files({tiled(1), result_of("GPU", "vector", 5)},
                                     {slow_transfers, result_of("GPU", "vector", 7)}),
                       5)
                  .regressions,
              ElementsAre(HasSubstr("): solve time +50.0%"), HasSubstr("vector")));
}

TEST(Gate, WrongFailedAndMissingResultsDoNotPass) {
  const auto failures = [](const Results& after) {
    return run_gate(compare_files({tiled(1)}, after), 5).failures;
  };
  EXPECT_THAT(failures({wrong(tiled(0.5))}), ElementsAre(HasSubstr("wrong at 7")));
  EXPECT_THAT(failures({tiled(1), wrong(tiled(1))}), ElementsAre(HasSubstr("wrong at 7")));
  EXPECT_THAT(failures({failed(tiled(1), "lost\nlog")}), ElementsAre(testing::EndsWith("lost")));
  EXPECT_THAT(failures({result_of("GPU", "classic", 9)}), ElementsAre(HasSubstr("missing")));
  EXPECT_THAT(failures({wrong(result_of("CPU", "vector", 9))}), ElementsAre(HasSubstr("CPU")));
  EXPECT_THAT(failures({}), ElementsAre("new: no results"));
}

TEST(Gate, OneWrongRunAmongSeveralCostsTheScore) {
  Side side = runs_of({1, 1, 1});
  side.runs[1].results[0].verified = false;
  EXPECT_EQ(run_gate(compare_sides({runs_of({1}), side}), 5).failures.size(), 1U);
}

TEST(Gate, MendingAWrongBaselineIsNoFailure) {
  const Gate gate = run_gate(compare_files({wrong(tiled(1))}, {tiled(2)}), 5);
  EXPECT_THAT(gate.failures, IsEmpty());
  EXPECT_EQ(gate.compared, 0);
}

TEST(Page, HasEveryChartAndNeedsNothingElse) {
  Result small = tiled(0.1);
  small.workload = {"water:50", "e5f6", 12000, {103, 103, 103}, {}, 600'000'000};
  EXPECT_THAT(to_html(compare_files({tiled(1), small}, {result_of("CPU", "vector", 150)})),
              AllOf(HasSubstr("Throughput"), HasSubstr("Where the solve time goes"),
                    HasSubstr("Scaling with size: water"), HasSubstr("150× slower than [1]"),
                    HasSubstr("driver 1.0"), Not(HasSubstr("<script")), Not(HasSubstr("http")),
                    Not(HasSubstr("url("))));
}

TEST(Page, UsersTextStaysText) {
  const std::string text = "<i>'{}'&\x1B";
  Result result = result_of(text, text, 1);
  result.workload.name = result.workload.hash = result.settings.precision = text;
  result.device.driver = result.kernel.build_options = text;
  result.kernel.parameters[text] = 1;
  Result larger = result;
  larger.workload.atoms *= 2;
  Report report = report_of({result, larger, failed(tiled(1), text)});
  report.label = report.date = report.host.processor = text;

  const Comparison comparison = compare_sides({{text, {report}}});
  EXPECT_THAT(to_html(comparison),
              AllOf(HasSubstr("&#60;i&#62;&#39;{}&#39;&#38;"), Not(HasSubstr("<i>"))));
  EXPECT_THAT(to_text(comparison), Not(HasSubstr("\x1B")));
}

TEST(Page, DrawsNoNonsenseWithoutScoresOrPairs) {
  Result no_pairs = tiled(1);
  no_pairs.workload.pairs = 0;
  no_pairs.limit.reset();
  for (const Results& results : {Results{}, Results{wrong(tiled(1))}, Results{no_pairs}}) {
    EXPECT_THAT(to_html(compare_files(results, results)),
                AllOf(HasSubstr("</html>"), Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]"))));
  }
}

}  // namespace
}  // namespace cutcp::bench
