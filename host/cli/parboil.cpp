// The call, the output file and the printed lines of Parboil's cutcp, for scripts written for it.
#include <fmt/core.h>

#include <algorithm>

#include "cli/input.hpp"
#include "cli/map_job.hpp"
#include "support/display/printable.hpp"

namespace cutcp::cli {
namespace {

std::string timer_lines(const MapOutcome& outcome, double wall) {
  const double io = outcome.reading_seconds + outcome.writing_seconds;
  const double kernel = outcome.solve_times.kernel;
  const double copy = outcome.solve_times.upload + outcome.solve_times.download;
  // The others overlap, so they can add up to more than the whole.
  const double compute = std::max(wall - io - kernel - copy, outcome.solve_times.binning);
  return fmt::format(
      "IO        : {:f}\nKernel    : {:f}\nCopy      : {:f}\nCompute   : {:f}\n"
      "Timer Wall Time: {:f}\n",
      io, kernel, copy, compute, wall);
}

Exit run_parboil(const Invocation& invocation) {
  const Stopwatch stopwatch;
  const Arguments& arguments = invocation.arguments;
  if (!arguments.has("input")) {
    throw InputError(
        "the command line must start with a command, or have -i IN; see `cutcp --help`");
  }
  arguments.require_operands(0, 0, "only options after -i");
  const std::string input = arguments.text("input");
  const MapOutcome outcome =
      run_map_job(invocation, input, arguments.texts("output"), {.format = ".dat"});

  const Console& console = invocation.console;
  if (!console.quiet) {
    console.print(fmt::format("read {} atoms from file '{}'\n", outcome.frame.atoms.size(),
                              printable(input)));
  }
  outcome.solver.summarize(invocation);
  if (outcome.verification && !report(console, *outcome.verification)) return Exit::wrong_result;
  console.print(timer_lines(outcome, stopwatch.seconds()));
  return Exit::done;
}

}  // namespace

Command parboil_command() {
  return {.operands = "-i IN [-o OUT]",
          .summary = "Compute a map as Parboil's cutcp does, and print its timer lines",
          .details = fmt::format("{} OUT is in Parboil's format, whatever its name.", input_help),
          .examples = {"-i watbox.sl100.pqr -o lattice.dat --"},
          .options = {{"General",
                       {{"i,input", "IN", "the atoms"},
                        {"o,output", "OUT", "write the map's summary"},
                        verify_option("check the map against float64; =all checks every point"),
                        untuned_option()}},
                      input_options(Models::one),
                      lattice_options(),
                      device_options()},
          .ranks = Ranks::all,
          .run = run_parboil};
}

}  // namespace cutcp::cli
