#include "cutcp/bench/compare.hpp"

#include "cli/options.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

bench::CompareOptions options_from(const Arguments& arguments) {
  const auto percent = [&](const std::string& name) {
    return arguments.has(name) ? std::optional(arguments.number(name, 0)) : std::nullopt;
  };
  const bench::CompareOptions options{.fail_slower = percent("fail-slower"),
                                      .fail_slower_compile = percent("fail-slower-compile"),
                                      .strict = arguments.has("strict"),
                                      .same_device = arguments.has("same-device"),
                                      .nodes = arguments.has("nodes"),
                                      .fail_slow_device = arguments.has("fail-slow-device"),
                                      .history = arguments.has("history")};
  if (arguments.has("junit") && !options.has_gate() && !options.fail_slow_device) {
    throw InputError("--junit needs a test to report: give --fail-slower or --fail-slow-device");
  }
  return options;
}

void write_views(const Arguments& arguments, const bench::Comparison& comparison) {
  using View = std::string (*)(const bench::Comparison&);
  const std::map<std::string, View> views{{"html", bench::to_html},
                                          {"json", bench::to_json},
                                          {"csv", bench::to_csv},
                                          {"markdown", bench::to_markdown},
                                          {"junit", bench::to_junit}};
  for (const auto& [option, view] : views) {
    if (arguments.has(option)) write_file(arguments.text(option), view(comparison));
  }
}

Exit run_compare(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, SIZE_MAX, "result files");
  bench::CompareJob job{.options = options_from(arguments)};
  std::vector<std::string> inputs;
  for (const std::string& name : arguments.operands()) {
    for (const auto& file : bench::result_files(name)) inputs.push_back(file.string());
  }
  check_outputs(paths_from(arguments, {"html", "json", "csv", "markdown", "junit"}), inputs);
  invocation.console.warn(csv_name_warning(arguments.text("csv")));
  for (const std::string& name : arguments.operands()) job.sides.push_back(bench::read_side(name));

  const bench::Comparison comparison = bench::compare(job);
  write_views(arguments, comparison);
  const Console& console = invocation.console;
  console.print(console.quiet ? bench::findings_text(comparison) : bench::to_text(comparison));
  bench::require_evidence(comparison);
  return comparison.failed ? Exit::wrong_result : Exit::done;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "A.json [B.json]...",
      .summary = "Set the results of `bench --json` side by side",
      .details =
          "The first is the baseline. Repeated runs of one thing count as one side if they are\n"
          "joined by commas, or given as their folder.",
      .examples = {"gpu.json cpu.json --html page.html",
                   "old1.json,old2.json new1.json,new2.json --fail-slower 5",
                   "--history nightly/ --html history.html", "rack/ --fail-slow-device"},
      .options = {{"General",
                   {{"history", "", "order all runs by date, and find lasting steps"},
                    {"same-device", "", "pair the sides' devices whatever their names"},
                    {"nodes", "", "each file that names no host is a node, not a repeat"}}},
                  {"Exit with 1",
                   {{"fail-slower", "PERCENT", "on a real slowdown of more than this"},
                    {"fail-slower-compile", "PERCENT", "likewise, for compile time"},
                    {"strict", "", "also on a result that is inconclusive or not tested"},
                    {"fail-slow-device", "",
                     "on a device that is slow for its model (and --nodes)"}}},
                  {"Output",
                   {{"html", "OUT", "write a page with charts"},
                    {"json", "OUT", "write the whole comparison"},
                    {"csv", "OUT", "write a row for each result, with slow devices marked"},
                    {"markdown", "OUT", "write the findings and the ranking"},
                    {"junit", "OUT", "write the verdicts as test results"}}}},
      .ranks = Ranks::leader,
      .run = run_compare};
}

}  // namespace cutcp::cli
