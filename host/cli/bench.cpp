#include <fmt/core.h>

#include "cli/options.hpp"
#include "cutcp/bench/benchmark.hpp"
#include "cutcp/bench/compare.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

std::vector<Kernel> kernels_from(const Arguments& arguments) {
  if (!arguments.has("kernel")) {
    return arguments.has("smoke") ? std::vector{Kernel::automatic} : std::vector<Kernel>();
  }
  std::vector<Kernel> kernels;
  for (const std::string& word : split_list(arguments.text("kernel"))) {
    if (lower_case(word) == "all") {
      kernels.insert(kernels.end(), {Kernel::classic, Kernel::tiled, Kernel::vector});
    } else {
      kernels.push_back(kernel_from(word));
    }
  }
  return kernels;
}

bench::Schedule schedule_from(const Arguments& arguments) {
  bench::Schedule schedule;
  if (arguments.has("smoke")) schedule = {.warmup = 0, .repeats = 1, .coverage = Coverage::all};
  if (arguments.has("warmup")) schedule.warmup = arguments.integer("warmup", 0, 0);
  if (arguments.has("repeats")) schedule.repeats = arguments.integer("repeats", 0, 1);
  if (arguments.has("repeats") && arguments.has("time")) {
    throw InputError("give --repeats or --time, not both");
  }
  schedule.time = arguments.number("time", schedule.time);
  if (coverage_from(arguments) == Coverage::all) schedule.coverage = Coverage::all;
  return schedule;
}

bench::BenchmarkJob job_from(const Invocation& invocation, const std::vector<std::string>& names) {
  const Arguments& arguments = invocation.arguments;
  bench::BenchmarkJob job{.inputs = {},
                          .lattice = lattice_from(arguments),
                          .settings = settings_from(arguments),
                          .devices = devices_from(invocation),
                          .kernels = kernels_from(arguments),
                          .schedule = schedule_from(arguments),
                          .with_limit = !arguments.has("no-limit") && !arguments.has("smoke"),
                          .with_host_name = arguments.has("host-name"),
                          .label = arguments.text("label"),
                          .dump_folder = arguments.text("dump")};
  for (const std::string& name : names) job.inputs.push_back(input_from(arguments, name));
  return job;
}

Exit status_of(const bench::Report& report) {
  Exit status = Exit::done;
  for (const bench::Result& result : report.results) {
    if (result.has_score()) continue;
    complain("error", fmt::format("{} on {} {}", result.kernel.name, result.device.name,
                                  bench::fault(result)));
    if (result.error.empty()) status = Exit::wrong_result;
    if (result.refused && status != Exit::wrong_result) status = Exit::bad_input;
    if (status == Exit::done) status = Exit::system_failure;
  }
  return status;
}

Exit run_bench(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  std::vector<std::string> names = arguments.operands();
  if (names.empty()) names = {arguments.has("smoke") ? "water:6" : "water:100"};
  const std::vector<std::string> outputs = paths_from(arguments, {"json", "csv"});
  if (invocation.cluster.leads()) check_outputs(outputs, names);

  bench::Report report =
      bench::run_benchmark(job_from(invocation, names),
                           ProgressLine(invocation.console).callbacks(), invocation.cluster);
  if (!invocation.cluster.leads()) return Exit::done;
  for (bench::Result& result : report.results) {
    result.error = with_flags(result.error);
    for (std::string& note : result.notes) note = with_flags(note);
  }
  if (!invocation.console.quiet || outputs.empty()) {
    invocation.console.print(bench::result_table(report));
  }
  if (arguments.has("json")) write_file(arguments.text("json"), bench::to_json(report));
  if (arguments.has("csv")) write_file(arguments.text("csv"), bench::to_csv(report));
  return status_of(report);
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .operands = "[IN]...",
      .summary = "Time and verify devices",
      .details = fmt::format(
          "{} The default is water:100.\n"
          "Without --kernel, each device runs its best kernel, that kernel without vendor\n"
          "instructions, and `classic`.",
          input_help),
      .examples = {"--device all --json results.json",
                   "water:50 water:100 --kernel all --repeats 20", "--smoke --dump dump"},
      .options = {{"General",
                   {{"json", "OUT", "write all samples and their provenance"},
                    {"csv", "OUT", "write a row for each result"},
                    {"label", "TEXT", "your own note, for those files"},
                    {"host-name", "", "record this machine's name in them"},
                    verify_option("=all checks every point; a sample is always checked"),
                    untuned_option()}},
                  {"Timing",
                   {{"time", "SECONDS", "the most to spend on one result's samples (default 5)"},
                    {"repeats", "N", "take exactly this many samples"},
                    {"warmup", "N", "untimed solves first (default 2, or more on a fast device)"},
                    {"no-limit", "", "skip the probes of the device's limit"},
                    {"smoke", "", "one tiny solve, fully verified"}}},
                  {"Compiler",
                   {{"build-options", "TEXT", "added to the OpenCL compiler's options"},
                    {"kernel-dir", "DIR",
                     "its files replace the built-in kernels of the same name"},
                    {"dump", "DIR", "write each kernel's sources, options, build log and binary"}}},
                  input_options(Models::one),
                  lattice_options(),
                  device_options("auto, classic, tiled, vector, reference, a list, or all")},
      .ranks = Ranks::all,
      .run = run_bench};
}

}  // namespace cutcp::cli
