// From result files to sections: which results are repeats, and which are ranked together.
#include "bench/compare/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compute/sources.hpp"
#include "cutcp/internal/comparing.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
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
    const Result& first = section.measurements[0].runs[0];
    section.title = workload_title(first);
    if (!first.suite_test.empty()) continue;
    if (other == &section || section.workload.atoms == 0 || other->workload.atoms == 0) continue;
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

// A device that throttles is slowest at the end, so the load's last tenth counts. No time is
// shorter than the mean, so a stall in the middle counts too.
std::vector<double> sustained_samples(const Result& run) {
  if (!run.sustained) return {};
  const auto& [seconds, solves, pairs_per_second, busy_share, series] = *run.sustained;
  const double mean = pairs_per_second ? static_cast<double>(run.workload.pairs) / *pairs_per_second
                                       : seconds / static_cast<double>(solves);
  const std::size_t count = std::min(series.size(), std::max<std::size_t>(3, series.size() / 10));
  std::vector<double> samples;
  for (const SustainedInterval& interval : std::span(series).last(count)) {
    samples.push_back(std::max(mean, 1 / std::max(interval.solves_per_second, 1e-9)));
  }
  return samples.empty() ? std::vector{mean} : samples;
}

// Times are kept within bounds that leave every ratio finite. Empty if the run lacks that part.
std::vector<double> samples_of(const Result& run, Part part) {
  if (part == Part::kernel) return run.kernel_samples;
  if (part == Part::solve) return run.solve_samples;
  std::vector samples{part == Part::compile ? run.compile_seconds
                                            : run.phases.upload + run.phases.download};
  if (part == Part::sustained) samples = sustained_samples(run);
  std::erase_if(samples, [](double seconds) { return !(seconds >= 1e-12 && seconds <= 1e12); });
  return samples;
}

// The pairs of a full-range potential are not summed one by one, so only its time says anything.
Score score_of(const Measurement& measurement) {
  const Result& run = measurement.runs.front();
  if (run.settings.potential != "short" || run.workload.pairs == 0) {
    return {1 / measurement.seconds(Part::solve), Score::Unit::solves};
  }
  return {static_cast<double>(run.workload.pairs) / measurement.seconds(Part::kernel)};
}

// Why a verified result's own figures cannot all be true, if they cannot.
std::string self_contradiction(const Result& result) {
  constexpr double margin = 2;  // a probe can read low, and a kernel can do without square roots
  const double sustained = result.sustained ? result.sustained->pairs_per_second.value_or(0) : 0;
  const double rate = std::max(result.pairs_per_second().value_or(0), sustained);
  const double limit = result.limit ? result.limit->pairs_per_second() : 0;
  if (limit > 0 && rate > margin * limit) {
    return fmt::format("its rate is {} of the device's limit", format_share(rate / limit));
  }
  const bool too_brief = margin * median(result.solve_samples) < median(result.kernel_samples);
  return too_brief ? "its solve is shorter than the kernel that is part of it" : "";
}

// The number of pairs in a section's work: the known one, or the one that most files give. Absent
// if they are split evenly.
std::optional<std::int64_t> agreed_pairs(const Entries& entries) {
  if (is_default_work(*entries.front().result)) return default_work.workload.pairs;
  std::map<std::int64_t, std::set<const Report*>> files;
  for (const Entry& entry : entries) {
    if (!entry.result->has_score() || !self_contradiction(*entry.result).empty()) continue;
    files[entry.result->workload.pairs].insert(entry.report);
  }
  std::multimap<std::size_t, std::int64_t, std::greater<>> votes;
  for (const auto& [pairs, reports] : files) votes.emplace(reports.size(), pairs);
  if (votes.empty() || votes.count(votes.begin()->first) > 1) return std::nullopt;
  return votes.begin()->second;
}

void check_result(const Result& result, std::optional<std::int64_t> pairs,
                  Measurement& measurement) {
  const VerificationRecord& check = result.verification;
  if (!result.has_score()) {
    measurement.fault = fault(result);
  } else if (check.points_wrong != 0 || check.solves_wrong != 0 || check.first_wrong) {
    measurement.fault = "it is marked as verified, but its check found wrong points";
  } else if (result.smoke) {
    measurement.why_unranked = "it is a smoke test";
  } else if (const std::string own = self_contradiction(result); !own.empty()) {
    measurement.why_unranked = own;
  } else if (result.workload.pairs != pairs) {
    measurement.why_unranked = fmt::format(
        "it counts {} pairs, and other results for the same input and settings count {}",
        format_count(result.workload.pairs), pairs ? format_count(*pairs) : "another number");
  }
}

Measurement measurement_of(const Entries& entries, std::optional<std::int64_t> pairs) {
  Measurement measurement{.device = entries.front().device,
                          .kernel = variant_name(entries.front().result->kernel)};
  for (const Entry& entry : entries) check_result(*entry.result, pairs, measurement);
  const auto& runs = measurement.runs = collect(group_by(entries, &Entry::report), pooled);
  if (!measurement.has_score()) {
    measurement.why_unranked = measurement.fault;
    return measurement;
  }
  for (const Part part :
       {Part::kernel, Part::solve, Part::transfer, Part::compile, Part::sustained}) {
    auto samples = collect(runs, [&](const Result& run) { return samples_of(run, part); });
    std::erase(samples, std::vector<double>());
    if (!samples.empty()) measurement.times[part] = estimate_time(samples);
  }
  measurement.score = score_of(measurement);
  if (measurement.score.unit != Score::Unit::pairs) return measurement;
  measurement.share_of_limit = median_of(runs, &Result::share_of_limit);
  measurement.sustained_pairs_per_second = median_of(runs, [](const Result& run) {
    return run.sustained ? run.sustained->pairs_per_second : std::nullopt;
  });
  measurement.pairs_per_joule = median_of(runs, [](const Result& run) {
    return run.energy ? run.energy->pairs_per_joule : std::nullopt;
  });
  return measurement;
}

bool is_built_in(const KernelRecord& record) {
  static const auto hashes = collect(kernels(), [](Kernel kernel) {
    return std::pair(std::string(to_string(kernel)),
                     cutcp::source_hash(embedded_sources(), kernel));
  });
  return record.name == "reference" ||
         std::ranges::count(hashes, std::pair(record.name, record.source_hash)) > 0;
}

CompareOptions checked(CompareOptions options) {
  require_range("`fail_slower`", options.fail_slower.value_or(0), 0, 1e6);
  require_range("`fail_slower_compile`", options.fail_slower_compile.value_or(0), 0, 1e6);
  options.nodes = options.nodes || options.fail_slow_device;
  if (options.history && (options.has_gate() || options.nodes || !options.workload.empty())) {
    throw InputError(
        "`history` has no baseline, nodes or leaderboard, so it cannot gate, screen or rank");
  }
  return options;
}

Section section_of(const Entries& entries) {
  const Result& first = *entries.front().result;
  const std::optional<std::int64_t> pairs = agreed_pairs(entries);
  Section section{.workload = first.workload, .settings = first.settings};
  section.workload.pairs = pairs.value_or(first.workload.pairs);
  const auto device_and_kernel = [](const Entry& entry) {
    return std::pair(entry.device, variant_name(entry.result->kernel));
  };
  for (const Entries& repeats : group_by(entries, device_and_kernel)) {
    section.measurements.push_back(measurement_of(repeats, pairs));
  }
  return section;
}

void record_slow_devices(const Comparison& comparison, const Entries& entries) {
  for (const Entry& entry : entries) {
    Result& result = *entry.result;
    result.slow.clear();
    for (const auto& [section, index, healthy_seconds] : comparison.screening.slow) {
      const Measurement& slow = comparison.sections[section].measurements[index];
      if (slow.device != entry.device || slow.kernel != variant_name(result.kernel)) continue;
      if (work_of(slow.runs.front()) != work_of(result)) continue;
      for (const auto& [part, time] : healthy_seconds)
        result.slow[name_of(part)] = slow.seconds(part) / time;
    }
  }
}

Side read_files(const std::string& name, const auto& read) {
  Side side{.name = name, .is_from_files = true};
  for (const std::filesystem::path& file : result_files(name)) {
    side.runs.push_back(read(file));
    // A folder's files go by their own names, so that two folders can have the same nodes.
    const bool in_folder = file.parent_path() / "" == std::filesystem::path(name) / "";
    side.run_names.push_back((in_folder ? file.filename() : file).string());
  }
  return side;
}

// The views get published, and a folder may name the user.
void drop_folders(std::vector<Side>& sides) {
  std::vector<std::string> arguments;
  std::vector<std::string> files;
  for (const Side& side : sides) {
    if (!side.is_from_files) continue;
    std::ranges::move(split_list(side.name), std::back_inserter(arguments));
    std::ranges::copy(side.run_names, std::back_inserter(files));
  }
  arguments = distinct_names(arguments);
  files = distinct_names(files);
  auto argument = arguments.begin();
  auto file = files.begin();
  for (Side& side : sides) {
    if (!side.is_from_files) continue;
    std::vector<std::string> parts = split_list(side.name);
    for (std::string& part : parts) part = *argument++;
    side.name = join(parts, ",");
    for (std::string& name : side.run_names) name = *file++;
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
            {"periodic", settings.periodic ? "yes" : "no"},
            {"task", settings.task}}}};
}

bool is_default_work(const Result& result) {
  return work_of(result) == work_of(default_work);
}

bool compiled_cold(const Measurement& measurement) {
  return std::ranges::all_of(measurement.runs, &Result::cold_compile);
}

std::string changes_in(const Measurement& measurement) {
  std::set<std::string> changes;
  for (const Result& run : measurement.runs) changes.insert(user_changes(run));
  return join({changes.begin(), changes.end()}, "; ");
}

std::string marks_of(const Measurement& measurement) {
  constexpr std::size_t ample_samples = 5;
  std::set<std::string> marks;
  for (const Result& run : measurement.runs) {
    const auto mark = [&](bool applies, const std::string& text) {
      if (applies) marks.insert(text);
    };
    const auto [nx, ny, nz] = run.workload.counts;
    const auto checked = static_cast<double>(run.verification.points_checked);
    mark(!is_optimized(run.kernel), measurement.kernel + " kernel only");
    mark(run.kernel.tuned, "tuned");
    mark(run.noisy, "noisy");
    mark(run.kernel_samples.size() < ample_samples, fmt::format("under {} samples", ample_samples));
    mark(run.share_timed < 1, "timed on part of the lattice");
    mark(checked == 0, "no check recorded");
    mark(checked > 0 && checked < 1.0 * nx * ny * nz && run.share_timed == 1 &&
             run.settings.potential == "short",
         "checked on a sample");
    mark(run.kernel.source_folder.empty() && !is_built_in(run.kernel),
         join({"other kernel source", run.kernel.source_hash.substr(0, 8)}, " "));
  }
  return join({join({marks.begin(), marks.end()}), changes_in(measurement)});
}

std::string tag(std::size_t device) {
  return fmt::format("[{}]", device + 1);
}

std::string percent_change(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

const char* name_of(Part part) {
  return std::array{"kernel", "solve", "transfer", "compile", "sustained"}.at(
      static_cast<std::size_t>(part));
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
  return read_files(name, read_report);
}

Side read_nodes(const std::string& name, const WarningHandler& warn) {
  return read_files(name, [&](const std::filesystem::path& file) -> Report {
    try {
      Report report = read_report(file);
      if (!report.results.empty()) return report;
      throw InputError(printable(file.string() + ": the file has no results"));
    } catch (const InputError& error) {
      if (std::error_code absent; !exists(symlink_status(file, absent))) throw;
      if (warn) warn(error.what());
      std::string cause = error.what();
      if (const std::size_t at = cause.find(file.string()); at != std::string::npos) {
        cause.replace(at, file.string().size(), file.filename().string());
      }
      return {.results = {{.workload = {"unreadable files"},
                           .device = {"unknown device", "other"},
                           .error = cause,
                           .host_name = file.filename().string()}}};
    }
  });
}

Comparison compare(const CompareJob& job, const Callbacks& callbacks) {
  Comparison comparison{.options = checked(job.options), .sides = job.sides};
  const CompareOptions& options = comparison.options;
  drop_folders(comparison.sides);
  for (Side& side : comparison.sides) {
    for (std::size_t i = side.run_names.size(); i < side.runs.size(); ++i) {
      side.run_names.push_back(fmt::format("run {} of {}", i + 1, side.name));
    }
  }
  if (options.history) comparison.sides = sides_by_date(comparison.sides);
  const Entries entries = find_devices(comparison);
  for (const Entries& alike :
       group_by(entries, [](const Entry& e) { return work_of(*e.result); })) {
    advance(callbacks, {"comparing " + alike.front().result->workload.name});
    comparison.sections.push_back(section_of(alike));
  }
  tell_sections_apart(comparison.sections);
  if (options.history) {
    comparison.history = trace_history(comparison);
    return comparison;
  }

  for (Section& section : comparison.sections) rank(section, comparison.devices);
  comparison.leaderboard = leaderboard_of(comparison);
  comparison.notes = notes_on(comparison);
  comparison.screening = screen(comparison);
  record_slow_devices(comparison, entries);
  if (options.has_gate()) comparison.verdicts = run_gate(comparison);
  const auto& [slow, screened, unjudged, missing] = comparison.screening;
  comparison.failed =
      options.fail_slow_device && slow.size() + unjudged.size() + missing.size() > 0;
  for (const Verdict& verdict : comparison.verdicts) comparison.failed |= fails(verdict, options);
  return comparison;
}

void require_evidence(const Comparison& comparison) {
  const auto untested = [](const Verdict& verdict) {
    return verdict.outcome == Outcome::not_tested;
  };
  if (comparison.options.has_gate() && std::ranges::all_of(comparison.verdicts, untested)) {
    throw InputError(
        "the gate found nothing to test: no two sides share a device, a workload and a kernel "
        "(`same_device` pairs devices whatever their names)");
  }
}

}  // namespace cutcp::bench
