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

  Worker& worker() { return worker_; }
  /// Queues the zeroing of all accumulators.
  void clear();
  /// Queues folding a slab within the block into the accumulators, and returns that command.
  cl::Event add(const cl::Buffer& potential, PlaneRange slab);
  /// Waits for the frames so far, and returns the sum of their squares at the sampled points.
  double sampled_squares() const;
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
  std::size_t sample_bytes_;
  cl::Buffer samples_;
  DeviceKernel add_frame_;
};

}  // namespace cutcp
