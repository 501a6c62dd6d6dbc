#include "compute/device_array.hpp"

#include <algorithm>
#include <cstring>

namespace cutcp {

const cl::Buffer& DeviceArray::buffer() {
  // OpenCL has no empty buffers.
  if (!exists()) buffer_ = device_.context().buffer(std::max<std::size_t>(capacity_, 1));
  return buffer_;
}

void DeviceArray::poison(CommandQueue& queue) {
  // All bits set is a NaN in either precision.
  if (capacity_ > 0) queue.fill(buffer(), capacity_, ~cl_uint{0});
}

void DeviceArray::reserve(std::initializer_list<Need> needs, MemoryLimits limits,
                          CommandQueue& queue) {
  std::uint64_t total = 0;
  for (const auto& [array, bytes] : needs) total += std::max(array.capacity_, bytes);
  for (const auto& [array, bytes] : needs) {
    if (array.capacity_ == bytes || (array.capacity_ > bytes && total <= limits.total)) continue;
    // The old buffer must be gone before the new one is made.
    if (array.exists()) queue.finish();
    array.release();
    array.capacity_ = bytes;
  }
}

RealTable make_table(std::span<const double> values, Precision precision) {
  std::vector<std::byte> bytes(values.size() * value_size(precision));
  with_real(precision, [&]<class Real>(Real) {
    for (std::size_t n = 0; n < values.size(); ++n) {
      const auto value = static_cast<Real>(values[n]);
      std::memcpy(&bytes[n * sizeof value], &value, sizeof value);
    }
  });
  return std::make_shared<const std::vector<std::byte>>(std::move(bytes));
}

void set_reals(cl::Kernel& kernel, cl_uint argument, std::span<const double> values,
               Precision precision) {
  const RealTable reals = make_table(values, precision);
  CHECK_ERROR("clSetKernelArg", kernel.setArg(argument, reals->size(), reals->data()));
}

bool DeviceTable::hold(const RealTable& table, CommandQueue& queue) {
  if (exists() && held_ == table) return false;
  held_.reset();
  queue.upload(buffer(), *table);
  held_ = table;
  return true;
}

}  // namespace cutcp
