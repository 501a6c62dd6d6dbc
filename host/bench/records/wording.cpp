#include "bench/records/wording.hpp"

#include <cmath>

#include "cutcp/device.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

std::string wrong_solves(const VerificationRecord& check, const WrongSolve& first) {
  const auto [i, j, k] = first.point;
  std::string text = fmt::format(
      "wrong in {} of {} solves, first in solve {}: point ({}, {}, {}) has {} for {:.9g} e/Å",
      format_count(check.solves_wrong), format_count(check.solves_checked), first.solve, i, j, k,
      std::isfinite(first.value) ? fmt::format("{:.9g}", first.value) : "no number",
      first.expected);
  if (check.points_wrong == 0) return text;
  return fmt::format("{}; {} of {} points checked are wrong", text,
                     format_count(check.points_wrong), format_count(check.points_checked));
}

// Empty if the figure is absent.
std::string figure(std::optional<double> value, const char* unit) {
  return value ? fmt::format("{} {}", format_figure(*value), unit) : "";
}

std::string rate(std::optional<double> value, const char* unit) {
  return value ? format_rate(*value, unit) : "";
}

}  // namespace

std::string count_of(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string titled(const char* title, const std::string& value) {
  return value.empty() ? "" : fmt::format("{} {}", title, value);
}

std::string lattice_size(const WorkloadRecord& workload) {
  if (workload.counts[1] == 1 && workload.counts[2] == 1) return format_count(workload.counts[0]);
  return fmt::format("{}×{}×{}", workload.counts[0], workload.counts[1], workload.counts[2]);
}

std::string workload_title(const Result& result) {
  return join({result.workload.name, result.suite_test});
}

std::string workload_size(const WorkloadRecord& workload) {
  if (workload.atoms == 0) return "";
  return join({format_count(workload.atoms) + " atoms", lattice_size(workload) + " points",
               workload.pairs == 0 ? "" : format_count(workload.pairs) + " pairs"});
}

std::string settings_list(const SettingsRecord& settings) {
  if (settings == SettingsRecord{}) return "";
  if (settings.potential == "pb")
    return fmt::format("linearized Poisson-Boltzmann, spacing {} Å, {} precision", settings.spacing,
                       settings.precision);
  return join(
      {settings.potential == "short"
           ? fmt::format("cutoff {} Å", settings.cutoff)
           : fmt::format("{} potential, tolerance {}", settings.potential, settings.tolerance),
       settings.debye_length > 0 ? fmt::format("Debye length {:.4g} Å", settings.debye_length) : "",
       settings.periodic ? "periodic" : "",
       settings.task == "field"
           ? "the field at all atoms"
           : fmt::format("spacing {} Å, exclusion {} Å", settings.spacing, settings.exclusion),
       settings.precision + " precision"});
}

std::string runtime_name(const DeviceRecord& device) {
  return join({device.platform, titled("driver", device.driver)});
}

std::string units_of(const DeviceRecord& device) {
  const char* noun = device.type == "cpu" ? "core" : "unit";
  const int units = device.usable_cores > 0 ? device.usable_cores : device.compute_units;
  return units > 0 ? count_of(units, noun) : "";
}

std::string clock_of(const DeviceRecord& device) {
  return device.clock_mhz > 0 ? fmt::format("{} MHz", device.clock_mhz) : "";
}

bool is_optimized(const KernelRecord& kernel) {
  return !kernel.name.empty() && kernel.name != "classic" && kernel.name != "reference";
}

std::string variant_name(const KernelRecord& kernel) {
  if (!is_optimized(kernel)) return kernel.name;
  return kernel.name + (kernel.vendor_instructions ? ", vendor" : ", portable");
}

std::string device_name(const DeviceRecord& device) {
  return full_name({.name = device.name,
                    .platform = device.platform,
                    .driver = device.driver,
                    .type = device.type == "cpu" ? DeviceType::cpu : DeviceType::other,
                    .compute_units = device.compute_units,
                    .board_name = device.board_name,
                    .usable_cores = device.usable_cores});
}

std::string parameter_list(const KernelRecord& kernel) {
  return assignments(kernel.parameters);
}

std::string user_changes(const Result& result) {
  return join({titled("edited kernels from", distinct_names({result.kernel.source_folder}).front()),
               titled("build options", result.kernel.build_options),
               assignments(result.device.environment)});
}

std::vector<std::string> sustained_lines(const Result& result) {
  std::vector<std::string> lines;
  const std::optional<SustainedRecord>& load = result.sustained;
  if (load) {
    lines.push_back(join({fmt::format("sustained: {} solves in {}", format_count(load->solves),
                                      format_seconds(load->seconds)),
                          rate(load->pairs_per_second, "pairs/s"),
                          load->busy_share ? "busy " + format_share(load->busy_share) : ""}));
  }
  if (load && load->last_over_first()) {
    const std::string trend = fmt::format("solves per second: {} at first, {} at last ({})",
                                          format_figure(load->series.front().solves_per_second),
                                          format_figure(load->series.back().solves_per_second),
                                          format_share(load->last_over_first()));
    lines.push_back(join(
        {trend, titled("the device slowed down after", figure(load->slowed_after(), "s"))}, "; "));
  }
  if (const std::optional<EnergyRecord>& energy = result.energy) {
    lines.push_back(join(
        {energy->watts ? "energy by " + energy->sensor + ": " + figure(energy->watts, "W")
                       : "no energy figure: " + energy->reason,
         figure(energy->joules_per_solve, "J per solve"), rate(energy->pairs_per_joule, "pairs/J"),
         titled("the sensor covers", energy->covers)}));
    lines.push_back(join({titled("clock", figure(energy->clock_mhz, "MHz")),
                          titled("memory clock", figure(energy->memory_clock_mhz, "MHz")),
                          titled("up to", figure(energy->peak_celsius, "°C")),
                          titled("throttled by", join(energy->throttle_reasons, " and "))}));
  }
  std::erase(lines, "");
  return lines;
}

std::string fault(const Result& result) {
  if (!result.error.empty()) return "failed: " + result.error.substr(0, result.error.find('\n'));
  if (result.verified) return "not timed";
  const VerificationRecord& check = result.verification;
  if (check.first_wrong) return wrong_solves(check, *check.first_wrong);
  if (check.points_checked == 0) return "not verified";
  if (check.points_wrong == 0) {
    return fmt::format("wrong: relative L2 error {:.2g}", check.relative_l2_error);
  }
  return fmt::format("wrong at {} of {} points checked", format_count(check.points_wrong),
                     format_count(check.points_checked));
}

}  // namespace cutcp::bench
