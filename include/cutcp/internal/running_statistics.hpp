// What FrameStatistics keeps, for ranks and worker processes that share the frames.
#pragma once

#include "cutcp/statistics.hpp"

namespace cutcp {

/// The accumulators of some points.
/// Each array has an entry for every point, or is empty if no wanted statistic needs it.
struct CUTCP_API RunningStatistics {
  std::vector<std::uint32_t> count;  ///< the frames in which the point was not excluded
  std::vector<double> mean;
  std::vector<double> squares;  ///< the sum of the squared deviations from the mean
  std::vector<double> minimum;
  std::vector<double> maximum;
  std::vector<std::uint32_t> above;

  /// Takes in those of the same points over other frames. Throws InputError if the arrays differ in
  /// size.
  void merge(const RunningStatistics& other);
  /// Writes one value for each point. Throws InputError if the statistic is not kept, or if `out`
  /// has another size.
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
