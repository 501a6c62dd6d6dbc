// An array in a device's memory, and the one rule by which such arrays grow.
#pragma once

#include <bit>
#include <initializer_list>
#include <memory>

#include "compute/command_queue.hpp"

namespace cutcp {

class DeviceArray {
 public:
  explicit DeviceArray(ComputeDevice& device) : device_(device) { device.arrays_.insert(this); }
  ~DeviceArray() { device_.arrays_.erase(this); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  std::size_t capacity() const { return capacity_; }
  /// It is made on first use, and its content is then undefined.
  const cl::Buffer& buffer();
  bool exists() const { return buffer_() != nullptr; }
  /// Commands that are still queued keep the buffer until they end.
  void release() {
    buffer_ = cl::Buffer();
    capacity_ = 0;
  }

  /// Queues filling it with NaN, so that a value which is never written shows.
  void poison(CommandQueue& queue);

  /// An array, and the bytes that it must hold.
  struct Need {
    DeviceArray& array;
    std::size_t bytes;
  };
  /// Makes each array large enough. Arrays only grow, so that solves share them, until together
  /// they would pass the limits: then each gets just what it needs. An array that changes loses its
  /// content, once `queue` has finished with it.
  static void reserve(std::initializer_list<Need> needs, MemoryLimits limits, CommandQueue& queue);

 private:
  ComputeDevice& device_;
  std::size_t capacity_ = 0;
  cl::Buffer buffer_;
};

/// Reals in a device's precision. A table never changes, so a device knows it by its address.
using RealTable = std::shared_ptr<const std::vector<std::byte>>;

RealTable make_table(std::span<const double> values, Precision precision);

/// Sets a kernel's argument that is a real, or a struct of reals.
void set_reals(cl::Kernel& kernel, cl_uint argument, std::span<const double> values,
               Precision precision);

/// The values of a struct of reals that kernels/layout.h declares.
template <class Struct>
std::vector<double> reals_of(const Struct& reals) {
  const auto values = std::bit_cast<std::array<double, sizeof reals / sizeof(double)>>(reals);
  return {values.begin(), values.end()};
}

/// An array that is uploaded only when its table changes.
class DeviceTable : public DeviceArray {
 public:
  using DeviceArray::DeviceArray;

  /// The array must have room for it. True if it had to be uploaded. The upload of the table
  /// before must have ended.
  bool hold(const RealTable& table, CommandQueue& queue);

 private:
  RealTable held_;
};

}  // namespace cutcp
