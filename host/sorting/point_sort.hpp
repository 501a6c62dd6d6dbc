// Sorts points on one device, and writes them as its sums take them. It is the host's side of the
// points' kernels in kernels/sort_keys.cl.
#pragma once

#include "sorting/atom_sort.hpp"

namespace cutcp {

class PointSort {
 public:
  explicit PointSort(ComputeDevice& device);

  /// Queues the upload and the sort, in a queue of its own. There must be points, and they must
  /// stay as they are until a batch has been listed.
  void sort(const GivenPositions& points, const KeyGrid& cubes);

  /// Some of the sorted points, and the arrays of those sums that there are.
  struct Batch {
    std::size_t first, count;
    const DirectPlan* direct;
    const cl::Buffer& direct_points;
    const MeshPlan* mesh;
    const cl::Buffer& mesh_points;
  };
  /// Queues filling the arrays. The sums must wait for the event.
  cl::Event place(const Batch& batch);
  /// Waits for the numbers of that batch's points, which last until the next.
  std::span<const std::uint32_t> list_batch();

  void drain() noexcept { queue_.drain(); }

 private:
  DeviceKernel list_points_, place_points_;
  DevicePositions points_;
  RadixSort by_cube_;
  DeviceArray order_;
  TransferBuffer host_order_;
  std::span<const std::uint32_t> batch_;
  CommandQueue queue_;  // last, so that it ends first
};

}  // namespace cutcp
