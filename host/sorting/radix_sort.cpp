#include "sorting/radix_sort.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "opencl/quirks.hpp"

namespace cutcp {

bool sorts_well(const ComputeDevice& device) {
  const Device& facts = device.device();
  return !device.prefers_vectors() && facts.has_float64 && facts.max_work_group >= DIGITS &&
         !opencl::cuts_long_loops(facts);
}

std::string sort_defines() {
  return fmt::format(" -DGROUP_SIZE={}", int{DIGITS});
}

DeviceKernel sort_kernel(ComputeDevice& device, const char* name) {
  return {device.context().kernel(device.program("sort", sort_defines()), name), {DIGITS}};
}

RadixSort::RadixSort(ComputeDevice& device)
    : count_digits_(sort_kernel(device, "count_digits")),
      scan_rows_(sort_kernel(device, "scan_rows")),
      move_entries_(sort_kernel(device, "move_entries")),
      gather_items_(sort_kernel(device, "gather_items")),
      one_(device),
      other_(device),
      table_(device),
      totals_(device),
      items_(device),
      sorted_(device) {}

void RadixSort::reserve(std::size_t count, std::size_t keys, std::size_t item_bytes,
                        CommandQueue& queue) {
  count_ = count;
  keys_ = keys;
  item_bytes_ = item_bytes;
  DeviceArray::reserve({{one_, count * sizeof(cl_uint2)},
                        {other_, count * sizeof(cl_uint2)},
                        {table_, DIGITS * tiles_for(count) * sizeof(cl_uint)},
                        {totals_, DIGITS * sizeof(cl_uint)},
                        {items_, count * item_bytes},
                        {sorted_.atoms, count * item_bytes},
                        {sorted_.first_atom, (keys + 1) * sizeof(cl_uint)}},
                       unlimited, queue);
}

void RadixSort::scan(std::size_t rows, std::size_t tiles, const cl::Buffer& table,
                     const cl::Buffer& totals, CommandQueue& queue) {
  opencl::set_arguments(scan_rows_.kernel, 0, cl_uint(tiles), table, totals);
  queue.launch(scan_rows_, {rows * DIGITS}, 0);
}

void RadixSort::sort(CommandQueue& queue) {
  const auto tiles = static_cast<cl_uint>(tiles_for(count_));
  const auto count = static_cast<double>(count_);
  for (cl_uint shift = 0; count_ > 0 && keys_ >> shift > 0; shift += DIGIT_BITS) {
    DeviceArray* const moved = entries_ == &one_ ? &other_ : &one_;
    opencl::set_arguments(count_digits_.kernel, 1, shift, tiles, entries(), table_.buffer());
    queue.launch_in_parts(count_digits_, {count_}, 100 * count);
    scan(DIGITS, tiles, table_.buffer(), totals_.buffer(), queue);
    opencl::set_arguments(move_entries_.kernel, 1, shift, tiles, entries(), table_.buffer(),
                          totals_.buffer(), moved->buffer());
    queue.launch_in_parts(move_entries_, {count_}, 1000 * count);
    entries_ = moved;
  }
}

void RadixSort::gather(CommandQueue& queue) {
  const std::size_t work_items = std::max(count_, keys_ + 1);
  opencl::set_arguments(gather_items_.kernel, 1, cl_uint(count_), cl_uint(keys_),
                        cl_uint(item_bytes_ / sizeof(cl_uint4)), entries(), items(),
                        sorted_.atoms.buffer(), sorted_.first_atom.buffer());
  queue.launch_in_parts(gather_items_, {work_items}, 1000 * static_cast<double>(work_items));
}

}  // namespace cutcp
