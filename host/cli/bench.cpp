#include <fmt/core.h>

#include <algorithm>

#include "bench/measure/provenance.hpp"
#include "bench/measure/suite.hpp"
#include "bench/records/result_file.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/result_table.hpp"
#include "cli/options.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "support/checks.hpp"
#include "support/host.hpp"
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
  schedule.seconds = arguments.number("time", schedule.seconds);
  require_range("--time", schedule.seconds, 0.001, 1e6);
  if (coverage_from(arguments) == Coverage::all) schedule.coverage = Coverage::all;
  return schedule;
}

// Each device and kernel gets a folder inside the user's.
bench::BuildSink dumper(const Invocation& invocation) {
  std::filesystem::path root = invocation.arguments.text("dump");
  if (invocation.cluster.size > 1) root /= fmt::format("rank{}", invocation.cluster.rank);
  const auto make_folder = [](const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!error) return;
    throw InputError(fmt::format("cannot create '{}': {}", folder.string(), error.message()));
  };
  make_folder(root);
  return [=](const std::string& name, const SourceFiles& files) {
    make_folder(root / name);
    for (const auto& [file, content] : files) write_file(root / name / file, content);
    return (root / name).string();
  };
}

bench::Plan plan_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  bench::Plan plan{.kernels = kernels_from(arguments),
                   .options = devices_from(invocation).solver,
                   .schedule = schedule_from(arguments),
                   .with_limit = !arguments.has("no-limit") && !arguments.has("smoke")};
  load_sources(plan.options.kernel_folder);  // A bad folder is no device's failure.
  if (plan.kernels != std::vector{Kernel::reference})
    plan.devices = select_devices(arguments.text("device"), invocation.cluster);
  plan.apply_tuning = [&](const Device& device, SolverOptions& options) {
    return apply_tuning(devices_from(invocation).tuning, {&device, 1}, options);
  };
  if (arguments.has("dump")) plan.dump = dumper(invocation);
  return plan;
}

// The other ranks' results reach the leader as result files.
void gather(const Cluster& cluster, bench::Report& report) {
  if (cluster.size == 1) return;
  for (bench::Result& result : report.results) result.rank = cluster.rank;
  if (!cluster.leads()) return send_all(cluster, 0, bench::to_json(report));
  for (int rank = 1; rank < cluster.size; ++rank) {
    const bench::Report theirs =
        bench::parse_report(receive_all<std::string>(cluster, rank), fmt::format("rank {}", rank));
    report.results.insert(report.results.end(), theirs.results.begin(), theirs.results.end());
  }
}

Exit status_of(const bench::Report& report, bool refused) {
  Exit status = Exit::done;
  for (const bench::Result& result : report.results) {
    if (result.has_score()) continue;
    complain("error", fmt::format("{} on {} {}", result.kernel.name, result.device.name,
                                  bench::fault(result)));
    if (result.error.empty()) status = Exit::wrong_result;
    if (status == Exit::done) status = refused ? Exit::bad_input : Exit::system_failure;
  }
  return status;
}

Exit run_bench(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  std::vector<std::string> names = arguments.operands();
  if (names.empty()) names = {arguments.has("smoke") ? "water:6" : "water:100"};
  const std::vector<std::string> outputs = paths_from(arguments, {"json", "csv"});
  if (invocation.cluster.leads()) check_outputs(outputs, names);
  const LatticeOptions choice = lattice_from(arguments);
  bench::Plan plan = plan_from(invocation);

  bench::Report report = bench::start_report(arguments.text("label"));
  bool refused = false;
  {
    ProgressLine line(invocation.console);
    plan.announce = [&](const std::string& step) { line.callbacks().progress({step}); };
    // All inputs are read first: a mistyped last one must not cost the results of the others.
    std::vector<bench::Workload> workloads;
    for (const std::string& name : names) {
      plan.announce("preparing " + name);
      Atoms atoms =
          load_on_cluster(input_from(arguments, name), line.callbacks(), invocation.cluster).atoms;
      const Lattice lattice = choice.around(extent_of(atoms));
      workloads.emplace_back(name, std::move(atoms), lattice, settings_from(arguments),
                             plan.options.precision);
    }
    bench::Suite suite(plan);
    for (const bench::Workload& workload : workloads) suite.run(workload, report.results);
    refused = suite.refused_options();
  }
  for (bench::Result& result : report.results) {
    if (arguments.has("host-name")) result.host_name = host_name();
  }
  gather(invocation.cluster, report);
  if (!invocation.cluster.leads()) return Exit::done;

  if (!invocation.console.quiet || outputs.empty()) {
    invocation.console.print(bench::result_table(report));
  }
  if (arguments.has("json")) write_file(arguments.text("json"), bench::to_json(report));
  if (arguments.has("csv")) write_file(arguments.text("csv"), bench::to_csv(report));
  return status_of(report, refused);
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
