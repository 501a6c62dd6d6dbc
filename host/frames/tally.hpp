// The running statistics of some points, on the host and in double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "cutcp/statistics.hpp"

namespace cutcp {

/// The accumulators that are kept beside the count.
struct TallyParts {
  bool mean = false;
  bool squares = false;
  bool minimum = false;
  bool maximum = false;
  bool above = false;

  static TallyParts needed_for(const std::set<Statistic>& statistics);
};

/// Each array has an entry for every point, or is empty if that part is not kept.
struct Tally {
  std::vector<std::uint32_t> count;  ///< the frames in which the point was not excluded
  std::vector<double> mean;
  std::vector<double> squares;  ///< the sum of the squared deviations from the mean
  std::vector<double> minimum;
  std::vector<double> maximum;
  std::vector<std::uint32_t> above;

  /// Makes this the tally of no frames.
  void clear(std::size_t points, TallyParts parts);
  /// Adds one frame's values for the points from `first` on. It is the twin of statistics.cl.
  void add(const Values& values, std::size_t first, double threshold);
  /// Takes in a tally of the same points and parts, over other frames.
  void merge(const Tally& other);
  /// Writes one value for each point.
  void evaluate(Statistic statistic, Precision precision, std::span<std::byte> out) const;

  /// Calls `visit` with each array in turn.
  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit(count);
    visit(mean);
    visit(squares);
    visit(minimum);
    visit(maximum);
    visit(above);
  }
};

}  // namespace cutcp
