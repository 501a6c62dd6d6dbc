#include "cli/summary.hpp"
#include "cutcp/pqr.hpp"

namespace cutcp::cli {
namespace {

Exit run_generate(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, 1, "one workload");
  if (!arguments.has("output")) throw InputError("`cutcp generate` needs -o OUT.pqr");
  const std::string output = arguments.text("output");
  summarize(invocation.console, write_workload(arguments.operands()[0], output).atoms);
  invocation.console.summarize("wrote", output);
  return Exit::done;
}

}  // namespace

Command generate_command() {
  return {
      .name = "generate",
      .operands = "WORKLOAD -o OUT.pqr",
      .summary = "Write a built-in workload as a PQR file",
      .details =
          "WORKLOAD is water:SIDE, a cube of liquid water, or droplets:SIDE, the same cube with\n"
          "only scattered drops left. SIDE is 4 to 1500 Å.",
      .examples = {"water:40 -o water.pqr"},
      .options = {{"General", {{"o,output", "OUT", "the file; gzipped if it ends in .gz"}}}},
      .ranks = Ranks::leader,
      .run = run_generate};
}

}  // namespace cutcp::cli
