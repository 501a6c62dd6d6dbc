#include "cutcp/bench/tune.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/options.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

std::string describe(const bench::Result& result) {
  const std::string outcome = result.has_score()
                                  ? format_seconds(bench::median(result.kernel_samples))
                                  : "skipped: " + with_flags(bench::fault(result));
  return join({bench::parameter_list(result.kernel), outcome}, ": ");
}

Exit tune_device(const Console& console, bench::TuningJob job) {
  bool first = true;
  job.tried = [&](const bench::Result& result) {
    if (std::exchange(first, false)) {
      console.summarize(
          "tuning", fmt::format("{} on {}, with {}, for up to {} s", result.kernel.name,
                                bench::device_name(result.device), result.workload.name, job.time));
    }
    console.summarize("tried", describe(result));
  };
  const auto [best, complete, file] = bench::run_tuning(job, {.warn = console.warnings()});
  if (!best.has_score()) {
    complain("error",
             fmt::format("no parameters gave a verified result on {}; with the defaults: {}",
                         bench::device_name(best.device), bench::fault(best)));
    return best.error.empty() ? Exit::wrong_result : Exit::system_failure;
  }
  console.print(fmt::format("{:<10}{}\n", "best", describe(best)));
  if (!complete)
    console.summarize("", "the time ran out; a longer --time may find faster parameters");
  if (!file.empty()) console.summarize("stored", file.string());
  return Exit::done;
}

Exit run_tune(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(0, 1, "at most one input");
  const DeviceOptions options = devices_from(invocation, Defaults::parboil);
  bench::TuningJob job{
      .input = input_from(arguments, arguments.operands().empty() ? "" : arguments.operands()[0]),
      .lattice = lattice_from(arguments),
      .settings = settings_from(arguments, Defaults::parboil),
      .solver = options.solver};
  job.time = arguments.number("time", job.time);
  job.solver.kernel = arguments.choice<Kernel>(
      "kernel",
      {{"auto", Kernel::automatic}, {"tiled", Kernel::tiled}, {"vector", Kernel::vector}});

  Exit status = Exit::done;
  for (const Device& device : options.selection.empty() ? std::vector{default_device()}
                                                        : find_devices(options.selection)) {
    job.device = device;
    const Exit own = tune_device(invocation.console, job);
    if (own != Exit::done) status = own;
  }
  return status;
}

}  // namespace

Command tune_command() {
  OptionGroup device = device_options("auto, tiled or vector");
  std::erase_if(device.options, [](const Option& option) { return option.name == "work-group"; });
  return {
      .name = "tune",
      .operands = "[IN]",
      .summary = "Find and store a kernel's fastest parameters for a device",
      .details = fmt::format("{} The default is a box of water.\nLater runs on the same device "
                             "and driver use the stored parameters, unless they have --untuned.",
                             input_help),
      .examples = {"--device gpu --time 120"},
      .options = {{"General", {{"time", "SECONDS", "the time limit for each device (default 60)"}}},
                  input_options(Models::one),
                  potential_options(Defaults::parboil),
                  lattice_options(Defaults::parboil),
                  device},
      .ranks = Ranks::leader,
      .run = run_tune};
}

}  // namespace cutcp::cli
