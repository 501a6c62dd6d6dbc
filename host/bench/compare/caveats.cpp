#include "bench/compare/caveats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison_wording.hpp"
#include "bench/records/wording.hpp"

namespace cutcp::bench {
namespace {

using Notes = std::vector<std::string>;

void add(Notes& notes, const std::string& note) {
  if (std::find(notes.begin(), notes.end(), note) == notes.end()) notes.push_back(note);
}

void note_renamed_devices(Notes& notes, const std::vector<Contender>& contenders) {
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const std::optional<std::size_t> counterpart = contenders[i].counterpart;
    if (counterpart && contenders[*counterpart].name != contenders[i].name) {
      add(notes, fmt::format("{} is taken to be {}, renamed by another driver.", tag(i),
                             tag(*counterpart)));
    }
  }
}

// Sides with no device in common are a comparison of devices, and miss nothing.
void note_absent_devices(Notes& notes, const Comparison& comparison, std::size_t side) {
  std::set<std::size_t> shared;
  for (const Contender& contender : comparison.contenders) {
    if (contender.side == side && contender.counterpart) shared.insert(*contender.counterpart);
  }
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    if (shared.empty() || comparison.contenders[i].side != 0 || shared.contains(i)) continue;
    add(notes,
        fmt::format("{} lacks the baseline's device {}.", comparison.sides[side].name, tag(i)));
  }
}

bool is_repeat(const Result& a, const Result& b) {
  return a.device.driver == b.device.driver && a.kernel.source_hash == b.kernel.source_hash &&
         a.kernel.build_options == b.kernel.build_options &&
         a.kernel.parameters == b.kernel.parameters;
}

void note_runs(Notes& notes, const Measurement& measurement, const WorkloadRecord& workload) {
  const std::string who = tag(measurement.contender);
  for (const Result& run : measurement.runs) {
    const std::string changes = user_changes(run.kernel);
    if (!changes.empty()) add(notes, fmt::format("{} ran with {}.", who, changes));
    if (run.clock == "host" && run.kernel.name != "reference") {
      add(notes, fmt::format("{} was timed by the host's clock, launch overhead included.", who));
    }
    if (run.noisy) add(notes, fmt::format("{} had a noisy run on {}.", who, workload.name));
    if (!is_repeat(run, measurement.runs.front())) {
      add(notes, fmt::format("The runs of {} are pooled as repeats, but differ in driver, kernel "
                             "source, build options or parameters.",
                             who));
    }
  }
}

void note_kernels(Notes& notes, const Ranking& ranking) {
  for (const Standing& standing : ranking.standings) {
    for (const Standing& other : ranking.standings) {
      if (!standing.relation || standing.relation->contender != other.measurement.contender)
        continue;
      const KernelRecord& a = other.measurement.kernel();
      const KernelRecord& b = standing.measurement.kernel();
      const std::string both =
          tag(other.measurement.contender) + " and " + tag(standing.measurement.contender);
      if (a.name == b.name && a.source_hash != b.source_hash) {
        add(notes, fmt::format("{} ran different sources of {}.", both, a.name));
      }
      if (a.tuned != b.tuned) add(notes, fmt::format("Only one of {} was tuned.", both));
    }
  }
}

}  // namespace

std::vector<std::string> caveats(const Comparison& comparison) {
  Notes notes;
  for (const Side& side : comparison.sides) {
    const auto is_empty = [](const Report& report) { return report.results.empty(); };
    if (std::all_of(side.runs.begin(), side.runs.end(), is_empty)) {
      add(notes, side.name + " holds no results.");
    }
  }
  note_renamed_devices(notes, comparison.contenders);
  for (std::size_t side = 1; side < comparison.sides.size(); ++side) {
    note_absent_devices(notes, comparison, side);
  }
  for (const Problem& problem : comparison.problems) {
    for (const Measurement& measurement : problem.measurements) {
      note_runs(notes, measurement, problem.workload);
    }
    for (const Ranking& ranking : problem.rankings) note_kernels(notes, ranking);
  }
  return notes;
}

}  // namespace cutcp::bench
