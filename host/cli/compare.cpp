#include "cutcp/bench/compare.hpp"

#include <fmt/core.h>

#include "cli/options.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

Exit print_gate(const Console& console, const bench::Gate& gate, double percent) {
  for (const std::string& line : gate.regressions) console.print("regression: " + line + '\n');
  for (const std::string& line : gate.failures) console.print("failure: " + line + '\n');
  if (!gate.regressions.empty() || !gate.failures.empty()) return Exit::wrong_result;
  console.print(fmt::format("No regression over {}% in {} result{}.\n", percent, gate.compared,
                            gate.compared == 1 ? "" : "s"));
  return Exit::done;
}

Exit run_compare(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, SIZE_MAX, "result files");
  bench::CompareJob job;
  if (arguments.has("fail-slower")) job.fail_slower = arguments.number("fail-slower", 0);
  for (const std::string& name : arguments.operands()) {
    bench::Side& side = job.sides.emplace_back(bench::Side{name});
    for (const std::filesystem::path& file : bench::result_files(name)) {
      check_outputs(paths_from(arguments, {"html"}), std::vector{file.string()});
      side.runs.push_back(bench::read_report(file));
    }
  }
  const bench::Comparison comparison = bench::compare(job);
  if (arguments.has("html")) write_file(arguments.text("html"), bench::to_html(comparison));
  if (!invocation.console.quiet) invocation.console.print(bench::to_text(comparison));
  if (!job.fail_slower) return Exit::done;
  if (comparison.gate.compared == 0 && comparison.gate.failures.empty()) {
    throw InputError(
        "--fail-slower found nothing to test: no two sides share a device, a workload and a "
        "kernel");
  }
  return print_gate(invocation.console, comparison.gate, *job.fail_slower);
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
