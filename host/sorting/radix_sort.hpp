// A stable sort on one device: the host's side of kernels/radix_sort.cl.
#pragma once

#include "mesh/mesh_atoms.hpp"

namespace cutcp {

/// About the most that a sort's kernel does for an entry, on a GPU that takes 64
/// times as long for float64.
inline constexpr double operations_per_entry = 5000;

/// Whether the device works as a GPU does, and can sort this many entries in short launches.
bool sorts_well(const ComputeDevice& device, double entries);
/// The compiler options of the program "sort".
std::string sort_defines();
DeviceKernel sort_kernel(ComputeDevice& device, const char* name);

inline cl_double4 as_double4(const Vec3& vector) {
  return {{vector[0], vector[1], vector[2], 0}};
}

/// Those of a kernel whose groups each take a stretch of the entries.
inline constexpr opencl::WorkItems in_stretches{std::size_t{STRETCHES} * DIGITS};

class RadixSort {
 public:
  explicit RadixSort(ComputeDevice& device);

  /// Makes room for `count` entries whose keys are at most `keys`, and for an item beside each.
  void reserve(std::size_t count, std::size_t keys, std::size_t item_bytes, CommandQueue& queue);
  /// The caller's kernel fills these two. After sort(), the entries are in order.
  const cl::Buffer& entries() { return entries_->buffer(); }
  const cl::Buffer& items() { return items_.buffer(); }

  /// These queue their kernels.
  void sort(CommandQueue& queue);
  /// Puts the items in the entries' order, and finds each key's first.
  void gather(bool poison, CommandQueue& queue);

  SortedAtoms& sorted() { return sorted_; }

 private:
  DeviceKernel count_digits_, move_entries_, gather_items_;
  std::size_t count_ = 0;
  std::size_t keys_ = 0;
  std::size_t item_bytes_ = 0;
  DeviceArray one_, other_, table_, items_;
  DeviceArray* entries_ = &one_;
  SortedAtoms sorted_;
};

}  // namespace cutcp
