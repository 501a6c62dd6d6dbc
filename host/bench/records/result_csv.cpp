#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "cutcp/bench/result.hpp"

namespace cutcp::bench {
namespace {

// A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe stops it.
std::string text(const std::string& value) {
  const std::string line = printable(value);
  const std::size_t start = line.find_first_not_of(' ');
  const bool formula = start != std::string::npos && line.find_first_of("=+-@") == start;
  std::string cell = formula ? "\"'" : "\"";
  for (const char c : line) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{}", *value) : "";
}

// 0 stands for a figure that does not apply.
std::string given(double value) {
  return value == 0 ? "" : number(value);
}

using Cell = std::pair<const char*, std::string>;  // the column's title, and the value

std::vector<Cell> cells(const Report& report, const Result& result) {
  const auto score = [&](double value) { return result.has_score() ? number(value) : ""; };
  const std::optional<LimitRecord>& limit = result.limit;
  const SustainedRecord sustained = result.sustained.value_or(SustainedRecord());
  const EnergyRecord energy = result.energy.value_or(EnergyRecord());
  // New columns go at the end, since scripts may count them.
  return {
      {"label", text(report.label)},
      {"date", text(report.date)},
      {"version", text(report.version)},
      {"workload", text(result.workload.name)},
      {"workload_hash", text(result.workload.hash)},
      {"atoms", fmt::to_string(result.workload.atoms)},
      {"nx", fmt::to_string(result.workload.counts[0])},
      {"ny", fmt::to_string(result.workload.counts[1])},
      {"nz", fmt::to_string(result.workload.counts[2])},
      {"pairs", fmt::to_string(result.workload.pairs)},
      {"cutoff", number(result.settings.cutoff)},
      {"spacing", number(result.settings.spacing)},
      {"exclusion", number(result.settings.exclusion)},
      {"precision", text(result.settings.precision)},
      {"device", text(result.device.name)},
      {"device_type", text(result.device.type)},
      {"device_index", fmt::to_string(result.device.index)},
      {"platform", text(result.device.platform)},
      {"driver", text(result.device.driver)},
      {"rank", result.rank ? fmt::to_string(*result.rank) : ""},
      {"host_name", text(result.host_name)},
      {"kernel", text(result.kernel.name)},
      {"vendor_instructions", fmt::to_string(result.kernel.vendor_instructions)},
      {"tuned", fmt::to_string(result.kernel.tuned)},
      {"parameters", text(parameter_list(result.kernel))},
      {"source_hash", text(result.kernel.source_hash)},
      {"source_folder", text(result.kernel.source_folder)},
      {"build_options", text(result.kernel.build_options)},
      {"verified", fmt::to_string(result.verified)},
      {"points_checked", fmt::to_string(result.verification.points_checked)},
      {"samples", fmt::to_string(result.kernel_samples.size())},
      {"kernel_seconds", score(median(result.kernel_samples))},
      {"kernel_spread", score(spread(result.kernel_samples))},
      {"solve_seconds", score(median(result.solve_samples))},
      {"solve_spread", score(spread(result.solve_samples))},
      {"pairs_per_second", number(result.pairs_per_second())},
      {"share_of_limit", number(result.share_of_limit())},
      {"rsqrt_per_second", limit ? number(limit->rsqrt_per_second) : ""},
      {"fma_per_second", limit ? number(limit->fma_per_second) : ""},
      {"binning_seconds", score(result.phases.binning)},
      {"upload_seconds", score(result.phases.upload)},
      {"download_seconds", score(result.phases.download)},
      {"compile_seconds", number(result.compile_seconds)},
      {"warmup_seconds", number(result.warmup_seconds)},
      {"clock", text(result.clock)},
      {"noisy", fmt::to_string(result.noisy)},
      {"error", text(result.error)},
      {"notes", text(join(result.notes, "; "))},
      {"potential", text(result.settings.potential)},
      {"tolerance", given(result.settings.tolerance)},
      {"debye_length", given(result.settings.debye_length)},
      {"periodic", fmt::to_string(result.settings.periodic)},
      {"board_name", text(result.device.board_name)},
      {"pci_address", text(result.device.pci_address)},
      {"uuid", text(result.device.uuid)},
      {"mixed_per_second", limit ? given(limit->mixed_per_second) : ""},
      {"seed", fmt::to_string(result.verification.seed)},
      {"solves_checked", fmt::to_string(result.verification.solves_checked)},
      {"solves_wrong", fmt::to_string(result.verification.solves_wrong)},
      {"sustained_seconds", given(sustained.seconds)},
      {"sustained_pairs_per_second", number(sustained.pairs_per_second)},
      {"busy_share", number(sustained.busy_share)},
      {"last_over_first", number(sustained.last_over_first())},
      {"slowed_after", number(sustained.slowed_after())},
      {"watts", number(energy.watts)},
      {"joules_per_solve", number(energy.joules_per_solve)},
      {"pairs_per_joule", number(energy.pairs_per_joule)},
      {"sustained_clock_mhz", number(energy.clock_mhz)},
      {"peak_celsius", number(energy.peak_celsius)},
      {"throttle_reasons", text(join(energy.throttle_reasons, "; "))},
      {"slow", text(assignments(result.slow, "{}={:.3g}"))},
      {"full_name", text(device_name(result.device))},
      {"environment", text(assignments(result.device.environment))},
      {"cold_compile", fmt::to_string(result.cold_compile)},
      {"energy_covers", text(energy.covers)},
      {"task", text(result.settings.task)},
      {"suite_test", text(result.suite_test)},
      {"share_timed", number(result.share_timed)},
      {"usable_cores", given(result.device.usable_cores)},
      {"smoke", fmt::to_string(result.smoke)},
  };
}

}  // namespace

std::string to_csv(const Report& report) {
  std::string csv;
  for (const Cell& cell : cells({}, {})) csv.append(cell.first) += ',';
  csv.back() = '\n';
  for (const Result& result : report.results) {
    for (const Cell& cell : cells(report, result)) csv.append(cell.second) += ',';
    csv.back() = '\n';
  }
  return csv;
}

}  // namespace cutcp::bench
