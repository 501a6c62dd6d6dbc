// One report: as JSON and as CSV.
#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "bench/samples.hpp"
#include "common/files.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

using test::failed;
using test::fails_with;
using test::report_of;
using test::result_of;
using test::wrong;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* frozen_file = CUTCP_SOURCE_DIR "/tests/bench/records/schema1.json";

// The least that a result file holds.
constexpr const char* minimal = R"({"schema": 1, "results": [{
  "workload": {"name": "w", "atoms": 3, "counts": [1, 2, 3], "pairs": 100},
  "device": {"name": "d", "type": "cpu"},
  "kernel": {"name": "vector", "vendor_instructions": true},
  "kernel_seconds": {"median": 99, "samples": [1, 2, 4]},
  "solve_seconds": {"median": 99, "samples": [5]},
  "pairs_per_second": 99, "share_of_limit": 0.5, "verified": true}]})";

std::string minimal_with(const std::string& old_text, const std::string& new_text) {
  std::string text = minimal;
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

Report round_trip(const Report& report) {
  return parse_report(to_json(report), "a.json");
}

TEST(ResultFile, AFileOfSchemaOneKeepsItsMeaning) {
  const Report report = read_report(frozen_file);
  EXPECT_EQ(report.version, "1.0.0");
  EXPECT_EQ(report.date, "2026-01-02T03:04:05Z");
  EXPECT_THAT(report.label, HasSubstr("made-up"));
  EXPECT_EQ(report.host, (HostRecord{"Linux 6.1.0 x86_64", "Example CPU", 8, "GCC 12"}));
  ASSERT_EQ(report.results.size(), 2U);

  // No field has its default value, so none can be dropped unnoticed.
  const Result expected{
      .workload = {"water:100", "a1b2", 99999, {201, 202, 203}, {-1, -2, -3.5}, 5'000'000'000},
      .settings = {12, 0.5, 1, "single"},
      .device = {"Example GPU", "gpu", "Example", "Runtime", "1.0", 2, 132, 1980, 80'000'000'000},
      .kernel = {"tiled",
                 true,
                 true,
                 {{"tile", 4}, {"work_group", 128}},
                 true,
                 "c3d4",
                 "-DX=1",
                 "edited",
                 "dump"},
      .kernel_samples = {0.003, 0.001, 0.002},
      .solve_samples = {0.004, 0.005, 0.006},
      .clock = "host",
      .noisy = true,
      .phases = {0.0007, 0.0001, 0.0006},
      .compile_seconds = 1.5,
      .warmup_solves = 3,
      .warmup_seconds = 0.02,
      .limit = LimitRecord{4e12, 3e13},
      .verified = true,
      .verification = {4096, 1, 0.25, 1e-6},
      .notes = {"a note"},
      .rank = 5,
      .host_name = "node7"};
  EXPECT_EQ(report.results[0], expected);
  EXPECT_EQ(report.results[1].error, "out of memory");
  EXPECT_EQ(round_trip(report), report);
}

TEST(ResultFile, WritesTheScores) {
  EXPECT_THAT(to_json(read_report(frozen_file)),
              AllOf(testing::StartsWith("{\n  \"schema\": 1,"), HasSubstr("\"median\": 0.002,"),
                    HasSubstr("\"pairs_per_second\": 2500000000000.0,"),
                    HasSubstr("\"share_of_limit\": 0.625,")));
}

TEST(ResultFile, WrongAndFailedResultsHaveNullScoresAndRoundTrip) {
  Result infinite = wrong(result_of("GPU", "tiled", 0.002));
  infinite.verification.worst_share_of_bound = std::numeric_limits<double>::infinity();
  for (const Result& result : {infinite, failed(result_of("GPU", "tiled", 1), "lost\nlog")}) {
    const Report report = report_of({result});
    EXPECT_THAT(to_json(report),
                AllOf(HasSubstr("\"median\": null"), HasSubstr("\"pairs_per_second\": null"),
                      HasSubstr("\"share_of_limit\": null")));
    EXPECT_EQ(round_trip(report), report);
  }
  EXPECT_EQ(round_trip({}), Report{});
}

TEST(ResultFile, AMinimalFileLoadsAndItsScoresAreRecomputed) {
  const Result result = parse_report(minimal, "a.json").results.at(0);
  EXPECT_EQ(result.pairs_per_second(), 50);
  EXPECT_EQ(result.share_of_limit(), std::nullopt);
}

TEST(ResultFile, UnknownKeysAreIgnored) {
  EXPECT_EQ(parse_report(minimal_with("\"verified\"", "\"joules\": [], \"verified\""), "a.json"),
            parse_report(minimal, "a.json"));
}

TEST(ResultFile, InvalidUtf8DoesNotLoseARun) {
  Report report = report_of({result_of("GPU", "tiled", 0.002)});
  report.label = "caf\xE9 run";
  EXPECT_EQ(round_trip(report).label, "caf\uFFFD run");
  EXPECT_EQ(round_trip(report).results, report.results);
}

TEST(ResultFile, EveryTruncationIsCalledThat) {
  const std::string whole = minimal;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT([&] { parse_report(whole.substr(0, size), "a.json"); },
                fails_with("a.json: the file is truncated"))
        << size;
  }
}

TEST(ResultFile, ABadFileGetsOneLineThatSaysWhy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "the file is empty"},
      {"ATOM 1 O HOH\n", "not a cutcp result file: invalid JSON at byte 1"},
      {"[1, 2]", "not a cutcp result file"},
      {R"({"benchmarks": []})", "not a cutcp result file"},
      {R"({"schema": "draft-07", "results": []})", "not a cutcp result file"},
      {R"({"schema": 1, "devices": []})", "not a cutcp result file"},
      {R"({"schema": 2, "runs": []})", "schema 2 needs a newer cutcp"},
      {R"({"schema": 1, "results": {}})", "results must be a list"},
      {R"({"schema": 1, "results": [7]})", "results[0] must be an object"},
      {minimal_with(R"("name": "d", )", ""), "results[0].device.name is missing"},
      {minimal_with(R"("d")", "4090"), "results[0].device.name must be text"},
      {minimal_with("100", "1.5"), "results[0].workload.pairs must be a whole number"},
      {minimal_with("100", "-100"), "results[0].workload.pairs is negative"},
      {minimal_with("[1, 2, 3]", "[1, 2]"), "results[0].workload.counts must be a list of three"},
      {minimal_with("3]", "3000000000]"), "results[0].workload.counts[2] must be within range"},
      {minimal_with("true}]", "1}]"), "results[0].verified must be true or false"},
      {minimal_with("[5]", "[null]"), "results[0].solve_seconds.samples[0] must be a number"},
      {minimal_with("[5]", "[0]"), "results[0].solve_seconds.samples holds 0"},
      {minimal_with("4]", "-4]"), "results[0].kernel_seconds.samples holds -4"},
      {minimal_with("[5]", "[1e999]"), "a number is too large"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { parse_report(bad.first, "a.json"); },
                testing::ThrowsMessage<InputError>(
                    AllOf(testing::StartsWith("a.json: " + bad.second), Not(HasSubstr("\n")))));
  }
}

TEST(ResultFile, AnUnreadableFileIsNamed) {
  const test::TempFolder folder;
  EXPECT_THAT([&] { read_report(folder / "gone.json"); }, fails_with("gone.json: No such file"));
  EXPECT_THAT([&] { read_report(folder.path()); }, fails_with("Is a directory"));
}

TEST(Csv, HasARowAResultAndNoScoreForAWrongOne) {
  const std::string csv = to_csv(
      report_of({result_of("GPU", "tiled", 0.002), wrong(result_of("GPU", "classic", 0.01))}));
  EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 3);
  EXPECT_THAT(csv, HasSubstr(",verified,points_checked,samples,kernel_seconds,"));
  EXPECT_THAT(csv, HasSubstr(",true,4096,21,0.002,"));
  EXPECT_THAT(csv, HasSubstr(",2500000000000,0.625,"));
  EXPECT_THAT(csv, HasSubstr(",false,4096,21,,,,,,,"));
}

TEST(Csv, UsersTextStaysText) {
  const std::vector<std::pair<std::string, std::string>> cases{{"a, \"b\"\nc", R"("a, ""b"" c")"},
                                                               {"=1+1", R"("'=1+1")"},
                                                               {"+1", R"("'+1")"},
                                                               {"-O3", R"("'-O3")"},
                                                               {"@A1", R"("'@A1")"},
                                                               {"\t=1", R"("' =1")"},
                                                               {"a=b", R"("a=b")"}};
  for (const auto& [text, cell] : cases) {
    Report report = report_of({result_of(text, "tiled", 1)});
    report.label = text;
    EXPECT_THAT(to_csv(report), HasSubstr(join({"\n", cell, ","}, "")));
    EXPECT_THAT(to_csv(report), HasSubstr(join({",", cell, ",\"gpu\""}, "")));
  }
}

}  // namespace
}  // namespace cutcp::bench
