#include "cutcp/bench/compare.hpp"

#include "cli/options.hpp"
#include "cutcp/internal/comparing.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

bench::CompareOptions options_from(const Arguments& arguments) {
  const auto percent = [&](const std::string& name) {
    return arguments.has(name) ? std::optional(arguments.number(name, 0)) : std::nullopt;
  };
  const bench::CompareOptions options{.fail_slower = percent("fail-slower"),
                                      .fail_slower_compile = percent("fail-slower-compile"),
                                      .strict = !arguments.has("no-strict"),
                                      .same_device = arguments.has("same-device"),
                                      .nodes = arguments.has("nodes"),
                                      .fail_slow_device = arguments.has("fail-slow-device"),
                                      .history = arguments.has("history"),
                                      .workload = arguments.text("workload")};
  if (arguments.has("strict") && !options.strict)
    throw InputError("give --strict or --no-strict, not both");
  if ((arguments.has("strict") || !options.strict) && !options.has_gate()) {
    throw InputError("--strict and --no-strict need --fail-slower");
  }
  if (arguments.has("junit") && !options.has_gate() && !options.fail_slow_device) {
    throw InputError("--junit needs a test to report: give --fail-slower or --fail-slow-device");
  }
  return options;
}

void write_views(const Arguments& arguments, const bench::Comparison& comparison) {
  using View = std::string (*)(const bench::Comparison&);
  const std::map<std::string, View> views{
      {"html", bench::to_html},         {"json", bench::to_json}, {"csv", bench::to_csv},
      {"markdown", bench::to_markdown}, {"svg", bench::to_svg},   {"junit", bench::to_junit}};
  for (const auto& [option, view] : views) {
    if (arguments.has(option)) write_file(arguments.text(option), view(comparison));
  }
}

// One node's damaged file must not cost the others their screening. A gate or a history needs all
// of its runs.
std::vector<bench::Side> read_sides(const Invocation& invocation,
                                    const bench::CompareOptions& options, std::size_t files) {
  std::size_t unreadable = 0;
  const auto warn = [&](const std::string& message) {
    invocation.console.warn(message);
    ++unreadable;
  };
  std::vector<bench::Side> sides;
  for (const std::string& name : invocation.arguments.operands()) {
    std::error_code ignored;
    const bool may_be_rack =
        std::filesystem::is_directory(name, ignored) && !options.has_gate() && !options.history;
    const bool has_nodes = options.nodes || options.fail_slow_device || may_be_rack;
    sides.push_back(has_nodes ? bench::read_nodes(name, warn) : bench::read_side(name));
  }
  if (unreadable == files) throw InputError("none of the result files can be read");
  return sides;
}

bool is_result_file(const std::string& path) try {
  std::error_code absent;
  return !is_standard_output(path) && std::filesystem::is_regular_file(path, absent) &&
         !bench::read_report(path).results.empty();
} catch (const InputError&) {
  return false;
}

Exit run_compare(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, SIZE_MAX, "result files");
  bench::CompareJob job{.options = options_from(arguments)};
  std::vector<std::string> inputs;
  for (const std::string& name : arguments.operands()) {
    for (const auto& file : bench::result_files(name)) inputs.push_back(file.string());
  }
  const std::vector<std::string> outputs =
      paths_from(arguments, {"html", "svg", "json", "csv", "markdown", "junit"});
  check_outputs(outputs, inputs);
  for (const std::string& output : outputs) {
    if (is_result_file(output))
      throw InputError("the output '" + output + "' would replace a result file");
  }
  invocation.console.warn(csv_name_warning(arguments.text("csv")));
  job.sides = read_sides(invocation, job.options, inputs.size());

  const bench::Comparison comparison = bench::compare(job);
  write_views(arguments, comparison);
  const Console& console = invocation.console;
  const auto text = arguments.has("verbose") ? bench::to_verbose_text : bench::to_text;
  console.print(console.quiet ? bench::findings_text(comparison) : text(comparison));
  bench::require_evidence(comparison);
  return comparison.failed ? Exit::wrong_result : Exit::done;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "A.json [B.json]...",
      .summary = "Rank devices, detect regressions or find slow devices, from `bench --json`",
      .details =
          "Each argument is one side of the comparison, and the first side is the baseline. To "
          "give\n"
          "a side several repeated runs, join their files with commas, or name their folder.",
      .examples = {"gpu.json cpu.json --html page.html",
                   "old1.json,old2.json new1.json,new2.json --fail-slower 5",
                   "--history nightly/ --html history.html", "rack/ --fail-slow-device"},
      .options =
          {{"General",
            {{"workload", "NAME", "rank by this workload (default water:100, if a file has it)"},
             {"v,verbose", "", "also print each file's times, ratios and notes"},
             {"history", "", "order all runs by date, and find when a time changed"},
             {"same-device", "", "pair the sides' devices even if their names differ"},
             {"nodes", "", "treat each file as a node of a cluster, not as a repeated run"}}},
           {"Failure (exit status 1)",
            {{"fail-slower", "PERCENT",
              "if a kernel, solve or sustained time grew by more than this"},
             {"fail-slower-compile", "PERCENT",
              "the same for compile times; needs bench --cold-compile"},
             {"strict", "", "also if a result is inconclusive or not tested (the default)"},
             {"no-strict", "", "not for such a result"},
             {"fail-slow-device", "",
              "if a device is slower than others of its model, missing, or alone"}}},
           {"Output",
            {{"html", "OUT", "write a page with the leaderboard and charts"},
             {"svg", "OUT", "write the ranking as a chart"},
             {"json", "OUT", "write the whole comparison"},
             {"csv", "OUT", "write a row for each result, with slow devices marked"},
             {"markdown", "OUT", "write the findings and the leaderboard"},
             {"junit", "OUT", "write the verdicts as JUnit test results"}}}},
      .ranks = Ranks::leader,
      .run = run_compare};
}

}  // namespace cutcp::cli
