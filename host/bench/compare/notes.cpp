// What a reader must know before trusting a comparison's ratios.
#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {
namespace {

// Notes with the same text become one, which lists their subjects.
struct Note {
  std::string text, subject;
};
using Notes = std::vector<Note>;

void note_sides(Notes& notes, const Comparison& comparison) {
  for (const Side& side : comparison.sides) {
    if (std::ranges::all_of(side.runs, [](const Report& run) { return run.results.empty(); })) {
      notes.push_back({"No results", side.name});
    }
    for (const Report& run : side.runs) {
      for (const std::string& sentence : shared_devices(run)) {
        notes.push_back({"In " + side.name, sentence});
      }
    }
  }
}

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
        {"Taken for one device, though names or hosts differ", tag(*baseline) + " and " + tag(i)});
  }
  for (const auto& [side, shared] : shared_by_side) {
    for (std::size_t i = 0; devices[i].side == 0; ++i) {
      if (shared.contains(i)) continue;
      notes.push_back({"In the baseline, but not in " + comparison.sides[side].name, tag(i)});
    }
  }
}

bool is_repeat(const Result& a, const Result& b) {
  return a.device.driver == b.device.driver && a.kernel.source_hash == b.kernel.source_hash &&
         user_changes(a) == user_changes(b) && a.kernel.parameters == b.kernel.parameters &&
         a.host_name == b.host_name;
}

void note_runs(Notes& notes, const Measurement& measurement, const Section& section) {
  constexpr double wide_scatter = 0.05;
  const auto note = [&](const std::string& text) {
    notes.push_back({text, tag(measurement.device)});
  };
  if (!measurement.is_ranked()) {
    note(fmt::format("No rank on {} ({})", section.title, measurement.why_unranked));
  }
  for (const Result& run : measurement.runs) {
    const std::string changes = user_changes(run);
    if (!changes.empty()) note("Run with " + changes);
    if (run.clock == "host" && run.kernel.name != "reference" && run.settings.task == "map") {
      note("Timed by the host's clock, launch overhead included");
    }
    if (run.noisy) note("A noisy run on " + section.title);
    if (is_repeat(run, measurement.runs.front())) continue;
    note(
        "Combined as repeats, but they differ in host, driver, kernel source, options or "
        "parameters");
  }
  if (measurement.has_score() && measurement.runs.size() > 1 &&
      measurement.times.at(Part::kernel).seen_deviation > wide_scatter) {
    note(
        "Combined as repeats, but their times differ a lot (if each file is another machine, give "
        "--nodes)");
  }
}

void note_kernels(Notes& notes, const Measurement& first, const Measurement& second) {
  const KernelRecord &a = first.runs.front().kernel, &b = second.runs.front().kernel;
  const std::string both = tag(first.device) + " and " + tag(second.device);
  if (a.name == b.name && a.source_hash != b.source_hash) {
    notes.push_back({"Different sources of " + a.name, both});
  }
  if (a.tuned != b.tuned) notes.push_back({"Only one was tuned", both});
}

}  // namespace

std::vector<std::string> notes_on(const Comparison& comparison) {
  Notes notes;
  note_sides(notes, comparison);
  note_devices(notes, comparison);
  for (const Section& section : comparison.sections) {
    const std::vector<Measurement>& all = section.measurements;
    for (const Measurement& measurement : all) note_runs(notes, measurement, section);
    for (const KernelClass& kernels : section.classes) {
      for (const Row& row : kernels.rows) {
        if (row.against) note_kernels(notes, all[*row.against], all[row.measurement]);
      }
    }
  }
  return collect(group_by(notes, &Note::text), [](const Notes& alike) {
    const auto subject = [](const Notes& equal) { return equal.front().subject; };
    return fmt::format("{}: {}.", alike[0].text,
                       join(collect(group_by(alike, &Note::subject), subject), "; "));
  });
}

}  // namespace cutcp::bench
