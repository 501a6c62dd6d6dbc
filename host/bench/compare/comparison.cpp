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
std::string differences(const Work& a, const Work& b) {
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
  return join(found);
}

// Each section is told from the first of its name, or else of its atoms, or else from the first.
void tell_sections_apart(std::vector<Section>& sections) {
  const auto work = [](const Section& section) { return work_of(section.measurements[0].runs[0]); };
  std::map<std::string, const Section*> by_name, by_atoms;
  for (Section& section : sections) {
    const Section* namesake = by_name.emplace(section.workload.name, &section).first->second;
    const Section* other = by_atoms.emplace(section.workload.hash, &section).first->second;
    if (namesake != &section) other = namesake;
    if (other == &section) other = &sections.front();
    section.title = section.workload.name;
    if (other == &section) continue;
    const std::string found = differences(work(section), work(*other));
    section.why_apart =
        fmt::format("Not ranked against {} above: it differs in {}.", other->workload.name, found);
    if (namesake != &section) section.title += " with another " + found;
  }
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

// Empty if the run did not record that part.
std::vector<double> samples_of(const Result& run, Part part) {
  if (part == Part::kernel) return run.kernel_samples;
  if (part == Part::solve) return run.solve_samples;
  const double seconds =
      part == Part::compile ? run.compile_seconds : run.phases.upload + run.phases.download;
  return seconds >= 1e-12 && seconds <= 1e12 ? std::vector{seconds} : std::vector<double>();
}

// The pairs of a full-range potential are not summed one by one, so only its time says anything.
Score score_of(const Measurement& measurement) {
  const Result& run = measurement.runs.front();
  if (run.settings.potential != "short" || run.workload.pairs == 0) {
    return {1 / measurement.seconds(Part::solve), Score::Unit::solves};
  }
  return {static_cast<double>(run.workload.pairs) / measurement.seconds(Part::kernel)};
}

template <class FigureOf>
std::optional<double> median_of(const std::vector<Result>& runs, FigureOf figure_of) {
  std::vector<double> figures;
  for (const Result& run : runs) {
    if (const std::optional<double> figure = figure_of(run)) figures.push_back(*figure);
  }
  return figures.empty() ? std::nullopt : std::optional(median(figures));
}

Measurement measurement_of(const Entries& entries) {
  Measurement measurement{.device = entries.front().device,
                          .kernel = variant_name(entries.front().result->kernel)};
  for (const Entries& of_report : group_by(entries, &Entry::report)) {
    const Result& run = measurement.runs.emplace_back(pooled(of_report));
    if (!run.has_score()) measurement.fault = fault(run);
  }
  if (!measurement.has_score()) return measurement;
  const std::vector<Result>& runs = measurement.runs;
  for (const Part part : {Part::kernel, Part::solve, Part::transfer, Part::compile}) {
    std::vector<std::vector<double>> samples(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) samples[i] = samples_of(runs[i], part);
    std::erase(samples, std::vector<double>());
    if (!samples.empty()) measurement.times[part] = estimate_time(samples);
  }
  measurement.score = score_of(measurement);
  if (measurement.score.unit != Score::Unit::pairs) return measurement;
  measurement.share_of_limit = median_of(runs, std::mem_fn(&Result::share_of_limit));
  measurement.sustained_pairs_per_second = median_of(runs, [](const Result& run) {
    return run.sustained ? run.sustained->pairs_per_second : std::nullopt;
  });
  measurement.pairs_per_joule = median_of(runs, [](const Result& run) {
    return run.energy ? run.energy->pairs_per_joule : std::nullopt;
  });
  return measurement;
}

// The measurement that stands for each device in one class of kernel.
using Members = std::map<std::size_t, std::size_t>;

// A measurement without a score has a rate of 0.
double rate_of(const Section& section, std::size_t measurement) {
  return section.measurements[measurement].score.per_second;
}

void keep_faster(Members& members, const Section& section, std::size_t candidate) {
  std::size_t& kept =
      members.emplace(section.measurements[candidate].device, candidate).first->second;
  if (rate_of(section, candidate) > rate_of(section, kept)) kept = candidate;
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
    for (const auto& [part, before] : all[*row.against].times) {
      const auto after = all[member].times.find(part);
      if (after != all[member].times.end()) row.ratios[part] = time_ratio(after->second, before);
    }
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [&](const Row& row) { return rate_of(section, row.measurement); });
  return rows;
}

// A device stands by its measurement in the first class where it has a score.
std::vector<Standing> ranking_of(const Section& section, const Members& portable) {
  std::vector<Standing> ranking;
  std::set<std::size_t> ranked;
  for (const KernelClass& kernels : section.classes) {
    for (const Row& row : kernels.rows) {
      const Measurement& best = section.measurements[row.measurement];
      if (!best.has_score() || !ranked.insert(best.device).second) continue;
      Standing& standing = ranking.emplace_back(Standing{row.measurement});
      const auto found = portable.find(best.device);
      if (found == portable.end() || !section.measurements[found->second].has_score()) continue;
      standing.portable = found->second;
    }
  }
  std::ranges::stable_sort(ranking, std::greater(), [&](const Standing& standing) {
    return rate_of(section, standing.best);
  });
  return ranking;
}

// Each measurement appears in at least one class, and no class is empty.
void rank(Section& section, const std::vector<ComparedDevice>& devices) {
  Members best, portable;
  std::map<std::string, Members> by_kernel;
  for (std::size_t i = 0; i < section.measurements.size(); ++i) {
    const KernelRecord& kernel = section.measurements[i].runs.front().kernel;
    keep_faster(by_kernel[section.measurements[i].kernel], section, i);
    if (is_optimized(kernel)) keep_faster(best, section, i);
    if (is_optimized(kernel) && !kernel.vendor_instructions) keep_faster(portable, section, i);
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
  section.ranking = ranking_of(section, portable);
}

// Of those that rank the most devices, the largest.
std::optional<std::size_t> leaderboard_of(const std::vector<Section>& sections) {
  const auto best = std::ranges::max_element(sections, {}, [](const Section& section) {
    return std::pair(section.ranking.size(), section.workload.pairs);
  });
  if (best == sections.end() || best->ranking.empty()) return std::nullopt;
  return best - sections.begin();
}

CompareOptions checked(CompareOptions options) {
  require_range("`fail_slower`", options.fail_slower.value_or(0), 0, 1e6);
  require_range("`fail_slower_compile`", options.fail_slower_compile.value_or(0), 0, 1e6);
  if (options.strict && !options.has_gate()) throw InputError("`strict` needs `fail_slower`");
  options.nodes = options.nodes || options.fail_slow_device;
  if (options.history && (options.has_gate() || options.nodes)) {
    throw InputError("`history` has no baseline and no nodes, so it cannot gate or screen");
  }
  return options;
}

// Returns the entries of each measurement of each section.
std::vector<std::vector<Entries>> make_sections(Comparison& comparison,
                                                const Callbacks& callbacks) {
  const auto work = [](const Entry& entry) { return work_of(*entry.result); };
  const auto device_and_kernel = [](const Entry& entry) {
    return std::pair(entry.device, variant_name(entry.result->kernel));
  };
  std::vector<std::vector<Entries>> sources;
  for (const Entries& entries : group_by(find_devices(comparison), work)) {
    const Result& first = *entries.front().result;
    advance(callbacks, {"comparing " + first.workload.name});
    Section& section = comparison.sections.emplace_back(
        Section{.workload = first.workload, .settings = first.settings});
    for (const Entries& repeats : sources.emplace_back(group_by(entries, device_and_kernel))) {
      section.measurements.push_back(measurement_of(repeats));
    }
  }
  tell_sections_apart(comparison.sections);
  return sources;
}

void record_slow_devices(const Comparison& comparison,
                         const std::vector<std::vector<Entries>>& sources) {
  for (const std::vector<Entries>& section : sources) {
    for (const Entries& entries : section) {
      for (const Entry& entry : entries) entry.result->slow.clear();
    }
  }
  for (const auto& [section, index, healthy_seconds] : comparison.screening.slow) {
    const Measurement& measurement = comparison.sections[section].measurements[index];
    for (const Entry& entry : sources[section][index]) {
      for (const auto& [part, seconds] : healthy_seconds) {
        entry.result->slow[name_of(part)] = measurement.seconds(part) / seconds;
      }
    }
  }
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
            {"precision", settings.precision},
            {"potential", settings.potential},
            {"tolerance", fmt::format("{}", settings.tolerance)},
            {"Debye length", length(settings.debye_length)},
            {"periodic", settings.periodic ? "yes" : "no"}}}};
}

std::string tag(std::size_t device) {
  return fmt::format("[{}]", device + 1);
}

std::string percent_change(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

const char* name_of(Part part) {
  return std::array{"kernel", "solve", "transfer", "compile"}.at(static_cast<std::size_t>(part));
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

Side read_side(const std::string& name) {
  Side side{name};
  for (const std::filesystem::path& file : result_files(name)) {
    side.runs.push_back(read_report(file));
    // A folder's files go by their own names, so that two folders can have the same nodes.
    const bool in_folder = file.parent_path() / "" == std::filesystem::path(name) / "";
    side.run_names.push_back((in_folder ? file.filename() : file).string());
  }
  return side;
}

Comparison compare(const CompareJob& job, const Callbacks& callbacks) {
  Comparison comparison{.options = checked(job.options), .sides = job.sides};
  const CompareOptions& options = comparison.options;
  for (Side& side : comparison.sides) {
    for (std::size_t i = side.run_names.size(); i < side.runs.size(); ++i) {
      side.run_names.push_back(fmt::format("run {} of {}", i + 1, side.name));
    }
  }
  if (options.history) comparison.sides = sides_by_date(comparison.sides);
  const std::vector<std::vector<Entries>> sources = make_sections(comparison, callbacks);
  if (options.history) {
    comparison.history = trace_history(comparison);
    return comparison;
  }

  for (Section& section : comparison.sections) rank(section, comparison.devices);
  comparison.leaderboard = leaderboard_of(comparison.sections);
  comparison.notes = notes_on(comparison);
  comparison.screening = screen(comparison);
  record_slow_devices(comparison, sources);
  if (options.has_gate()) comparison.verdicts = run_gate(comparison);
  comparison.failed = options.fail_slow_device && !comparison.screening.slow.empty();
  for (const Verdict& verdict : comparison.verdicts) comparison.failed |= fails(verdict, options);
  return comparison;
}

void require_evidence(const Comparison& comparison) {
  if (comparison.failed) return;
  const auto untested = [](const Verdict& verdict) {
    return verdict.outcome == Outcome::not_tested;
  };
  if (comparison.options.has_gate() && std::ranges::all_of(comparison.verdicts, untested)) {
    throw InputError(
        "the gate found nothing to test: no two sides share a device, a workload and a kernel "
        "(`same_device` pairs devices whatever their names)");
  }
  if (comparison.options.fail_slow_device && comparison.screening.screened.empty()) {
    throw InputError(
        "`fail_slow_device` found nothing to screen: no two devices of one model ran the same "
        "workload and kernel");
  }
}

}  // namespace cutcp::bench
