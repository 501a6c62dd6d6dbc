// What `cutcp bench` prints, and the figures and columns that it is made of.
#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;

constexpr const char* frozen_file = CUTCP_SOURCE_DIR "/tests/bench/records/schema1.json";

TEST(Quantities, HaveThreeDigitsAndAUnit) {
  EXPECT_EQ(format_seconds(0.00214), "2.14 ms");
  EXPECT_EQ(format_seconds(0.00062), "620 µs");
  EXPECT_EQ(format_seconds(0.9996), "1.00 s");
  EXPECT_EQ(format_seconds(0.009996), "10.0 ms");
  EXPECT_EQ(format_seconds(4000), "4000 s");
  EXPECT_EQ(format_rate(1.43e8, "pairs/s"), "143 Mpairs/s");
  EXPECT_EQ(format_rate(9.996e11, "pairs/s"), "1,000 Gpairs/s");
  EXPECT_EQ(format_rate(2.6573e12, "pairs/s"), "2,660 Gpairs/s");
  EXPECT_EQ(format_rate(3.3135e13, " roots/s"), "33,100 G roots/s");
  EXPECT_EQ(format_share(0.561), "56%");
  EXPECT_EQ(format_share(0.004), "0.4%");
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(-123456), "-123,456");
}

TEST(Text, PrintableKeepsLettersAndDisarmsTheRest) {
  EXPECT_EQ(printable("12 Å 水"), "12 Å 水");
  EXPECT_EQ(printable("a\tb\n\x1B[2J\xC2\x9B"), "a b \uFFFD[2J\uFFFD");
  EXPECT_EQ(printable("\xFF \xC0\x80 \xE6\xB0"), "\uFFFD \uFFFD\uFFFD \uFFFD");
}

TEST(TextTable, AlignsByColumnsOnScreen) {
  TextTable table({{"name"}, {"time", Align::right}});
  table.add_row({"水", "620 µs"});
  table.add_line("a remark that widens nothing");
  table.add_row({"a\nb", "1 s"});
  table.add_row({"e\u0301"});
  EXPECT_EQ(table.str(1),
            " name    time\n"
            " 水    620 µs\n"
            " a remark that widens nothing\n"
            " a b      1 s\n"
            " e\u0301\n");
}

TEST(ResultTable, ShowsTheResultsAndTheirRemarks) {
  const std::string table = result_table(read_report(frozen_file));
  EXPECT_THAT(table,
              ContainsRegex("tiled, vendor +2.00 ms +5.00 ms +2,500 Gpairs/s +62% +50% +3 +yes"));
  for (const char* words :
       {"rank 5 on node7, gpu 2: Example GPU", "tuned: tile=4 work_group=128", "noisy",
        "host's clock", "build options -DX=1", "a note", "FAILED", "failed: out of memory"}) {
    EXPECT_THAT(table, HasSubstr(words));
  }
}

TEST(ResultTable, OnlyAVerboseOneHasTheDetails) {
  const Report report = read_report(frozen_file);
  for (const char* words :
       {"compile 1.50 s", "warm-up 20.0 ms", "binning 700 µs", "upload 100 µs", "download 600 µs",
        "4,096 points verified", "30,000 G multiply-adds/s", "driver 1.0"}) {
    EXPECT_THAT(verbose_result_table(report), HasSubstr(words));
    EXPECT_THAT(result_table(report), Not(HasSubstr(words)));
  }
}

TEST(ResultTable, EndsWithEachDevicesScore) {
  Result radeon = standard(result_of("gfx1101", "tiled", 0.004));
  radeon.device.board_name = "AMD Radeon RX 7800 XT";
  const Report report =
      report_of({standard(result_of("NVIDIA H200", "tiled", 0.001953, vendor)),
                 standard(result_of("NVIDIA H200", "classic", 0.01)), radeon, tiled(1e-2)});
  for (const auto view : {result_table, verbose_result_table}) {
    EXPECT_THAT(view(report),
                AllOf(HasSubstr("gpu 0: AMD Radeon RX 7800 XT (gfx1101)\n"),
                      EndsWith("\nScore: 2660 Gpairs/s on NVIDIA H200, verified\n"
                               "Score: 1300 Gpairs/s on AMD Radeon RX 7800 XT (gfx1101), verified\n"
                               "No score on GPU\n")));
  }
}

TEST(ResultTable, AScoreIsAlwaysInGpairsPerSecond) {
  for (const auto& [seconds, score] :
       {std::pair(94.5, "0.0529"), {0.0945, "52.9"}, {0.000405, "12300"}}) {
    Result result = tiled(seconds);
    result.limit.reset();
    EXPECT_THAT(result_table(report_of({result})),
                HasSubstr(fmt::format("Score: {} Gpairs/s on", score)));
    result.settings.potential = "coulomb";
    EXPECT_THAT(result_table(report_of({result})),
                AllOf(HasSubstr("\nTime: "), Not(HasSubstr("Score"))));
  }
}

TEST(ResultTable, AScoreSaysWhatSetsItApart) {
  const Result usual = standard(tiled(1));
  const Result classic = standard(result_of("GPU", "classic", 9));
  const auto last_line = [](const Results& results) {
    const std::string table = result_table(report_of(results));
    return table.substr(table.rfind('\n', table.size() - 2) + 1);
  };
  EXPECT_THAT(
      last_line({changed(usual, [](Result& r) { r.settings.precision = "double"; })}),
      AllOf(HasSubstr("verified; not the default workload"), HasSubstr("double precision")));
  EXPECT_THAT(last_line({changed(usual, [](Result& r) { r.kernel.build_options = "-DX"; })}),
              EndsWith("verified; build options -DX\n"));
  EXPECT_THAT(
      last_line({failed(usual, "lost"), classic}),
      EndsWith("verified; classic kernel only; no score for tiled, portable on water:100\n"));
  EXPECT_THAT(last_line({usual, changed(wrong(classic),
                                        [](Result& r) { r.verification.solves_wrong = 1; })}),
              testing::StartsWith("No score on GPU: classic on water:100: wrong at 7"));
}

TEST(ResultTable, AWrongResultShowsNoScore) {
  EXPECT_THAT(result_table(report_of({wrong(result_of("GPU", "tiled", 0.002))})),
              AllOf(ContainsRegex("portable +- +- +- +- +- +- +WRONG"),
                    HasSubstr("wrong at 7 of 8,365,427 points"), Not(HasSubstr("2.00 ms")),
                    Not(HasSubstr("pairs/s"))));
}

TEST(ResultTable, AFullRangeResultShowsItsTimesAndItsError) {
  Result result = result_of("GPU", "tiled", 0.002);
  result.workload.pairs = 0;
  result.settings.potential = "coulomb";
  result.verification.relative_l2_error = 3.2e-5;
  EXPECT_THAT(result_table(report_of({result})), ContainsRegex("2.00 ms +4.00 ms +3.2e-05 .* yes"));
}

}  // namespace
}  // namespace cutcp::bench
