#include <fmt/core.h>

#include "cli/input.hpp"
#include "cli/map_job.hpp"
#include "cli/output.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

void summarize(const Invocation& invocation, const MapOutcome& outcome, const Units& units,
               double seconds) {
  const Console& console = invocation.console;
  console.summarize("atoms", describe(outcome.frame.atoms));
  console.summarize("lattice", describe(outcome.lattice));
  outcome.solver.summarize(invocation);
  console.summarize("range", fmt::format("{:.5g} to {:.5g} {}", outcome.range.low * units.factor(),
                                         outcome.range.high * units.factor(), units.symbol()));
  console.summarize(
      "time",
      fmt::format("{} (reading {}, starting the device {}, kernel {}, writing {})",
                  format_seconds(seconds), format_seconds(outcome.reading_seconds),
                  format_seconds(outcome.start_seconds), format_seconds(outcome.solve_times.kernel),
                  format_seconds(outcome.writing_seconds)));
}

Exit run_map(const Invocation& invocation) {
  const Stopwatch stopwatch;
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(1, 1, "one input");
  const std::vector<std::string> outputs = arguments.texts("output");
  for (const std::string& output : outputs) {
    if (invocation.cluster.leads()) check_map_path(output);
  }
  const MapFileOptions file_options = file_options_from(invocation);
  warn_of_unused_slice(invocation, outputs);

  const MapOutcome outcome =
      run_map_job(invocation, arguments.operands()[0], outputs, file_options);
  if (!invocation.cluster.leads()) return Exit::done;
  summarize(invocation, outcome, *file_options.units, stopwatch.seconds());
  if (outcome.verification && !report(invocation.console, *outcome.verification)) {
    return Exit::wrong_result;
  }
  for (const std::string& output : outputs) invocation.console.summarize("wrote", output);
  return Exit::done;
}

}  // namespace

Command map_command() {
  return {.name = "map",
          .operands = "IN [-o OUT]...",
          .summary = "Compute one molecule's potential map",
          .details = fmt::format("{}\n{}", input_help, output_help),
          .examples = {"protein.pqr -o protein.dx", "water:40 --verify",
                       "protein.pqr --units kT/e --padding 10 -o map.mrc -o slice.png"},
          .options = {{"General",
                       {{"o,output", "OUT", "write the map; may be repeated"},
                        periodic_option(),
                        verify_option("check the map against float64; =all checks every point"),
                        untuned_option()}},
                      input_options(Models::one),
                      lattice_options(),
                      output_options(),
                      device_options()},
          .ranks = Ranks::all,
          .run = run_map};
}

}  // namespace cutcp::cli
