#include "compute/device_array.hpp"

#include <algorithm>

namespace cutcp {

const cl::Buffer& DeviceArray::buffer() {
  // OpenCL has no empty buffers.
  if (!exists()) buffer_ = device_.context().buffer(std::max<std::size_t>(capacity_, 1));
  return buffer_;
}

void DeviceArray::reserve(std::initializer_list<Need> needs, MemoryLimits limits,
                          CommandQueue& queue) {
  std::uint64_t total = 0;
  for (const auto& [array, bytes] : needs) total += std::max(array.capacity_, bytes);
  for (const auto& [array, bytes] : needs) {
    if (array.capacity_ == bytes || (array.capacity_ > bytes && total <= limits.total)) continue;
    // The old buffer must be gone before the new one is made.
    if (array.exists()) queue.finish();
    array.buffer_ = cl::Buffer();
    array.capacity_ = bytes;
  }
}

}  // namespace cutcp
