// `cutcp map`, and the same job with the call, the output file and the printed lines of Parboil's
// cutcp, for scripts written for that.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "cutcp/bench/benchmark.hpp"
#include "cutcp/map_job.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

MapResult compute(const Invocation& invocation, const std::string& input,
                  const MapFileOptions& file, Defaults defaults) {
  const Arguments& arguments = invocation.arguments;
  MapJob job{.input = input_from(arguments, input),
             .settings = settings_from(arguments, defaults),
             .lattice = lattice_from(arguments),
             .periodic = periodic_from(arguments),
             .devices = devices_from(invocation, defaults),
             .verify = coverage_from(arguments),
             .outputs = arguments.texts("output"),
             .file = file,
             .center = selection_from(arguments, "center"),
             .profile = profile_from(arguments),
             .simulator = arguments.has("simulator")};
  if (arguments.operands().size() > 1) job.input.positions = arguments.operands()[1];
  job.devices.solver.kernel = kernel_from(arguments.text("kernel", "auto"));
  if (defaults == Defaults::parboil) {
    job.lattice = bench::with_parboil_defaults(job.lattice);
    job.periodic = false;
  }
  return cutcp::run_map(job, ProgressLine(invocation.console).callbacks(), invocation.cluster);
}

Exit run_map(const Invocation& invocation) {
  const Stopwatch stopwatch;
  const Arguments& arguments = invocation.arguments;
  const Console& console = invocation.console;
  arguments.require_operands(1, 2, "one input, and perhaps a file of its positions");
  const std::vector<std::string> outputs = arguments.texts("output");
  const MapFileOptions file = file_options_from(invocation, outputs);
  const MapResult result = compute(invocation, arguments.operands()[0], file, Defaults::science);
  if (!invocation.cluster.leads()) return Exit::done;

  std::optional<CellRange> cells;
  for (int edge = 0; result.settings.cell && edge < 3; ++edge) {
    const auto [x, y, z] = result.settings.cell->edges[edge];
    if (!cells) cells.emplace();
    cells->shortest[edge] = cells->longest[edge] = std::hypot(x, y, z);
  }
  summarize(console, result.frame, cells);
  summarize(console, result.lattice);
  summarize(console, result.settings, result.frame);
  if (result.pb) {
    const auto& [box, newton_steps, steps] = *result.pb;
    console.summarize(
        "box", fmt::format("{} × {} × {} nodes, {:g} Å apart, solved in {} steps", box.counts[0],
                           box.counts[1], box.counts[2], box.spacing, steps));
  }
  const Units units = file.units.value_or(Units{});
  if (result.has_map) {
    summarize(invocation, result.devices);
    const Units shown = outputs.empty() ? units : units.for_map(outputs.front());
    console.summarize("range", fmt::format("{:.5g} to {:.5g} {}", result.least * shown.factor(),
                                           result.greatest * shown.factor(), shown.symbol()));
  }
  const MapTimes& times = result.times;
  console.summarize("time",
                    fmt::format("{} (reading {}, starting the device {}, kernel {}, writing {})",
                                format_seconds(stopwatch.seconds()), format_seconds(times.reading),
                                format_seconds(times.starting), format_seconds(times.kernel),
                                format_seconds(times.writing)));
  if (result.verification && !summarize(console, *result.verification)) return Exit::wrong_result;
  for (const std::string& path : outputs) {
    console.summarize("wrote", path + ", in " + units.for_map(path).symbol());
  }
  for (const std::string& path : arguments.texts("profile")) {
    console.summarize("wrote", path + ", in " + units.or_unit(Unit::volt).symbol());
  }
  return Exit::done;
}

std::string timer_lines(const MapTimes& times, double wall) {
  const double io = times.reading + times.writing;
  const double kernel = times.kernel;
  const double copy = times.upload + times.download;
  // The others overlap, so they can add up to more than the whole.
  const double compute = std::max(wall - io - kernel - copy, times.binning);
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
  const MapResult result = compute(invocation, input, {.format = ".dat"}, Defaults::parboil);

  const Console& console = invocation.console;
  if (!console.quiet) {
    console.print(
        fmt::format("read {} atoms from file '{}'\n", result.frame.atoms.size(), printable(input)));
  }
  summarize(invocation, result.devices);
  if (result.verification && !summarize(console, *result.verification)) return Exit::wrong_result;
  console.print(timer_lines(result.times, stopwatch.seconds()));
  return Exit::done;
}

}  // namespace

Command map_command() {
  return {.name = "map",
          .operands = "IN [POSITIONS] [-o OUT]...",
          .summary = "Compute one molecule's potential map",
          .details = fmt::format("{}\n{}\n{}", input_help, output_help, boundaries_help),
          .examples = {"cluster.pqr -o cluster.dx", "system.psf system.pdb -o map.dx",
                       "water:40 --verify", "bilayer.pqr --profile profile.png",
                       "protein.pqr --potential pb -o map.mrc -o slice.png"},
          .options = {{"General",
                       boundary_options(
                           {{"o,output", "OUT", "write the map; may be repeated"},
                            center_option(),
                            verify_option(
                                "compare with a float64 sum on the host; =all for every point"),
                            untuned_option()})},
                      input_options(Models::one),
                      potential_options(Defaults::science),
                      solvation_options(),
                      lattice_options(Defaults::science),
                      output_options(map_units_help),
                      profile_options(),
                      device_options()},
          .ranks = Ranks::all,
          .run = run_map};
}

Command parboil_command() {
  return {
      .operands = "-i IN [-o OUT]",
      .summary = "Compute a map as Parboil's cutcp does, and print its timer lines",
      .details = fmt::format("{} OUT is in Parboil's format, whatever its name.", input_help),
      .examples = {"-i watbox.sl100.pqr -o lattice.dat --"},
      .options = {{"General",
                   {{"i,input", "IN", "the atoms"},
                    {"o,output", "OUT", "write the map's summary"},
                    {"simulator", "",
                     "launch only the classic kernel, once, with the calls of OpenCL 1.0"},
                    verify_option("compare with a float64 sum on the host; =all for every point"),
                    untuned_option()}},
                  input_options(Models::one),
                  potential_options(Defaults::parboil),
                  lattice_options(Defaults::parboil),
                  device_options()},
      .ranks = Ranks::all,
      .run = run_parboil};
}

}  // namespace cutcp::cli
