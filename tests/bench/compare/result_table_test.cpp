// What `cutcp bench` prints, and the figures and columns that it is made of.
#include <gmock/gmock.h>

#include "bench/compare/comparison.hpp"
#include "bench/samples.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using test::report_of;
using test::result_of;
using test::wrong;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* frozen_file = CUTCP_SOURCE_DIR "/tests/bench/records/schema1.json";

TEST(Quantities, HaveThreeDigitsAndAUnit) {
  EXPECT_EQ(format_seconds(0.00214), "2.14 ms");
  EXPECT_EQ(format_seconds(0.00062), "620 µs");
  EXPECT_EQ(format_seconds(0.9996), "1.00 s");
  EXPECT_EQ(format_seconds(0.009996), "10.0 ms");
  EXPECT_EQ(format_seconds(4000), "4000 s");
  EXPECT_EQ(format_rate(1.43e10), "14.3 G/s");
  EXPECT_EQ(format_decade(1e11), "100 G");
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

TEST(ResultTable, ShowsScoresAndWhatIsReportedApart) {
  const std::string table = result_table(read_report(frozen_file));
  EXPECT_THAT(table, ContainsRegex("tiled, vendor +2.00 ms +5.00 ms +2.50 T/s +62% +50% +3 +yes"));
  EXPECT_THAT(table, ContainsRegex("1.50 s +20.0 ms +700 µs +100 µs +600 µs +4,096"));
  for (const char* words :
       {"rank 5 on node7: Example GPU", "tuned: tile=4 work_group=128", "noisy", "host's clock",
        "build options -DX=1", "a note", "30.0 T/s", "FAILED", "failed: out of memory"}) {
    EXPECT_THAT(table, HasSubstr(words));
  }
}

TEST(ResultTable, AWrongResultShowsNoScore) {
  EXPECT_THAT(result_table(report_of({wrong(result_of("GPU", "tiled", 0.002))})),
              AllOf(ContainsRegex("portable +- +- +- +- +- +- +WRONG"),
                    HasSubstr("wrong at 7 of 4,096 points"), Not(HasSubstr("2.00 ms")),
                    Not(HasSubstr("2.50 T/s"))));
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
