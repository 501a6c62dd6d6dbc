#include "bench/records/wording.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string titled(const char* title, const std::string& value) {
  return value.empty() ? "" : fmt::format("{} {}", title, value);
}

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

std::string throughput_line(const SustainedRecord& sustained) {
  return join(
      {fmt::format("sustained: {} solves in {}", format_count(sustained.solves),
                   format_seconds(sustained.seconds)),
       sustained.pairs_per_second ? "pairs " + format_rate(*sustained.pairs_per_second) : "",
       sustained.busy_share ? "busy " + format_share(sustained.busy_share) : ""});
}

std::string trend_line(const SustainedRecord& sustained) {
  if (!sustained.last_over_first()) return "";
  const std::optional<double> slowed = sustained.slowed_after();
  return join({fmt::format("solves a second: {} at first, {} at last ({})",
                           format_figure(sustained.series.front().solves_per_second),
                           format_figure(sustained.series.back().solves_per_second),
                           format_share(sustained.last_over_first())),
               slowed ? "the device slowed down after " + format_seconds(*slowed) : ""},
              "; ");
}

std::string energy_line(const EnergyRecord& energy) {
  if (!energy.watts) return "energy: no figure, as " + energy.reason;
  return join(
      {fmt::format("energy by {}: {}", energy.sensor, figure(energy.watts, "W")),
       figure(energy.joules_per_solve, "J a solve"),
       energy.pairs_per_joule ? figure(*energy.pairs_per_joule / 1e9, "G pairs a joule") : ""});
}

std::string state_line(const EnergyRecord& energy) {
  return join({titled("clock", figure(energy.clock_mhz, "MHz")),
               titled("memory clock", figure(energy.memory_clock_mhz, "MHz")),
               titled("up to", figure(energy.peak_celsius, "°C")),
               titled("throttled by", join(energy.throttle_reasons, " and "))});
}

}  // namespace

std::string lattice_size(const WorkloadRecord& workload) {
  return fmt::format("{}×{}×{}", workload.counts[0], workload.counts[1], workload.counts[2]);
}

std::string workload_size(const WorkloadRecord& workload) {
  return join({format_count(workload.atoms) + " atoms", lattice_size(workload) + " points",
               workload.pairs == 0 ? "" : format_count(workload.pairs) + " pairs"});
}

std::string settings_list(const SettingsRecord& settings) {
  if (settings == SettingsRecord{}) return "";
  return join(
      {settings.potential == "short"
           ? fmt::format("cutoff {} Å", settings.cutoff)
           : fmt::format("{} potential, tolerance {}", settings.potential, settings.tolerance),
       settings.debye_length > 0 ? fmt::format("Debye length {:.4g} Å", settings.debye_length) : "",
       settings.periodic ? "periodic" : "",
       fmt::format("spacing {} Å, exclusion {} Å, {} precision", settings.spacing,
                   settings.exclusion, settings.precision)});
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

std::vector<std::string> sustained_lines(const Result& result) {
  std::vector<std::string> lines;
  if (result.sustained) lines = {throughput_line(*result.sustained), trend_line(*result.sustained)};
  if (result.energy)
    lines.insert(lines.end(), {energy_line(*result.energy), state_line(*result.energy)});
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
