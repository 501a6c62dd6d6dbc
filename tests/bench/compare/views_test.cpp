// tests/cli/test_compare.py reads the JSON, CSV and JUnit with other programs' parsers.
#include "bench/compare/fixtures.hpp"
#include "cutcp/internal/comparing.hpp"

namespace cutcp::bench {
namespace {

Result sustained(Result result) {
  result.sustained = {.seconds = 20,
                      .solves = 18,
                      .pairs_per_second = 4.5e9,
                      .series = {{10, 1, 300, 1980}, {20, 0.8, 250, 1500}}};
  result.energy = {.sensor = "NVML", .watts = 275, .pairs_per_joule = 7.5e9};
  return result;
}

TEST(Text, OpensWithTheRankingInLinearBars) {
  EXPECT_THAT(to_verbose_text(compare_files({result_of("slow", "tiled", 0.008)},
                                            {sustained(result_of("fast", "tiled", 0.002, vendor)),
                                             result_of("fast", "tiled", 0.004)})),
              testing::StartsWith("Ranking on water:100, by pairs per second of kernel time\n\n"
                                  "                                   score        portable  of "
                                  "limit      sustained     efficiency\n"
                                  "1.  fast; Runtime, driver 1.0\n"
                                  "    ████████████████████  2,500 Gpairs/s  1,250 Gpairs/s       "
                                  "62%  4.50 Gpairs/s  7.50 Gpairs/J\n"
                                  "2.  slow; Runtime, driver 1.0\n"
                                  "    █████                   625 Gpairs/s    625 Gpairs/s       "
                                  "16%              -              -\n"));
}

TEST(Text, EndsWithTheCountOfEachVerdict) {
  EXPECT_THAT(
      to_verbose_text(compare_files({tiled(1)}, {tiled(1)}, {.fail_slower = 5})),
      testing::EndsWith("\nGate at 5%: 0 passed, 0 regressed, 1 inconclusive, 0 not tested.\n"));
}

TEST(Page, HasEveryChartAndNeedsNothingElse) {
  Result small = tiled(0.1);
  small.workload = {"water:50", "e5f6", 12000, {103, 103, 103}, {}, 600'000'000};
  const std::string page =
      to_html(compare_files({sustained(tiled(1)), small}, {result_of("CPU", "vector", 4)}));
  for (const char* words : {"Ranking on water:100", "width:25.00%", "Where the solve time goes",
                            "Under sustained load", "power, W", "clock, MHz",
                            "Scaling with size: water", "4.00× slower than [1]", "driver 1.0"}) {
    EXPECT_THAT(page, HasSubstr(words));
  }
  EXPECT_THAT(page,
              AllOf(Not(HasSubstr("<script")), Not(HasSubstr("http")), Not(HasSubstr("url("))));
}

// What a browser shows before anything is clicked.
std::string unfolded_part(std::string page) {
  for (std::size_t at = 0; (at = page.rfind("<details>")) != std::string::npos;) {
    page.erase(at, page.find("</details>", at) + std::size("</details>") - 1 - at);
  }
  return page.substr(page.find("<body>"));
}

std::size_t occurrences(const std::string& text, const std::string& word) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

TEST(Page, OpensWithAtMostTwelvePlacesAndFoldsTheRest) {
  for (const std::size_t devices : {2, 12, 100}) {
    Results results;
    for (std::size_t i = 0; i < devices; ++i) {
      results.push_back(
          sustained(result_of(fmt::format("GPU <{}>", i), "tiled", 1.0 + static_cast<double>(i))));
    }
    const std::string page = to_html(compare({{side_of(results)}}));
    const std::string shown = unfolded_part(page);
    EXPECT_EQ(occurrences(shown, "<tr><td>"), std::min<std::size_t>(devices, 12));
    EXPECT_EQ(occurrences(shown, "<section"), 1U);
    EXPECT_EQ(occurrences(page, "class='bar best'"), devices);
  }
}

TEST(Page, UnfoldsAGateThatFailed) {
  const auto shown = [](double seconds) {
    return unfolded_part(to_html(compare_files({tiled(1)}, {tiled(seconds)}, {.fail_slower = 20})));
  };
  EXPECT_THAT(shown(2), HasSubstr("kernel time +100.0%"));
  EXPECT_THAT(shown(1), Not(HasSubstr("kernel time +")));
}

TEST(Views, GiveNoIntervalAndNoCompileRatioBetweenModels) {
  const auto cold = [](const std::string& device, double seconds) {
    Result result = result_of(device, "tiled", seconds);
    result.compile_seconds = 3 * seconds;
    result.cold_compile = true;
    return result;
  };
  const Comparison one_model = compare_files({cold("A", 1)}, {cold("A", 2)});
  const Comparison two_models = compare_files({cold("A", 1)}, {cold("B", 2)});
  for (const auto view : {to_verbose_text, to_html}) {
    EXPECT_EQ(occurrences(view(one_model), "2.00× slower than [1]"), 3U);
    EXPECT_THAT(view(one_model), HasSubstr("1.87 to 2.14"));
    EXPECT_EQ(occurrences(view(two_models), "2.00× slower than [1]"), 2U);
    EXPECT_THAT(view(two_models), Not(HasSubstr("1.87 to 2.14")));
  }
}

TEST(Views, UsersTextStaysText) {
  const std::string text = "<i>'{}'&\x1B|*x*\n";
  Result result = sustained(on_host(result_of(text, text, 1), text));
  result.workload.name = result.workload.hash = result.settings.precision = text;
  result.device.driver = result.kernel.build_options = text;
  result.kernel.parameters[text] = 1;
  result.device.environment[text] = result.energy->covers = text;
  const Result larger = changed(result, [](Result& r) { r.workload.atoms *= 2; });
  Report report = report_of({result, larger, failed(tiled(1), text)});
  report.label = report.host.processor = text;
  report.date = "2030-01-01" + text;

  const Side side{text, {report}, {text}};
  for (const CompareOptions& options : {CompareOptions{.fail_slower = 5, .fail_slow_device = true},
                                        CompareOptions{.history = true}}) {
    const Comparison comparison = compare({{side, side}, options});
    EXPECT_THAT(to_html(comparison), HasSubstr("&#60;i&#62;&#39;{}&#39;&#38;"));
    EXPECT_THAT(to_markdown(comparison), HasSubstr("\\<i\\>'{}'\\&\uFFFD\\|\\*x\\* "));
    EXPECT_THAT(to_html(comparison) + to_markdown(comparison) + to_junit(comparison),
                Not(HasSubstr("<i>")));
    EXPECT_THAT(to_verbose_text(comparison) + to_json(comparison), Not(HasSubstr("\x1B")));
  }
}

TEST(Views, DrawNoNonsenseWithoutScoresOrPairs) {
  Result no_pairs = sustained(tiled(1));
  no_pairs.workload.pairs = 0;
  no_pairs.sustained->series = {{0, 0, 0, 0}, {0, 0, 0, 0}};
  for (const Results& results : {Results{}, Results{wrong(tiled(1))}, Results{no_pairs}}) {
    Side side{"side", {report_of(results)}};
    side.runs[0].date = "2030-01-01";
    for (const CompareOptions& options : {CompareOptions{.fail_slower = 5}, {.history = true}}) {
      const Comparison comparison = compare({{side, side}, options});
      std::string words =
          to_html(comparison) + to_verbose_text(comparison) + to_markdown(comparison);
      std::ranges::replace_if(
          words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
      EXPECT_THAT(words, Not(testing::AnyOf(HasSubstr(" nan "), HasSubstr(" inf "))));
    }
  }
}

}  // namespace
}  // namespace cutcp::bench
