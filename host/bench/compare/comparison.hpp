// The steps of a comparison, and what they share with the views of it.
#pragma once

#include <map>
#include <span>
#include <utility>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "cutcp/bench/compare.hpp"

namespace cutcp::bench {

/// The items with the same key, in order of first appearance. No group is empty.
template <class Item, class KeyOf>
std::vector<std::vector<Item>> group_by(const std::vector<Item>& items, KeyOf key_of) {
  std::map<std::decay_t<std::invoke_result_t<KeyOf, const Item&>>, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto [place, is_new] = places.emplace(std::invoke(key_of, item), groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(item);
  }
  return groups;
}

/// The indices of a section's measurements, grouped by a key of each measurement.
template <class KeyOf>
std::vector<std::vector<std::size_t>> group_measurements(const Section& section, KeyOf key_of) {
  std::vector<std::size_t> indices(section.measurements.size());
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i;
  return group_by(indices, [&](std::size_t i) { return key_of(section.measurements[i]); });
}

/// Results are ranked together only if this is equal. It lists names and values, such as "cutoff"
/// and "12 Å": first the input's, then the settings'. Atoms are known by hash, not by file name.
using Work = std::array<std::vector<std::pair<std::string, std::string>>, 2>;
Work work_of(const Result& result);
/// What `bench` does without options. Every release keeps it, so that all their scores compare.
inline const Result default_work{.workload = {"water:100",
                                              "d02d8180b6ceadaa",
                                              101'400,
                                              {202, 202, 202},
                                              {-0.499, -0.499, -0.494},
                                              5'190'755'495},
                                 .settings = {12, 0.5, 1, "single"}};
bool is_default_work(const Result& result);
/// Whether the driver's cache was kept out of the compile time of every run.
bool compiled_cold(const Measurement& measurement);
/// What the user changed in any of its runs, as user_changes gives it.
std::string changes_in(const Measurement& measurement);
/// All that a reader of its score must know: those changes, and whatever else sets it apart from a
/// quiet, fully checked run of this release's own kernel.
std::string marks_of(const Measurement& measurement);

/// Such as "[1]", for the first device.
std::string tag(std::size_t device);
/// Such as "+20.0%", for 1.2.
std::string percent_change(double ratio);
/// Such as "kernel".
const char* name_of(Part part);

// estimate.cpp

/// The standard deviation between runs that is assumed of even the quietest run.
inline constexpr double least_run_deviation = 0.025;

/// `runs` holds the samples of each run: at least one run, each with at least one sample.
Estimate estimate_time(std::span<const std::vector<double>> runs);

/// Neither end of the interval falls if a sample of `time` grows.
Ratio time_ratio(const Estimate& time, const Estimate& baseline);

/// How often two equal sides would give a ratio this high or higher.
double chance_of_slowdown(const Estimate& time, const Estimate& baseline);

/// The 97.5% quantile of Student's t, within 1%, for a whole number of degrees of freedom.
double student_t(double degrees_of_freedom);

// devices.cpp

/// One result, and where it came from.
struct Entry {
  std::size_t side;
  const Report* report;
  Result* result;
  std::size_t device = 0, model = 0, identity = 0;  ///< as in ComparedDevice
  std::vector<std::string> details;  ///< the traits that tell its device from others of that name
  std::string model_name;
};

/// Fills in the comparison's devices. The entries point into its sides.
std::vector<Entry> find_devices(Comparison& comparison);

// ranking.cpp

/// Fills in the section's classes and rankings.
void rank(Section& section, const std::vector<ComparedDevice>& devices);
std::optional<std::size_t> leaderboard_of(const Comparison& comparison);

// notes.cpp

/// One sentence each, none twice.
std::vector<std::string> notes_on(const Comparison& comparison);

// gate.cpp

inline constexpr int most_more_runs = 100;

std::vector<Verdict> run_gate(const Comparison& comparison);
bool fails(const Verdict& verdict, const CompareOptions& options);

// screening.cpp

Screening screen(const Comparison& comparison);

/// Fills in each result's `slow`.
void mark_slow_devices(Report& report);

/// A sentence for each device that several ranks ran on. It needs the hosts' names.
std::vector<std::string> shared_devices(const Report& report);

// history.cpp

/// The fewest runs in which a step can be found.
inline constexpr std::size_t least_history = 6;

/// One side for each run, oldest first. Throws InputError for a run without a date.
std::vector<Side> sides_by_date(const std::vector<Side>& sides);

/// The places in a series of times at which a lasting new level begins.
std::vector<std::size_t> find_steps(const std::vector<double>& seconds);

std::vector<Series> trace_history(const Comparison& comparison);

}  // namespace cutcp::bench
