#include <fmt/core.h>

#include <set>

#include "cli/options.hpp"
#include "cli/program.hpp"
#include "cutcp/bench/benchmark.hpp"
#include "cutcp/bench/compare.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

std::vector<Kernel> kernels_from(const Arguments& arguments) {
  if (!arguments.has("kernel")) {
    return arguments.has("smoke") ? std::vector{Kernel::automatic} : std::vector<Kernel>();
  }
  std::vector<Kernel> chosen;
  for (const std::string& word : split_list(arguments.text("kernel"))) {
    const auto named = lower_case(word) == "all" ? kernels() : std::vector{kernel_from(word)};
    chosen.insert(chosen.end(), named.begin(), named.end());
  }
  return chosen;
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
  if (arguments.has("seed")) schedule.seed = arguments.integer("seed", 0, 0);
  if (arguments.has("sustain")) schedule.sustain = arguments.number("sustain", 0);
  return schedule;
}

bench::BenchmarkJob job_from(const Invocation& invocation, const std::vector<std::string>& names) {
  const Arguments& arguments = invocation.arguments;
  bench::BenchmarkJob job{.inputs = {},
                          .lattice = lattice_from(arguments),
                          .settings = settings_from(arguments),
                          .periodic = arguments.has("periodic"),
                          .devices = devices_from(invocation),
                          .kernels = kernels_from(arguments),
                          .schedule = schedule_from(arguments),
                          .with_limit = !arguments.has("no-limit") && !arguments.has("smoke"),
                          .with_host_name = arguments.has("host-name"),
                          .label = arguments.text("label"),
                          .dump_folder = arguments.text("dump")};
  for (const std::string& name : names) job.inputs.push_back(input_from(arguments, name));
  if (arguments.has("timeout") && arguments.has("in-process")) {
    throw InputError("give --timeout or --in-process, not both");
  }
  if (arguments.has("timeout")) job.timeout = arguments.number("timeout", 0);
  if (!arguments.has("in-process")) job.server_command = {own_program(), serve_word};
  return job;
}

// An interrupt is the usual way to end a long load early, so it must not lose what was measured.
bench::Report measure(const Invocation& invocation, const bench::BenchmarkJob& job) {
  // A kernel or a driver may print, too.
  std::optional<OutputDiversion> diversion;
  if (invocation.console.output_is_taken) diversion.emplace();
  ProgressLine line(invocation.console);
  Callbacks callbacks = line.callbacks();
  callbacks.cancelled = interrupted;
  if (job.schedule.sustain) catch_interrupts();
  try {
    return bench::run_benchmark(job, callbacks, invocation.cluster);
  } catch (const bench::Interrupted& stop) {
    return stop.report;
  } catch (const Cancelled&) {
    return {};
  }
}

// No output's failure costs another. The files come first, since printing may block or end the
// process. False if one failed.
bool write_outputs(const Invocation& invocation, const bench::Report& report) {
  const Arguments& arguments = invocation.arguments;
  bool written = true;
  const auto attempt = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const Error& error) {
      complain("error", error.what());
      written = false;
    }
  };
  if (arguments.has("json"))
    attempt([&] { write_file(arguments.text("json"), bench::to_json(report)); });
  if (arguments.has("csv"))
    attempt([&] { write_file(arguments.text("csv"), bench::to_csv(report)); });
  if (!invocation.console.quiet || !(arguments.has("json") || arguments.has("csv"))) {
    attempt([&] { invocation.console.print(bench::result_table(report)); });
  }
  return written;
}

Exit complain_of(const bench::Result& result) {
  if (result.has_score()) return Exit::done;
  const std::string row =
      fmt::format("{}{} on {}", result.rank ? fmt::format("rank {}: ", *result.rank) : "",
                  result.kernel.name, result.device.name);
  complain("error", row + ' ' + bench::fault(result));
  if (result.error.empty() || result.verification.solves_wrong > 0) return Exit::wrong_result;
  return result.refused ? Exit::bad_input : Exit::system_failure;
}

Exit screen(const Invocation& invocation, const bench::Report& report) {
  const bench::Comparison comparison = bench::compare({.sides = {{.runs = {report}}}});
  if (comparison.screening.screened.empty()) {
    complain("error", "--fail-slow-device found no two devices of one model");
    return Exit::bad_input;
  }
  if (invocation.console.quiet) invocation.console.print(bench::findings_text(comparison));
  return comparison.screening.slow.empty() ? Exit::done : Exit::wrong_result;
}

// Of several failures, the lowest status counts.
Exit deliver(const Invocation& invocation, bench::Report report) {
  for (bench::Result& result : report.results) {
    result.error = with_flags(result.error);
    for (std::string& note : result.notes) note = with_flags(note);
  }
  std::set<Exit> failures;
  if (!write_outputs(invocation, report)) failures.insert(Exit::system_failure);
  for (const bench::Result& result : report.results) failures.insert(complain_of(result));
  if (invocation.arguments.has("fail-slow-device")) failures.insert(screen(invocation, report));
  failures.erase(Exit::done);
  return failures.empty() ? Exit::done : *failures.begin();
}

Exit run_bench(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  std::vector<std::string> names = arguments.operands();
  if (names.empty()) names = {arguments.has("smoke") ? "water:6" : "water:100"};
  if (invocation.cluster.leads()) check_outputs(paths_from(arguments, {"json", "csv"}), names);
  invocation.console.warn(csv_name_warning(arguments.text("csv")));

  const bench::Report report = measure(invocation, job_from(invocation, names));
  if (!invocation.cluster.leads()) return Exit::done;
  // An interrupt that came before any result leaves older files alone.
  const Exit status = report.results.empty() ? Exit::done : deliver(invocation, report);
  if (interrupted()) end_as_interrupted();
  return status;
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
                   "water:50 water:100 --kernel all --repeats 20", "--sustain 600 --timeout 60",
                   "--smoke --dump dump"},
      .options = {{"General",
                   {{"json", "OUT", "write all samples and their provenance"},
                    {"csv", "OUT", "write a row for each result"},
                    {"label", "TEXT", "your own note, for those files"},
                    {"host-name", "", "record this machine's name and its devices' UUIDs"},
                    {"fail-slow-device", "", "exit with 1 if a device is slow for its model"},
                    verify_option("=all checks every point; a sample is always checked"),
                    {"seed", "N", "repeat an earlier run's sample (default a fresh one)"},
                    periodic_option(),
                    untuned_option()}},
                  {"Timing",
                   {{"time", "SECONDS", "the most to spend on one result's samples (default 5)"},
                    {"repeats", "N", "take exactly this many samples"},
                    {"warmup", "N", "untimed solves first (default 2, or more on a fast device)"},
                    {"no-limit", "", "skip the probes of the device's limit"},
                    {"smoke", "", "one tiny solve, fully verified"},
                    {"sustain", "SECONDS", "then hold the load this long, and report its energy"},
                    {"timeout", "SECONDS", "give up on a result that takes longer"},
                    {"in-process", "", "call the driver from this process, for a debugger"}}},
                  {"Compiler",
                   {{"build-options", "TEXT", "added to the OpenCL compiler's options"},
                    {"kernel-dir", "DIR",
                     "its files replace the built-in kernels of the same name"},
                    {"dump", "DIR", "write each kernel's sources, options, build log and binary"}}},
                  input_options(Models::one),
                  potential_options(),
                  lattice_options(),
                  device_options("auto, classic, tiled, vector, reference, a list, or all")},
      .ranks = Ranks::all,
      .run = run_bench};
}

}  // namespace cutcp::cli
