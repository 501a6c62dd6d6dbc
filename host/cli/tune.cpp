#include <fmt/core.h>

#include "bench/measure/tuner.hpp"
#include "bench/measure/tuning_cache.hpp"
#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "cli/options.hpp"
#include "jobs/setup.hpp"
#include "solver/kernel_shape.hpp"
#include "support/checks.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

std::string describe(const bench::Result& result) {
  const std::string outcome = result.has_score()
                                  ? format_seconds(bench::median(result.kernel_samples))
                                  : "skipped: " + bench::fault(result);
  return join({bench::parameter_list(result.kernel), outcome}, ": ");
}

// The search was the work, and its result has been printed, so a failure here is only a warning.
void store(const Console& console, const Device& device, const SolverOptions& options) {
  try {
    const std::filesystem::path path = bench::tuning_path(device, options);
    std::filesystem::create_directories(path.parent_path());
    write_file(path, bench::tuning_text(device, options));
    console.summarize("stored", path.string());
  } catch (const std::runtime_error& error) {
    console.warn(fmt::format("the tuning is not stored: {}", error.what()));
  }
}

Exit tune_device(const Invocation& invocation, const Device& device, SolverOptions options,
                 double seconds) {
  const Arguments& arguments = invocation.arguments;
  const Console& console = invocation.console;
  const LatticeOptions choice = lattice_from(arguments);
  // Large enough to fill the device, and small enough to try many candidates.
  std::string name = device.type == DeviceType::cpu ? "water:50" : "water:100";
  if (!arguments.operands().empty()) name = arguments.operands()[0];
  Atoms atoms = load_on_cluster(input_from(arguments, name), {console.warnings()}, {}).atoms;
  const Lattice lattice = choice.around(extent_of(atoms));
  const bench::Workload workload(name, std::move(atoms), lattice, settings_from(arguments),
                                 options.precision);

  options.kernel = resolve(options.kernel, device);
  console.summarize("tuning", fmt::format("{} on {}, with {}, for up to {} s",
                                          to_string(options.kernel), device.name, name, seconds));
  const bench::Tuning tuning = bench::tune(
      [&](const KernelParameters& parameters) {
        options.parameters = parameters;
        bench::Result result = bench::measure_candidate(workload, device, options);
        console.summarize("tried", describe(result));
        return result;
      },
      tunables(options.kernel), seconds);
  if (!tuning.best.has_score()) {
    complain("error", fmt::format("no candidate ran and verified on {}; the default {}",
                                  device.name, bench::fault(tuning.best)));
    return tuning.best.error.empty() ? Exit::wrong_result : Exit::system_failure;
  }
  console.print(fmt::format("{:<10}{}\n", "best", describe(tuning.best)));
  if (!tuning.complete) console.summarize("", "the time ran out; a longer --time may find better");
  options.parameters = tuning.best.kernel.parameters;
  store(console, device, options);
  return Exit::done;
}

Exit run_tune(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(0, 1, "at most one input");
  const double seconds = arguments.number("time", 60);
  require_range("--time", seconds, 0.001, 1e6);
  SolverOptions options = devices_from(invocation).solver;
  options.kernel = Arguments::choose<Kernel>(
      "kernel", arguments.text("kernel", "auto"),
      {{"auto", Kernel::automatic}, {"tiled", Kernel::tiled}, {"vector", Kernel::vector}});

  Exit status = Exit::done;
  for (const Device& device : select_devices(arguments.text("device"), invocation.cluster)) {
    const Exit own = tune_device(invocation, device, options, seconds);
    if (own != Exit::done) status = own;
  }
  return status;
}

}  // namespace

Command tune_command() {
  OptionGroup device = device_options("auto, tiled or vector");
  std::erase_if(device.options, [](const Option& option) { return option.name == "work-group"; });
  return {.name = "tune",
          .operands = "[IN]",
          .summary = "Find and store a kernel's fastest parameters for a device",
          .details = fmt::format("{} The default is a box of water.\nLater runs on the same device "
                                 "and driver use the winner, unless they have --untuned.",
                                 input_help),
          .examples = {"--device gpu --time 120"},
          .options = {{"General", {{"time", "SECONDS", "the budget for each device (default 60)"}}},
                      input_options(Models::one),
                      lattice_options(),
                      device},
          .ranks = Ranks::leader,
          .run = run_tune};
}

}  // namespace cutcp::cli
