// Sorts atoms on one device, for its mesh and its direct sum, with the same bits as the host's
// sorts. It is the host's side of the atoms' kernels in kernels/sort_keys.cl.
#pragma once

#include "direct/direct_plan.hpp"
#include "mesh/mesh_plan.hpp"
#include "sorting/radix_sort.hpp"
#include "support/pages.hpp"

namespace cutcp {

/// Atoms or points as they are given, and any groups, where a device can fetch them at full speed.
struct GivenPositions {
  explicit GivenPositions(HostPool& pool) : positions(pool), groups(pool) {}

  template <class Position>
  void assign(std::span<const Position> given, std::span<const std::int32_t> given_groups) {
    count = given.size();
    copy_on_all_cores(std::as_bytes(given), positions.resize(given.size_bytes()));
    copy_on_all_cores(std::as_bytes(given_groups), groups.resize(given_groups.size_bytes()));
  }

  std::size_t count = 0;
  TransferBuffer positions, groups;
};

/// Their copy on a device.
class DevicePositions {
 public:
  explicit DevicePositions(ComputeDevice& device) : positions_(device), groups_(device) {}

  /// They must stay as they are until the queue has finished.
  void upload(const GivenPositions& given, CommandQueue& queue);

  std::size_t count() const { return count_; }
  const cl::Buffer& positions() { return positions_.buffer(); }
  /// Null if there are none.
  cl::Buffer groups() { return has_groups_ ? groups_.buffer() : cl::Buffer(); }

 private:
  std::size_t count_ = 0;
  bool has_groups_ = false;
  DeviceArray positions_, groups_;
};

/// After the upload, the two sorts may run on different threads.
class AtomSort {
 public:
  explicit AtomSort(ComputeDevice& device);

  /// There must be atoms. With `poison`, the sorted atoms start as NaN.
  void upload(const GivenPositions& atoms, bool poison, CommandQueue& queue);

  /// Queues the sort.
  void sort_for_mesh(const MeshLayout& layout, double charge_scale, CommandQueue& queue);
  SortedAtoms& for_mesh() { return by_block_.sorted(); }

  /// Waits for the sort, in the queue of the upload. Returns each cell's first atom, until the
  /// next.
  std::span<const std::uint32_t> sort_for_direct(const DirectPlan& plan, CommandQueue& queue);
  SortedAtoms& for_direct() { return by_cell_.sorted(); }

 private:
  std::size_t count_images(const ImageSearch& search, CommandQueue& queue);
  std::span<const std::uint32_t> read(DeviceArray& array, std::size_t count, CommandQueue& queue);

  std::size_t real_size_;
  DeviceKernel list_mesh_atoms_, count_images_, list_images_;
  DevicePositions atoms_;
  bool poisons_ = false;
  cl::Event uploaded_;
  DeviceArray before_atom_, in_stretch_;
  RadixSort by_block_, by_cell_;
  TransferBuffer counts_;
};

}  // namespace cutcp
