#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "cli/options.hpp"
#include "cli/program.hpp"
#include "cutcp/bench/benchmark.hpp"
#include "cutcp/bench/compare.hpp"
#include "cutcp/internal/comparing.hpp"
#include "cutcp/internal/steps.hpp"
#include "cutcp/internal/warnings.hpp"
#include "support/host.hpp"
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
  if (arguments.has("smoke"))
    schedule = {.warmup = 0, .repeats = 1, .coverage = Coverage::all, .smoke = true};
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

// Turns the drivers' caches off, if the user asks for that or has turned one of them off already.
// True if it did. The drivers read these variables as they start.
bool turn_caches_off(const Arguments& arguments) {
  constexpr std::array switches{
      std::pair("POCL_KERNEL_CACHE", "0"), std::pair("CUDA_CACHE_DISABLE", "1"),
      std::pair("AMD_COMGR_CACHE", "0"), std::pair("NEO_CACHE_PERSISTENT", "0"),
      std::pair("MESA_SHADER_CACHE_DISABLE", "true")};
  const auto is_off = [](const auto& variable) {
    const char* value = std::getenv(variable.first);
    return value != nullptr && std::string_view(value) == variable.second;
  };
  if (!arguments.has("cold-compile") && std::ranges::none_of(switches, is_off)) return false;
  for (const auto& [name, value] : switches) set_variable(name, value);
  return true;
}

bench::BenchmarkJob job_from(const Invocation& invocation, const std::vector<std::string>& names) {
  const Arguments& arguments = invocation.arguments;
  bench::BenchmarkJob job{.inputs = {},
                          .lattice = lattice_from(arguments),
                          .settings = settings_from(arguments, Defaults::parboil),
                          .periodic = arguments.has("periodic"),
                          .devices = devices_from(invocation, Defaults::parboil),
                          .kernels = kernels_from(arguments),
                          .schedule = schedule_from(arguments),
                          .with_limit = !arguments.has("no-limit") && !arguments.has("smoke"),
                          .with_host_name = arguments.has("host-name"),
                          .label = arguments.text("label"),
                          .dump_folder = arguments.text("dump"),
                          .cold_compile = turn_caches_off(arguments),
                          .suite = arguments.has("suite")};
  for (const std::string& name : names) job.inputs.push_back(input_from(arguments, name));
  if (arguments.has("timeout") && arguments.has("in-process")) {
    throw InputError("give --timeout or --in-process, not both");
  }
  if (arguments.has("timeout")) job.timeout = arguments.number("timeout", 0);
  if (!arguments.has("in-process")) job.server_command = {own_program(), serve_word};
  return job;
}

// An interrupt is the usual way to end a long load early, so it must not lose what was measured.
bench::Report measure(const Invocation& invocation, const bench::BenchmarkJob& job,
                      const WarningHandler& warn) {
  // A kernel or a driver may print, too.
  std::optional<OutputDiversion> diversion;
  if (invocation.console.output_is_taken) diversion.emplace();
  ProgressLine line(invocation.console);
  Callbacks callbacks = line.callbacks();
  callbacks.warn = warn;
  callbacks.cancelled = interrupted;
  if (job.schedule.sustain) {
    catch_interrupts();
    line.log_every(std::clamp(*job.schedule.sustain / 10, 1.0, 60.0));
  }
  try {
    return bench::run_benchmark(job, callbacks, invocation.cluster);
  } catch (const bench::Interrupted& stop) {
    return stop.report;
  } catch (const Cancelled&) {
    return {};
  }
}

// A driver can get the one tiny solve of --smoke right, and still miscompile barriers or local
// memory. So `tiled`, which uses those most, also sums a box with more atoms than a work-group has
// items. Only a failure joins the results.
std::vector<bench::Result> smoke_failures(const Invocation& invocation, bench::BenchmarkJob job) {
  job.inputs = {{"water:12"}};
  if (!invocation.arguments.has("kernel")) job.kernels.push_back(Kernel::tiled);
  job.schedule = {.warmup = 0, .repeats = 1, .coverage = Coverage::all, .smoke = true};
  job.dump_folder.clear();
  // The first job has given the same warnings.
  std::vector<bench::Result> results = measure(invocation, job, {}).results;
  std::erase_if(results,
                [](const bench::Result& result) { return result.has_score() || result.refused; });
  return results;
}

bench::Report measure_all(const Invocation& invocation, const bench::BenchmarkJob& job) {
  const Arguments& arguments = invocation.arguments;
  bench::Report report = measure(invocation, job, invocation.console.warnings());
  // With an input or code of the user's own, --smoke is that one solve, which may be traced.
  const bool is_own = !arguments.operands().empty() || arguments.has("build-options") ||
                      arguments.has("kernel-dir");
  if (!arguments.has("smoke") || is_own || job.schedule.sustain) return report;
  const std::vector<bench::Result> failures = smoke_failures(invocation, job);
  if (std::ranges::all_of(report.results, &bench::Result::has_score)) {
    report.results.insert(report.results.end(), failures.begin(), failures.end());
  }
  return report;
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
    attempt([&] {
      invocation.console.print(arguments.has("verbose") ? bench::verbose_result_table(report)
                                                        : bench::result_table(report));
    });
  }
  return written;
}

Exit complain_of(const bench::Result& result) {
  if (result.has_score()) return Exit::done;
  const std::string row =
      fmt::format("{}{} on {}", result.rank ? fmt::format("rank {}: ", *result.rank) : "",
                  result.kernel.name, bench::device_name(result.device));
  complain("error", row + ' ' + bench::fault(result));
  if (result.error.empty() || result.verification.solves_wrong > 0) return Exit::wrong_result;
  return result.refused ? Exit::bad_input : Exit::system_failure;
}

Exit screen(const Invocation& invocation, const bench::Report& report) {
  const bench::Comparison comparison =
      bench::compare({{{.name = "this run", .runs = {report}}}, {.fail_slow_device = true}});
  if (invocation.console.quiet) {
    invocation.console.print(bench::findings_text(comparison));
  } else if (comparison.failed) {
    std::istringstream findings(bench::findings_text(comparison));
    for (std::string line; std::getline(findings, line);) complain("error", line);
  }
  return comparison.failed ? Exit::wrong_result : Exit::done;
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

  const bench::Report report = measure_all(invocation, job_from(invocation, names));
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
      .summary = "Benchmark devices, verify every solve, and print each device's score",
      .details = fmt::format(
          "{} The default is water:100.\n"
          "Without --kernel, each device runs its best kernel, the same kernel without vendor\n"
          "instructions, and the simple kernel, classic. A score is in billions of (atom, point)\n"
          "pairs per second of kernel time.",
          input_help),
      .examples = {"--device all --json results.json",
                   "water:50 water:100 --kernel all --repeats 20", "--sustain 600 --timeout 60",
                   "--smoke --dump dump"},
      .options =
          {{"General",
            {{"suite", "", "also time float64, a PME map, fields and a Poisson-Boltzmann map"},
             {"json", "OUT", "write a result file, with every sample"},
             {"csv", "OUT", "write a table with a row for each result"},
             {"label", "TEXT", "a note to store in those files, such as a driver's version"},
             {"v,verbose", "", "also print compile, warm-up and transfer times"},
             {"host-name", "", "record this machine's name and its devices' UUIDs"},
             {"fail-slow-device", "",
              "exit with 1 if a device is slower than others of its model, or alone"},
             verify_option("=all checks every point of a full-range potential too"),
             {"seed", "N", "check the same sample of points as an earlier run"},
             {"periodic", "", "use periodic boundaries; the lattice then covers the cell"},
             untuned_option()}},
           {"Timing",
            {{"time", "SECONDS", "the time limit for one result's samples (default 5)"},
             {"repeats", "N", "take exactly this many samples"},
             {"warmup", "N", "untimed solves first (default 2, or more on a fast device)"},
             {"no-limit", "", "do not measure the device's peak arithmetic rates"},
             {"smoke", "", "a quick test of the driver: tiny solves, and no score"},
             {"sustain", "SECONDS", "burn-in: hold the load this long, and measure its energy"},
             {"timeout", "SECONDS", "give up on a result that takes longer than this"},
             {"in-process", "", "call the driver from this process, for a debugger"}}},
           {"Compiler",
            {{"build-options", "TEXT", "add these to the OpenCL compiler's options"},
             {"cold-compile", "", "bypass the driver's cache, to time its compiler"},
             {"kernel-dir", "DIR", "use this folder's files in place of the built-in kernels"},
             {"dump", "DIR", "write each kernel's sources, options, build log and binary"}}},
           input_options(Models::one),
           potential_options(Defaults::parboil),
           lattice_options(Defaults::parboil),
           device_options("auto, classic, tiled, vector, reference, a list, or all")},
      .ranks = Ranks::all,
      .run = run_bench};
}

}  // namespace cutcp::cli
