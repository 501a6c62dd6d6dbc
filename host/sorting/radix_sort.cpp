#include "sorting/radix_sort.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "opencl/quirks.hpp"

namespace cutcp {

bool sorts_well(const ComputeDevice& device, double entries) {
  const Device& facts = device.device();
  return !device.prefers_vectors() && facts.has_float64 && facts.max_work_group >= DIGITS &&
         !opencl::cuts_long_loops(facts) &&
         entries * operations_per_entry <= device.operations_per_launch();
}

std::string sort_defines() {
  return fmt::format(" -DGROUP_SIZE={}", int{DIGITS});
}

DeviceKernel sort_kernel(ComputeDevice& device, const char* name) {
  return {device.context().kernel(device.program("sort", sort_defines()), name), {DIGITS}};
}

RadixSort::RadixSort(ComputeDevice& device)
    : count_digits_(sort_kernel(device, "count_digits")),
      move_entries_(sort_kernel(device, "move_entries")),
      gather_items_(sort_kernel(device, "gather_items")),
      one_(device),
      other_(device),
      table_(device),
      items_(device),
      sorted_(device) {}

void RadixSort::reserve(std::size_t count, std::size_t keys, std::size_t item_bytes,
                        CommandQueue& queue) {
  count_ = count;
  keys_ = keys;
  item_bytes_ = item_bytes;
  DeviceArray::reserve({{one_, count * sizeof(cl_uint2)},
                        {other_, count * sizeof(cl_uint2)},
                        {table_, in_stretches.count * sizeof(cl_uint)},
                        {items_, count * item_bytes},
                        {sorted_.atoms, count * item_bytes},
                        {sorted_.first_atom, (keys + 1) * sizeof(cl_uint)}},
                       unlimited, queue);
}

void RadixSort::sort(CommandQueue& queue) {
  const auto count = static_cast<cl_uint>(count_);
  for (cl_uint shift = 0; std::uint64_t{keys_} >> shift > 0; shift += DIGIT_BITS) {
    DeviceArray* const moved = entries_ == &one_ ? &other_ : &one_;
    opencl::set_arguments(count_digits_.kernel, 0, count, shift, entries(), table_.buffer());
    queue.launch(count_digits_, in_stretches, 100.0 * count);
    opencl::set_arguments(move_entries_.kernel, 0, count, shift, entries(), table_.buffer(),
                          moved->buffer());
    queue.launch(move_entries_, in_stretches, 1000.0 * count);
    entries_ = moved;
  }
}

void RadixSort::gather(bool poison, CommandQueue& queue) {
  if (poison) sorted_.atoms.poison(queue);
  const std::size_t work_items = std::max(count_, keys_ + 1);
  opencl::set_arguments(gather_items_.kernel, 1, cl_uint(count_), cl_uint(keys_),
                        cl_uint(item_bytes_ / sizeof(cl_uint4)), entries(), items(),
                        sorted_.atoms.buffer(), sorted_.first_atom.buffer());
  queue.launch_in_parts(gather_items_, {work_items}, 1000 * static_cast<double>(work_items));
}

}  // namespace cutcp
