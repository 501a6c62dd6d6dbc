// Who gets a rank, in which row, and on which workload.
#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

Table leaderboard(const Comparison& comparison) {
  return ranking_table(comparison.sections.at(comparison.leaderboard.value()), comparison);
}

// A side for each report.
Comparison compare_reports(const std::vector<Report>& reports, const CompareOptions& options = {}) {
  return compare({collect(reports,
                          [](const Report& report) {
                            return Side{"file", {report}};
                          }),
                  options});
}

Comparison compare_each(const Results& results) {
  return compare_reports(
      collect(results, [](const Result& result) { return report_of({result}); }));
}

Cells column(const Comparison& comparison, RankingColumn which) {
  return collect(leaderboard(comparison).rows, [&](const Cells& row) { return row[which]; });
}

Result on_small_input(Result result) {
  result.workload = {"water:20", "e5f6", 750, {42, 42, 42}, {}, 21'000'000};
  return result;
}

TEST(Leaderboard, RanksDevicesFastestFirst) {
  const Table table = leaderboard(
      compare_files({result_of("slow", "tiled", 8), wrong(result_of("wrong", "tiled", 0.1))},
                    {result_of("fast", "tiled", 1, vendor), result_of("fast", "tiled", 2),
                     result_of("plain", "classic", 4)}));
  const std::string runtime = "Runtime, driver 1.0";
  EXPECT_THAT(
      table.rows,
      ElementsAre(
          Cells{"1.", "fast", runtime, "", "5.00 Gpairs/s", "2.50 Gpairs/s", "0.1%"},
          Cells{"2.", "plain", runtime, "classic kernel only", "1.25 Gpairs/s", "-", "0.0%"},
          Cells{"3.", "slow", runtime, "", "625 Mpairs/s", "625 Mpairs/s", "0.0%"}));
  EXPECT_THAT(table.remarks,
              ElementsAre("Not ranked: [2] wrong: wrong at 7 of 8,365,427 points checked."));
}

TEST(Leaderboard, AFullRangePotentialIsRankedBySolveTime) {
  const Change full = [](Result& r) { r.settings.potential = "coulomb"; };
  Result quick_kernel = changed(result_of("A", "tiled", 1), full);
  quick_kernel.solve_samples = samples_around(9);
  const Comparison comparison =
      compare_each({quick_kernel, changed(result_of("B", "tiled", 2), full)});
  EXPECT_THAT(column(comparison, score_column),
              ElementsAre("4.00 s per solve", "9.00 s per solve"));
  EXPECT_THAT(to_verbose_text(comparison),
              AllOf(HasSubstr("by solve time"), Not(HasSubstr("pairs/s"))));
}

TEST(Leaderboard, AModelHasOneRowWithWhatAllItsFilesMeasured) {
  const Comparison comparison =
      compare_reports({report_of({throttled(result_of("GPU", "tiled", 1, vendor), 1)}),
                       report_of({on_host(result_of("GPU", "tiled", 0.5, vendor), "lucky"),
                                  on_host(tiled(2), "lucky")}),
                       report_of({on_host(result_of("GPU", "tiled", 1.1, vendor), "other")}),
                       report_of({result_of("GPU", "classic", 9)})});
  EXPECT_THAT(leaderboard(comparison).rows,
              ElementsAre(Cells{"1.", "GPU", "Runtime, driver 1.0, median of 3 results", "",
                                "5.00 Gpairs/s", "2.50 Gpairs/s", "0.1%", "2.50 Gpairs/s"},
                          Contains("classic kernel only")));
  EXPECT_EQ(comparison.sections[0].ranking.size(), 4U);
}

TEST(Leaderboard, SaysWhereTheWattsAreAWholeBoards) {
  Result die = throttled(tiled(1), 1);
  die.energy = {.watts = 500, .pairs_per_joule = 5e6, .covers = "both dies of the board"};
  EXPECT_THAT(column(compare_each({tiled(2), die}), about_column),
              ElementsAre(HasSubstr("watts of both dies")));
}

TEST(Leaderboard, AnotherRuntimeOrLabelHasAnotherRow) {
  Report labelled = report_of({tiled(3)});
  labelled.label = "eco";
  const Result newer = changed(tiled(2), [](Result& r) { r.device.driver = "2.0"; });
  EXPECT_THAT(
      column(compare_reports({report_of({tiled(1)}), report_of({newer}), labelled}), about_column),
      ElementsAre("Runtime, driver 1.0", "Runtime, driver 2.0",
                  "Runtime, driver 1.0, label “eco”"));
}

TEST(Leaderboard, TheUsersChangesAreMarkedInARowOfTheirOwn) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Result& r) { r.kernel.source_folder = "mine"; }, "edited kernels from mine"},
      {[](Result& r) { r.kernel.build_options = "-DX"; }, "build options -DX"},
      {[](Result& r) { r.device.environment["POCL_X"] = "1"; }, "POCL_X=1"}};
  for (const auto& [change, mark] : cases) {
    const Comparison comparison = compare_each({tiled(2), changed(tiled(1), change)});
    EXPECT_THAT(column(comparison, marks_column), ElementsAre(mark, ""));
    EXPECT_THAT(to_html(comparison), HasSubstr("<mark>" + mark + "</mark>"));
    EXPECT_THAT(to_markdown(comparison), HasSubstr("| 5.00 Gpairs/s"));
    // The mark survives where the run is one of a side's repeats.
    EXPECT_THAT(column(compare({{side_of({tiled(2), changed(tiled(1), change)})}}), marks_column),
                ElementsAre(mark));
  }
}

TEST(Leaderboard, ADoubtfulResultCannotTakeThePlaceOfASoundOne) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Result& r) { r.noisy = true; }, "noisy"},
      {[](Result& r) { r.kernel_samples.resize(3); }, "under 5 samples"},
      {[](Result& r) { r.kernel.tuned = true; }, "tuned"},
      {[](Result& r) { r.kernel.source_hash = "0123456789"; }, "other kernel source 01234567"},
      {[](Result& r) { r.verification.points_checked = 0; }, "no check recorded"},
      {[](Result& r) { r.verification.points_checked = 99; }, "checked on a sample"}};
  for (const auto& [change, mark] : cases) {
    const Comparison comparison = compare_each({tiled(1), changed(tiled(5), change)});
    EXPECT_THAT(column(comparison, marks_column), ElementsAre("", mark));
    EXPECT_EQ(column(comparison, score_column).front(), "5.00 Gpairs/s");
  }
}

TEST(Leaderboard, ACpuCountsTheCoresThatItCouldUse) {
  Result all = result_of("CPU", "vector", 1);
  all.device.type = "cpu";
  all.device.compute_units = 8;
  const Result two = changed(all, [](Result& r) { r.device.usable_cores = 2; });
  EXPECT_THAT(column(compare_each({all, two}), name_column),
              ElementsAre(HasSubstr("8 cores"), HasSubstr("2 cores")));
}

TEST(Leaderboard, TheSuiteAddsColumnsAndLeavesTheScore) {
  Result in_float64 = tiled(4), map = tiled(0.002), field = tiled(0.003);
  in_float64.suite_test = "float64";
  in_float64.settings.precision = "double";
  map.suite_test = "PME map";
  map.settings.potential = field.settings.potential = "coulomb";
  field.suite_test = field.settings.task = "field";
  const Comparison comparison =
      compare_reports({report_of({in_float64, map, wrong(field), tiled(1)}),
                       report_of({result_of("other", "tiled", 2)})});
  const Table table = leaderboard(comparison);
  EXPECT_EQ(table.columns.back().title, "field");
  EXPECT_THAT(table.rows,
              ElementsAre(Cells{"1.", "GPU", "Runtime, driver 1.0", "", "5.00 Gpairs/s",
                                "5.00 Gpairs/s", "0.1%", "1.25 Gpairs/s", "4.00 ms", "failed"},
                          Cells{"2.", "other", "Runtime, driver 1.0", "", "2.50 Gpairs/s",
                                "2.50 Gpairs/s", "0.1%", "-", "-", "-"}));
  EXPECT_THAT(to_svg(comparison), HasSubstr("float64: 1.25 Gpairs/s; PME map: 4.00 ms"));
}

TEST(Leaderboard, AModelsRowIsTheScoreOfOneOfItsDevices) {
  const auto run = [](double vendors_seconds, double portable_seconds) {
    return report_of({result_of("GPU", "tiled", vendors_seconds, vendor), tiled(portable_seconds)});
  };
  const Table table = leaderboard(compare_reports({run(1, 5), run(4, 2)}));
  ASSERT_EQ(table.rows.size(), 1U);
  EXPECT_EQ(table.rows[0][4], "2.50 Gpairs/s");
  EXPECT_EQ(table.rows[0][5], "1.00 Gpairs/s") << "the portable kernel's own median";
}

TEST(Leaderboard, StandsAloneUnlessTheSidesAreTheSameDevices) {
  const Comparison two_models = compare_each({tiled(1), result_of("other", "tiled", 2)});
  EXPECT_THAT(to_text(two_models), AllOf(HasSubstr("Ranking"), Not(HasSubstr("than [1]"))));
  EXPECT_THAT(to_verbose_text(two_models), HasSubstr("slower than [1]"));
  EXPECT_THAT(to_text(compare_each({tiled(1), tiled(2)})), HasSubstr("slower than [1]"));
}

TEST(Leaderboard, ShowsTheDefaultWorkloadOrTheOneAskedFor) {
  const std::vector reports{report_of({on_small_input(result_of("A", "tiled", 1))}),
                            report_of({on_small_input(result_of("B", "tiled", 2)), tiled(1)}),
                            report_of({standard(result_of("C", "tiled", 1))})};
  EXPECT_THAT(column(compare_reports(reports), name_column), ElementsAre("C"));
  EXPECT_THAT(column(compare_reports(reports, {.workload = "water:100"}), name_column),
              ElementsAre("C"));
  EXPECT_THAT(column(compare_reports(reports, {.workload = "water:20"}), name_column),
              ElementsAre("A", "B"));
  EXPECT_THAT(column(compare_reports({reports[0], reports[1]}), name_column),
              ElementsAre("A", "B"));
  EXPECT_THROW(compare_reports(reports, {.workload = "water:30"}), InputError);
}

TEST(Leaderboard, AResultThatContradictsItselfHasANoteAndNoRank) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Result& r) { r.verification.points_wrong = 7; }, "marked as verified"},
      {[](Result& r) { r.verification.solves_wrong = 1; }, "marked as verified"},
      {[](Result& r) { r.verification.first_wrong.emplace(); }, "marked as verified"},
      {[](Result& r) {
         r.limit = LimitRecord{5e9 / 233.95, 1e15};
       },
       "23395% of the device's limit"},
      {[](Result& r) { r.sustained = {.seconds = 1, .solves = 1, .pairs_per_second = 4e13}; },
       "1000% of the"},
      {[](Result& r) { r.solve_samples = samples_around(0.1); },
       "solve is shorter than the kernel"}};
  for (const auto& [change, why] : cases) {
    const Comparison comparison =
        compare_each({changed(result_of("CPU", "vector", 1), change), tiled(2)});
    EXPECT_THAT(column(comparison, name_column), ElementsAre("GPU")) << why;
    EXPECT_THAT(leaderboard(comparison).remarks, ElementsAre(HasSubstr(why)));
    EXPECT_THAT(comparison.notes, ElementsAre(AllOf(HasSubstr("No rank"), HasSubstr(why))));
    EXPECT_THAT(to_verbose_text(comparison),
                Not(testing::AnyOf(HasSubstr("5.00 Gpairs/s"), HasSubstr("than [1]"))));
  }
}

TEST(Leaderboard, AProbeThatReadsALittleLowCostsNoRankAndNoProbeCostsAGate) {
  const auto over_limit = [](double share) {
    Result result = tiled(1);
    result.limit = LimitRecord{5e9 / share, 1e15};
    return result;
  };
  EXPECT_THAT(column(compare_each({over_limit(1.5)}), name_column), ElementsAre("GPU"));
  EXPECT_EQ(
      compare_files({over_limit(9)}, {over_limit(9)}, {.fail_slower = 10}).verdicts.at(0).outcome,
      Outcome::passed);
}

TEST(Leaderboard, AnotherPairCountCostsOnlyTheOddResultItsRank) {
  const Result a = result_of("A", "tiled", 1), b = result_of("B", "tiled", 2),
               odd = result_of("odd", "tiled", 3);
  for (const Change change :
       {+[](Result& r) { r.workload.pairs *= 9; }, +[](Result& r) { r.workload.pairs -= 1; }}) {
    const Comparison outvoted = compare_each({changed(odd, change), a, b});
    EXPECT_THAT(column(outvoted, name_column), ElementsAre("A", "B"));
    EXPECT_THAT(outvoted.notes, ElementsAre(HasSubstr("count 5,000,000,000")));
    EXPECT_EQ(outvoted.sections[0].workload.pairs, 5'000'000'000);
    // The default workload's count is known, so no number of files can outvote it.
    const Result forged = changed(standard(odd), change);
    EXPECT_THAT(column(compare_each({forged, forged, standard(a)}), name_column), ElementsAre("A"));
    // Of two files, either could be the wrong one, however many results it has.
    const Report twice = report_of({changed(odd, change), changed(b, change)});
    EXPECT_FALSE(compare_reports({twice, report_of({a})}).leaderboard);
  }
}

}  // namespace
}  // namespace cutcp::bench
