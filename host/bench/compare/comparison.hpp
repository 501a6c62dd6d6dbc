// The steps of a comparison, and what they share with the views of it.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <utility>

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

/// Results are ranked together only if this is equal. It lists names and values, such as "cutoff"
/// and "12 Å": first the input's, then the settings'. Atoms are known by hash, not by file name.
using Work = std::array<std::vector<std::pair<std::string, std::string>>, 2>;
Work work_of(const Result& result);

/// Such as "[1]", for the first device.
std::string tag(std::size_t device);

/// Such as "+20.0%", for 1.2.
std::string percent_change(double ratio);

/// The standard deviation between runs that is assumed of even the quietest run.
inline constexpr double least_run_deviation = 0.025;

/// `runs` holds the samples of each run: at least one run, each with at least one sample.
Estimate estimate_time(std::span<const std::vector<double>> runs);

/// Welch's interval, on the logarithms of the times.
Ratio time_ratio(const Estimate& time, const Estimate& baseline);

/// The 97.5% quantile of Student's t, within 1% from two degrees of freedom up.
double student_t(double degrees_of_freedom);

/// One result, and where it came from.
struct Entry {
  const Report* report;
  const Result* result;
  std::size_t device;
};

/// Fills in the comparison's devices. The entries point into its sides.
std::vector<Entry> find_devices(Comparison& comparison);

/// One sentence each, none twice.
std::vector<std::string> notes_on(const Comparison& comparison);

Gate run_gate(const Comparison& comparison, double percent);

/// A line for each rank's device that is slower, beyond the noise, than others of its model.
std::vector<std::string> slow_devices(const Report& report);

}  // namespace cutcp::bench
