// The accumulators of some z-planes, in a device's memory. One worker's queue does all the work on
// them, and so keeps the frames in order.
#pragma once

#include <array>
#include <cstddef>

#include "frames/accumulator.hpp"
#include "solver/worker.hpp"

namespace cutcp {

class AccumulatorBlock {
 public:
  static std::size_t bytes_per_point(TallyParts parts, Precision precision);

  AccumulatorBlock(Worker& worker, const StatisticsTask& task, PlaneRange planes);

  /// Queues the zeroing of all accumulators.
  void clear();
  /// Queues the sum of a slab within the block, and its folding into the accumulators.
  /// Returns the folding's event. The sum waits for the commands `after`.
  cl::Event add(const SolveInput& input, PlaneRange slab, bool poisoned,
                const std::vector<cl::Event>& after);
  /// Fills in those points of the tally of `planes` that lie in the block.
  void read(PlaneRange planes, RunningStatistics& tally) const;

 private:
  // In the order of add_frame's arguments.
  enum Array { count, mean, mean_lost, squares, squares_lost, minimum, maximum, above, arrays };
  using ValueSizes = std::array<std::size_t, arrays>;

  /// Points that are copied from the block to a tally.
  struct Overlap {
    std::size_t from = 0;
    std::size_t to = 0;
    std::size_t points = 0;
  };

  static ValueSizes value_sizes(TallyParts parts, Precision precision);
  std::size_t points_in(int planes) const { return plane_points_ * planes; }
  void download(Array array, Overlap overlap, void* out) const;
  void read_counts(Array array, Overlap overlap, std::vector<std::uint32_t>& out) const;
  template <class Real>
  void read_reals(Overlap overlap, RunningStatistics& tally) const;

  Worker& worker_;
  PlaneRange planes_;
  std::size_t plane_points_;
  ValueSizes value_sizes_;  // 0 for an array that is not kept
  std::array<cl::Buffer, arrays> buffers_;
  DeviceKernel add_frame_;
};

}  // namespace cutcp
