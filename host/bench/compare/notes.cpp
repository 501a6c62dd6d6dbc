// What a reader must know before trusting a comparison's ratios.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "bench/records/wording.hpp"

namespace cutcp::bench {
namespace {

using Notes = std::vector<std::string>;

void note_devices(Notes& notes, const Comparison& comparison) {
  const std::vector<ComparedDevice>& devices = comparison.devices;
  // Sides with no device in common are a comparison of devices, and miss nothing.
  std::map<std::size_t, std::set<std::size_t>> shared_by_side;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const std::optional<std::size_t> baseline = devices[i].baseline;
    if (!baseline) continue;
    shared_by_side[devices[i].side].insert(*baseline);
    if (devices[*baseline].name == devices[i].name) continue;
    notes.push_back(
        fmt::format("{} is taken to be {}, renamed by another driver.", tag(i), tag(*baseline)));
  }
  for (const auto& [side, shared] : shared_by_side) {
    for (std::size_t i = 0; devices[i].side == 0; ++i) {
      if (shared.contains(i)) continue;
      notes.push_back(comparison.sides[side].name + " lacks the baseline's device " + tag(i) + '.');
    }
  }
}

bool is_repeat(const Result& a, const Result& b) {
  return a.device.driver == b.device.driver && a.kernel.source_hash == b.kernel.source_hash &&
         a.kernel.build_options == b.kernel.build_options &&
         a.kernel.parameters == b.kernel.parameters;
}

void note_runs(Notes& notes, const Measurement& measurement, const WorkloadRecord& workload) {
  const std::string who = tag(measurement.device);
  for (const Result& run : measurement.runs) {
    const std::string changes = user_changes(run.kernel);
    if (!changes.empty()) notes.push_back(fmt::format("{} ran with {}.", who, changes));
    if (run.clock == "host" && run.kernel.name != "reference") {
      notes.push_back(who + " was timed by the host's clock, launch overhead included.");
    }
    if (run.noisy) notes.push_back(fmt::format("{} had a noisy run on {}.", who, workload.name));
    if (is_repeat(run, measurement.runs.front())) continue;
    notes.push_back("The runs of " + who +
                    " are pooled as repeats, but differ in driver, kernel source, build options "
                    "or parameters.");
  }
}

void note_kernels(Notes& notes, const Measurement& first, const Measurement& second) {
  const KernelRecord &a = first.runs.front().kernel, &b = second.runs.front().kernel;
  const std::string both = tag(first.device) + " and " + tag(second.device);
  if (a.name == b.name && a.source_hash != b.source_hash) {
    notes.push_back(fmt::format("{} ran different sources of {}.", both, a.name));
  }
  if (a.tuned != b.tuned) notes.push_back(fmt::format("Only one of {} was tuned.", both));
}

}  // namespace

std::vector<std::string> notes_on(const Comparison& comparison) {
  Notes notes;
  for (const Side& side : comparison.sides) {
    if (std::ranges::all_of(side.runs, [](const Report& run) { return run.results.empty(); })) {
      notes.push_back(side.name + " holds no results.");
    }
  }
  note_devices(notes, comparison);
  for (const Section& section : comparison.sections) {
    const std::vector<Measurement>& all = section.measurements;
    for (const Measurement& measurement : all) note_runs(notes, measurement, section.workload);
    for (const KernelClass& kernels : section.classes) {
      for (const Row& row : kernels.rows) {
        if (row.against) note_kernels(notes, all[*row.against], all[row.measurement]);
      }
    }
  }
  Notes distinct;
  for (const Notes& equal : group_by(notes, std::identity())) distinct.push_back(equal.front());
  return distinct;
}

}  // namespace cutcp::bench
