#include <fmt/core.h>

#include <algorithm>

#include "bench/compare/comparison.hpp"
#include "bench/records/result_file.hpp"
#include "cli/options.hpp"
#include "support/checks.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

// A side is one file, a folder of them, or a list with commas.
std::vector<std::string> files_of(const std::string& side) {
  std::error_code error;
  if (!std::filesystem::exists(side, error)) return split_list(side);
  if (!std::filesystem::is_directory(side, error)) return {side};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(side, error)) {
    if (lower_case(entry.path().extension().string()) == ".json") files.push_back(entry.path());
  }
  if (files.empty()) {
    throw InputError(fmt::format("the folder '{}' has no .json file that can be read", side));
  }
  std::sort(files.begin(), files.end());
  return files;
}

Exit enforce(const Console& console, const bench::Comparison& comparison, double percent) {
  const bench::Verdict verdict = bench::judge(comparison, percent);
  for (const std::string& line : verdict.regressions) console.print("regression: " + line + '\n');
  for (const std::string& line : verdict.failures) console.print("failure: " + line + '\n');
  if (!verdict.regressions.empty() || !verdict.failures.empty()) return Exit::wrong_result;
  if (verdict.compared == 0) {
    throw InputError(
        "--fail-slower found nothing to test: no two sides share a device, a workload and a "
        "kernel");
  }
  console.print(fmt::format("No regression over {}% in {} result{}.\n", percent, verdict.compared,
                            verdict.compared == 1 ? "" : "s"));
  return Exit::done;
}

Exit run_compare(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, SIZE_MAX, "result files");
  const double percent = arguments.number("fail-slower", 0);
  require_range("--fail-slower", percent, 0, 1e6);

  std::vector<bench::Side> sides;
  for (const std::string& name : arguments.operands()) {
    const std::vector<std::string> files = files_of(name);
    check_outputs(paths_from(arguments, {"html"}), files);
    bench::Side& side = sides.emplace_back(bench::Side{name, {}});
    for (const std::string& file : files) side.runs.push_back(bench::read_report(file));
  }
  const bench::Comparison comparison = bench::compare(sides);
  if (arguments.has("html")) write_file(arguments.text("html"), bench::comparison_html(comparison));
  if (!invocation.console.quiet) invocation.console.print(bench::comparison_text(comparison));
  return arguments.has("fail-slower") ? enforce(invocation.console, comparison, percent)
                                      : Exit::done;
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
                   "old1.json,old2.json new1.json,new2.json --fail-slower 5"},
      .options = {{"General",
                   {{"html", "OUT", "write a page with charts"},
                    {"fail-slower", "PERCENT",
                     "exit with 1 on a real slowdown of more than this"}}}},
      .ranks = Ranks::leader,
      .run = run_compare};
}

}  // namespace cutcp::cli
