// A stable sort on one device: the host's side of kernels/radix_sort.cl.
#pragma once

#include "mesh/mesh_atoms.hpp"

namespace cutcp {

/// Whether the device can run the program "sort", and does that faster than the host sorts.
bool sorts_well(const ComputeDevice& device);
/// The compiler options of that program.
std::string sort_defines();
DeviceKernel sort_kernel(ComputeDevice& device, const char* name);

inline cl_double4 as_double4(const Vec3& vector) {
  return {{vector[0], vector[1], vector[2], 0}};
}

inline std::size_t tiles_for(std::size_t entries) {
  return (entries + DIGITS - 1) / DIGITS;
}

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
  void gather(CommandQueue& queue);
  /// Turns each count of a table into the sum of those before it in its row.
  void scan(std::size_t rows, std::size_t tiles, const cl::Buffer& table, const cl::Buffer& totals,
            CommandQueue& queue);

  SortedAtoms& sorted() { return sorted_; }

 private:
  DeviceKernel count_digits_, scan_rows_, move_entries_, gather_items_;
  std::size_t count_ = 0;
  std::size_t keys_ = 0;
  std::size_t item_bytes_ = 0;
  DeviceArray one_, other_, table_, totals_, items_;
  DeviceArray* entries_ = &one_;
  SortedAtoms sorted_;
};

}  // namespace cutcp
