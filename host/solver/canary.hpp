// The host's side of CHECK_CANARY in regions.cl, which notices a device that cuts loops short.
#pragma once

#include <array>

#include "solver/engine.hpp"

namespace cutcp {

/// It does nothing on a device that runs every loop.
class Canary {
 public:
  /// Sets the kernel's last argument.
  Canary(Engine& engine, cl::Kernel& sum);

  /// Waits for the queue, and throws SystemError if a launch since then was cut short.
  void check(const cl::CommandQueue& queue);

 private:
  const Device& device_;
  std::array<cl_uint, 2> words_{3, 0};
  cl::Buffer buffer_;
};

}  // namespace cutcp
