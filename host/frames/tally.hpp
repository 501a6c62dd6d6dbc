// The running statistics of some points, on the host and in double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "cutcp/internal/running_statistics.hpp"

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

/// Makes these the statistics of no frames.
void clear(RunningStatistics& tally, std::size_t points, TallyParts parts);
/// Adds one frame's values for the points from `first` on. It is the twin of statistics.cl.
void add_frame(RunningStatistics& tally, const Values& values, std::size_t first, double threshold);

}  // namespace cutcp
