#include <fmt/core.h>

#include "cli/summary.hpp"
#include "cutcp/workload.hpp"
#include "formats/pqr_writer.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

// Workloads list each molecule as O, H, H. The radii are CHARMM's for TIP3P.
AtomLabel water_label(std::size_t index) {
  constexpr std::array names{"OH2", "H1", "H2"};
  return {names[index % 3], "HOH", static_cast<std::int64_t>(index / 3 + 1),
          index % 3 == 0 ? 1.7682 : 0.2245};
}

Exit run_generate(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, 1, "one workload");
  if (!arguments.has("output")) throw InputError("`cutcp generate` needs -o OUT.pqr");
  const std::string& name = arguments.operands()[0];
  const std::string output = arguments.text("output");
  OutputFile::check(output);
  const Frame frame = make_workload(name);
  write_pqr(output, frame, water_label, fmt::format("cutcp generate {}", name));
  summarize(invocation.console, frame.atoms);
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
