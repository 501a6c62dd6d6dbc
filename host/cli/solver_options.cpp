#include "cli/solver_options.hpp"

#include <fmt/core.h>

#include "bench/measure/tuning_cache.hpp"
#include "opencl/selection.hpp"
#include "solver/kernel_shape.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

bool wants_all(const Arguments& arguments) {
  return lower_case(arguments.text("device")) == "all";
}

// The devices that a node's ranks take in turn. A name or a type stands for all of that model.
std::vector<Device> pool_for_ranks(const Arguments& arguments) {
  if (!arguments.has("device") || wants_all(arguments)) return opencl::cooperating(devices());
  std::vector<Device> pool = find_devices(arguments.text("device"));
  const Device named = pool.front();
  if (pool.size() > 1 || arguments.text("device") == std::to_string(named.index)) return pool;
  pool = devices();
  std::erase_if(pool, [&](const Device& device) {
    return device.name != named.name || device.platform_index != named.platform_index;
  });
  return pool;
}

}  // namespace

OptionGroup device_options(const std::string& kernel_help) {
  return {"Device",
          {{"device", "WHICH", "an index, gpu, cpu, part of a name, a list of those, or all"},
           {"kernel", "NAME", kernel_help},
           {"portable", "", "use no vendor instructions"},
           {"precision", "KIND", "single (the default) or double"},
           {"work-group", "N", "the work-group size, in place of the automatic one"},
           {"device-memory", "SIZE", "the most to use on a device, such as 512M or 2G"}}};
}

Option untuned_option() {
  return {"untuned", "", "ignore what `cutcp tune` stored"};
}

Kernel parse_kernel(const std::string& word) {
  std::vector<std::pair<std::string, Kernel>> choices;
  for (const Kernel kernel :
       {Kernel::automatic, Kernel::classic, Kernel::tiled, Kernel::vector, Kernel::reference}) {
    choices.emplace_back(to_string(kernel), kernel);
  }
  return Arguments::choose("kernel", word, choices);
}

SolverOptions solver_options_from(const Arguments& arguments) {
  return {.precision = arguments.choice<Precision>("precision", {{"single", Precision::float32},
                                                                 {"double", Precision::float64},
                                                                 {"float32", Precision::float32},
                                                                 {"float64", Precision::float64}}),
          .portable = arguments.has("portable"),
          .work_group = arguments.integer("work-group", 0, 1),
          .device_memory = arguments.bytes("device-memory", 0),
          .build_options = arguments.text("build-options"),
          .kernel_folder = arguments.text("kernel-dir")};
}

std::vector<Device> devices_from(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (invocation.cluster.size() > 1) {
    const std::vector<Device> pool = pool_for_ranks(arguments);
    return {pool[invocation.cluster.rank_on_node() % pool.size()]};
  }
  if (!arguments.has("device")) return {default_device()};
  return find_devices(arguments.text("device"));
}

bool apply_tuning(const Invocation& invocation, const std::vector<Device>& devices,
                  SolverOptions& options) {
  if (invocation.arguments.has("untuned") || options.work_group != 0) return false;
  std::optional<KernelParameters> shared;
  for (const Device& device : devices) {
    const auto stored = bench::load_tuning(device, options, invocation.console.warnings());
    if (!stored || (shared && *shared != *stored)) return false;
    shared = stored;
  }
  if (shared) options.parameters = *shared;
  return shared.has_value();
}

SolverChoice::SolverChoice(const Invocation& invocation)
    : options(solver_options_from(invocation.arguments)) {
  options.kernel = parse_kernel(invocation.arguments.text("kernel", "auto"));
  if (options.kernel == Kernel::reference) return;
  devices = devices_from(invocation);
  if (wants_all(invocation.arguments)) devices = opencl::cooperating(devices);
  tuned = apply_tuning(invocation, devices, options);
}

void SolverChoice::summarize(const Invocation& invocation) const {
  const auto line = [&](const std::string& device, Kernel kernel) {
    invocation.console.summarize("device", device);
    invocation.console.summarize(
        "kernel", join({std::string(to_string(kernel)), options.portable ? "portable" : "",
                        options.precision == Precision::float64 ? "double precision" : "",
                        tuned ? "tuned" : ""}));
  };
  if (devices.empty()) line("none: the sum ran on the host", options.kernel);
  for (const Device& device : devices) {
    line(fmt::format("{}: {}", device.index, device.name), resolve(options.kernel, device));
  }
  if (invocation.cluster.size() > 1) {
    invocation.console.summarize("ranks", std::to_string(invocation.cluster.size()));
  }
}

Option verify_option(const std::string& help) {
  return {"verify", "all", help, "auto"};
}

std::optional<Coverage> coverage_from(const Arguments& arguments) {
  if (!arguments.has("verify")) return {};
  return arguments.choice<Coverage>("verify",
                                    {{"auto", Coverage::automatic}, {"all", Coverage::all}});
}

bool report(const Console& console, const Verification& verification) {
  const auto [i, j, k] = verification.worst_point;
  const std::string worst = fmt::format(
      "the worst, ({}, {}, {}), is {:.9g} for {:.9g} e/Å: {:.3g} of the bound", i, j, k,
      verification.worst_value, verification.worst_reference, verification.worst_share_of_bound);
  const std::string checked = format_count(verification.points_checked);
  if (!verification.passed()) {
    complain("error",
             fmt::format("the map is wrong at {} of {} points checked, and is not written; {}",
                         format_count(verification.points_wrong), checked, worst));
    return false;
  }
  console.summarize("verified",
                    fmt::format("{} of {} points, relative L2 error {:.2g}", checked,
                                format_count(verification.points), verification.relative_l2_error));
  if (verification.worst_share_of_bound > 0) console.summarize("", worst);
  return true;
}

}  // namespace cutcp::cli
