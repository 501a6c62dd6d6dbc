// The order of a section's measurements: within each class of kernel, by device, and by model.
#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {
namespace {

using Indices = std::vector<std::size_t>;
// The measurement that stands for each device in one class of kernel.
using Members = std::map<std::size_t, std::size_t>;

double rate_of(const Section& section, std::size_t index) {
  const Measurement& measurement = section.measurements[index];
  return measurement.is_ranked() ? measurement.score.per_second : 0;
}

const KernelRecord& kernel_of(const Section& section, std::size_t index) {
  return section.measurements[index].runs.front().kernel;
}

bool is_portable(const KernelRecord& kernel) {
  return is_optimized(kernel) && !kernel.vendor_instructions;
}

void keep_faster(Members& members, const Section& section, std::size_t candidate) {
  std::size_t& kept =
      members.emplace(section.measurements[candidate].device, candidate).first->second;
  if (rate_of(section, candidate) > rate_of(section, kept)) kept = candidate;
}

// Ratios are against the same device on the baseline side, or else the first that is ranked.
std::vector<Row> rows_of(const Members& members, const Section& section,
                         const std::vector<ComparedDevice>& devices) {
  const std::vector<Measurement>& all = section.measurements;
  std::vector<Row> rows;
  std::optional<std::size_t> first;
  for (const auto& [device, member] : members) {
    Row& row = rows.emplace_back(Row{member});
    if (!all[member].is_ranked()) continue;
    const auto same = members.find(devices[device].baseline.value_or(devices.size()));
    row.against = same != members.end() && all[same->second].is_ranked() ? same->second : first;
    if (!first) first = member;
    if (!row.against) continue;
    for (const auto& [part, before] : all[*row.against].times) {
      const auto after = all[member].times.find(part);
      if (after != all[member].times.end()) row.ratios[part] = time_ratio(after->second, before);
    }
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [&](const Row& row) { return rate_of(section, row.measurement); });
  return rows;
}

// Of these measurements, each device's fastest optimized kernel, or else its fastest. The slowest
// device comes first.
Indices fastest_of_each(const Section& section, const Indices& group) {
  const auto merit = [&](std::size_t i) {
    return std::pair(is_optimized(kernel_of(section, i)), rate_of(section, i));
  };
  const auto device = [&](std::size_t i) { return section.measurements[i].device; };
  Indices fastest = collect(group_by(group, device),
                            [&](const Indices& own) { return std::ranges::max(own, {}, merit); });
  std::ranges::stable_sort(fastest, {}, merit);
  return fastest;
}

// A place for each group of measurements with the same key. Its median device stands for it, so
// that a lucky one does not lift it.
std::vector<Standing> standings(const Section& section, const auto& key_of) {
  const auto rate = [&](std::size_t i) { return rate_of(section, i); };
  const auto middle = [](const Indices& sorted) { return sorted[(sorted.size() - 1) / 2]; };
  std::vector<Standing> ranking;
  for (Indices group : group_measurements(section, key_of)) {
    std::erase_if(group, [&](std::size_t i) { return !section.measurements[i].is_ranked(); });
    if (group.empty()) continue;
    const Indices alike = fastest_of_each(section, group);
    Standing& place = ranking.emplace_back(Standing{.best = middle(alike), .alike = alike});
    std::erase_if(group, [&](std::size_t i) { return !is_portable(kernel_of(section, i)); });
    if (!group.empty()) place.portable = middle(fastest_of_each(section, group));
  }
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](const Standing& s) { return rate(s.best); });
  return ranking;
}

}  // namespace

// Each measurement appears in at least one class, and no class is empty.
void rank(Section& section, const std::vector<ComparedDevice>& devices) {
  Members best, portable;
  std::map<std::string, Members> by_kernel;
  for (std::size_t i = 0; i < section.measurements.size(); ++i) {
    const KernelRecord& kernel = kernel_of(section, i);
    keep_faster(by_kernel[section.measurements[i].kernel], section, i);
    if (is_optimized(kernel)) keep_faster(best, section, i);
    if (is_portable(kernel)) keep_faster(portable, section, i);
  }

  std::set<std::size_t> shown;
  const auto add = [&](const std::string& title, const Members& members) {
    if (!members.empty()) section.classes.push_back({title, rows_of(members, section, devices)});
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
  section.ranking = standings(section, std::mem_fn(&Measurement::device));
  std::map<std::size_t, std::string> marks;  // by device
  for (const Standing& place : section.ranking) {
    marks[section.measurements[place.best].device] = marks_of(section.measurements[place.best]);
  }
  section.models = standings(section, [&](const Measurement& measurement) {
    const ComparedDevice& device = devices[measurement.device];
    return std::tuple(device.model, runtime_name(device.record), device.label,
                      changes_in(measurement), marks[measurement.device]);
  });
}

// The workload that was asked for; or the default one; or the largest that ranks the most devices.
std::optional<std::size_t> leaderboard_of(const Comparison& comparison) {
  const std::string& asked = comparison.options.workload;
  const auto is_asked = [&](const Section& section) {
    return section.title == asked || section.workload.name == asked;
  };
  const std::vector<Section>& sections = comparison.sections;
  const auto best = std::ranges::max_element(sections, {}, [&](const Section& section) {
    const Result& first = section.measurements[0].runs[0];
    return std::tuple(!section.ranking.empty(), is_asked(section),
                      section.title == asked && !first.suite_test.empty(), first.suite_test.empty(),
                      is_default_work(first), section.ranking.size(), section.workload.pairs);
  });
  const bool found = best != sections.end() && !best->ranking.empty();
  if (!asked.empty() && !(found && is_asked(*best))) {
    throw InputError(printable("no result has a rank on the `workload` " + asked));
  }
  return found ? std::optional<std::size_t>(best - sections.begin()) : std::nullopt;
}

}  // namespace cutcp::bench
