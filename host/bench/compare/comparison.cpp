// From result files to sections: which results are repeats, and which are ranked together.
#include "bench/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

using Entries = std::vector<Entry>;

// Such as "cutoff (10 Å against 12 Å)".
std::vector<std::string> differences(const Work& a, const Work& b) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "not recorded" : value;
  };
  std::vector<std::string> found;
  for (const std::size_t part : {0, 1}) {
    for (std::size_t i = 0; i < a[part].size(); ++i) {
      const auto& [name, value] = a[part][i];
      const std::string& other = b[part][i].second;
      if (value == other || (name == "settings" && !value.empty() && !other.empty())) continue;
      found.push_back(fmt::format("{} ({} against {})", name, shown(value), shown(other)));
      // The rest follows: other atoms bring another hash and lattice with them.
      if ((part == 0 && name != "workload") || name == "settings") break;
    }
  }
  return found;
}

std::string why_apart(const Result& result, const std::vector<Section>& earlier) {
  std::string reason;
  std::size_t fewest = 0;
  for (const Section& section : earlier) {
    const auto found = differences(work_of(result), work_of(section.measurements[0].runs[0]));
    // Another input is a greater difference than any number of settings.
    const std::size_t distance =
        found.size() + (section.workload.hash == result.workload.hash ? 0 : 100);
    if (!reason.empty() && distance >= fewest) continue;
    fewest = distance;
    reason = fmt::format("Not ranked against {} above: it differs in {}.", section.workload.name,
                         join(found));
  }
  return reason;
}

// A report may hold the same thing twice. That is still one process, and so one run.
Result pooled(const Entries& entries) {
  Result run = *entries.front().result;
  for (const Entry& entry : std::span(entries).subspan(1)) {
    if (!entry.result->has_score()) return *entry.result;
    std::ranges::copy(entry.result->kernel_samples, std::back_inserter(run.kernel_samples));
    std::ranges::copy(entry.result->solve_samples, std::back_inserter(run.solve_samples));
  }
  return run;
}

Measurement measurement_of(const Entries& entries) {
  const Result& first = *entries.front().result;
  Measurement measurement{.device = entries.front().device, .kernel = variant_name(first.kernel)};
  std::vector<std::vector<double>> kernel_samples, solve_samples;
  std::vector<double> shares;
  for (const Entries& of_report : group_by(entries, &Entry::report)) {
    const Result& run = measurement.runs.emplace_back(pooled(of_report));
    if (!run.has_score()) measurement.fault = fault(run);
    kernel_samples.push_back(run.kernel_samples);
    solve_samples.push_back(run.solve_samples);
    if (const std::optional<double> share = run.share_of_limit()) shares.push_back(*share);
  }
  if (!measurement.has_score()) return measurement;
  measurement.kernel_time = estimate_time(kernel_samples);
  measurement.solve_time = estimate_time(solve_samples);
  measurement.pairs_per_second =
      static_cast<double>(first.workload.pairs) / measurement.kernel_time.seconds;
  if (!shares.empty()) measurement.share_of_limit = median(shares);
  return measurement;
}

// The measurement that stands for each device in one class of kernel.
using Members = std::map<std::size_t, std::size_t>;

void keep_faster(Members& members, const Section& section, std::size_t candidate) {
  const Measurement& a = section.measurements[candidate];
  std::size_t& kept = members.emplace(a.device, candidate).first->second;
  const Measurement& b = section.measurements[kept];
  if (a.has_score() && (!b.has_score() || a.kernel_time.seconds < b.kernel_time.seconds)) {
    kept = candidate;
  }
}

// Ratios are against the same device on the baseline side, or else the first with a score.
std::vector<Row> rows_of(const Members& members, const Section& section,
                         const std::vector<ComparedDevice>& devices) {
  const std::vector<Measurement>& all = section.measurements;
  std::vector<Row> rows;
  std::optional<std::size_t> first;
  for (const auto& [device, member] : members) {
    Row& row = rows.emplace_back(Row{member});
    if (!all[member].has_score()) continue;
    const auto same = members.find(devices[device].baseline.value_or(devices.size()));
    row.against = same != members.end() && all[same->second].has_score() ? same->second : first;
    if (!first) first = member;
    if (!row.against) continue;
    row.kernel_time = time_ratio(all[member].kernel_time, all[*row.against].kernel_time);
    row.solve_time = time_ratio(all[member].solve_time, all[*row.against].solve_time);
  }
  return rows;
}

// Each measurement appears in at least one class, and no class is empty.
std::vector<KernelClass> classes_of(const Section& section,
                                    const std::vector<ComparedDevice>& devices) {
  Members best, portable;
  std::map<std::string, Members> by_kernel;
  for (std::size_t i = 0; i < section.measurements.size(); ++i) {
    const KernelRecord& kernel = section.measurements[i].runs.front().kernel;
    keep_faster(by_kernel[section.measurements[i].kernel], section, i);
    if (is_optimized(kernel)) keep_faster(best, section, i);
    if (is_optimized(kernel) && !kernel.vendor_instructions) keep_faster(portable, section, i);
  }

  std::vector<KernelClass> classes;
  std::set<std::size_t> shown;
  const auto add = [&](const std::string& title, const Members& members) {
    if (!members.empty()) classes.push_back({title, rows_of(members, section, devices)});
    for (const auto& member : members) shown.insert(member.second);
  };
  add(best == portable ? "best and portable" : "best", best);
  if (best != portable) add("portable", portable);
  for (const char* kernel : {"classic", "reference"}) add(kernel, by_kernel[kernel]);
  // What is left lost to another kernel on its own device. It is shown under its own name.
  for (std::size_t i = 0; i < section.measurements.size(); ++i) {
    const std::string& kernel = section.measurements[i].kernel;
    if (!shown.contains(i)) add(kernel, by_kernel[kernel]);
  }
  return classes;
}

}  // namespace

Work work_of(const Result& result) {
  const WorkloadRecord& input = result.workload;
  const SettingsRecord& settings = result.settings;
  const auto length = [](double angstroms) { return fmt::format("{} Å", angstroms); };
  return {{{{"atoms", format_count(input.atoms)},
            {"input hash", input.hash},
            {"lattice", lattice_size(input)},
            {"origin", fmt::format("{}", fmt::join(input.origin, ","))},
            {"workload", input.hash.empty() ? input.name : ""},
            {"pairs", input.hash.empty() ? format_count(input.pairs) : ""}},
           {{"settings", settings_list(settings)},
            {"cutoff", length(settings.cutoff)},
            {"spacing", length(settings.spacing)},
            {"exclusion", length(settings.exclusion)},
            {"precision", settings.precision}}}};
}

std::string tag(std::size_t device) {
  return fmt::format("[{}]", device + 1);
}

std::string percent_change(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::vector<std::filesystem::path> result_files(const std::string& side) {
  std::error_code error;
  if (!std::filesystem::exists(side, error)) {
    const std::vector<std::string> names = split_list(side);
    return {names.begin(), names.end()};
  }
  if (!std::filesystem::is_directory(side, error)) return {side};
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(side, error)) {
    if (lower_case(entry.path().extension().string()) == ".json") files.insert(entry.path());
  }
  if (!files.empty()) return {files.begin(), files.end()};
  throw InputError(fmt::format("the folder '{}' has no .json file that can be read", side));
}

Comparison compare(const CompareJob& job, const Callbacks& callbacks) {
  require_range("`fail_slower`", job.fail_slower.value_or(0), 0, 1e6);
  const auto work = [](const Entry& entry) { return work_of(*entry.result); };
  const auto device_and_kernel = [](const Entry& entry) {
    return std::pair(entry.device, variant_name(entry.result->kernel));
  };
  Comparison comparison{.sides = job.sides};
  for (const Entries& entries : group_by(find_devices(comparison), work)) {
    const Result& first = *entries.front().result;
    advance(callbacks, {"comparing " + first.workload.name});
    Section section{first.workload, first.settings, why_apart(first, comparison.sections)};
    for (const Entries& repeats : group_by(entries, device_and_kernel)) {
      section.measurements.push_back(measurement_of(repeats));
    }
    section.classes = classes_of(section, comparison.devices);
    comparison.sections.push_back(std::move(section));
  }
  comparison.notes = notes_on(comparison);
  if (job.fail_slower) comparison.gate = run_gate(comparison, *job.fail_slower);
  return comparison;
}

}  // namespace cutcp::bench
