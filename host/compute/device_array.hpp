// An array in a device's memory, and the one rule by which such arrays grow.
#pragma once

#include <initializer_list>

#include "compute/command_queue.hpp"

namespace cutcp {

class DeviceArray {
 public:
  explicit DeviceArray(ComputeDevice& device) : device_(device) {}

  std::size_t capacity() const { return capacity_; }
  /// It is made on first use, and its content is then undefined.
  const cl::Buffer& buffer();
  bool exists() const { return buffer_() != nullptr; }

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

}  // namespace cutcp
