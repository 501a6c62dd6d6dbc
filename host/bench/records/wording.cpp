#include "bench/records/wording.hpp"

#include <fmt/core.h>

#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string titled(const char* title, const std::string& value) {
  return value.empty() ? "" : fmt::format("{} {}", title, value);
}

}  // namespace

std::string lattice_size(const WorkloadRecord& workload) {
  return fmt::format("{}×{}×{}", workload.counts[0], workload.counts[1], workload.counts[2]);
}

std::string workload_size(const WorkloadRecord& workload) {
  return fmt::format("{} atoms, {} points, {} pairs", format_count(workload.atoms),
                     lattice_size(workload), format_count(workload.pairs));
}

std::string settings_list(const SettingsRecord& settings) {
  if (settings == SettingsRecord{}) return "";
  return fmt::format("cutoff {} Å, spacing {} Å, exclusion {} Å, {} precision", settings.cutoff,
                     settings.spacing, settings.exclusion, settings.precision);
}

std::string runtime_name(const DeviceRecord& device) {
  return join({device.platform, titled("driver", device.driver)});
}

bool is_optimized(const KernelRecord& kernel) {
  return kernel.name != "classic" && kernel.name != "reference";
}

std::string variant_name(const KernelRecord& kernel) {
  if (!is_optimized(kernel)) return kernel.name;
  return kernel.name + (kernel.vendor_instructions ? ", vendor" : ", portable");
}

std::string parameter_list(const KernelRecord& kernel) {
  std::vector<std::string> parts;
  parts.reserve(kernel.parameters.size());
  for (const auto& [name, value] : kernel.parameters) {
    parts.push_back(fmt::format("{}={}", name, value));
  }
  return join(parts, " ");
}

std::string user_changes(const KernelRecord& kernel) {
  return join({titled("edited kernels from", kernel.source_folder),
               titled("build options", kernel.build_options)});
}

std::string fault(const Result& result) {
  if (!result.error.empty()) return "failed: " + result.error.substr(0, result.error.find('\n'));
  if (result.verified) return "not timed";
  const VerificationRecord& check = result.verification;
  if (check.points_checked == 0) return "not verified";
  if (check.points_wrong == 0) {
    return fmt::format("wrong: relative L2 error {:.2g}", check.relative_l2_error);
  }
  return fmt::format("wrong at {} of {} points checked", format_count(check.points_wrong),
                     format_count(check.points_checked));
}

}  // namespace cutcp::bench
