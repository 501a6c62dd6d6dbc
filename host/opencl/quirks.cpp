#include "opencl/quirks.hpp"

#include <algorithm>

#include "opencl/context.hpp"

namespace cutcp::opencl {

bool compiles_ptx(const Device& device) {
  return device.platform == "NVIDIA CUDA";
}

bool fails_on_overlapping_launches(const cl::Device& handle) {
  return std::ranges::any_of(devices(), [&](const Device& device) {
    return device.platform == "Portable Computing Language" && device.type == DeviceType::cpu &&
           handle_of(device)() == handle();
  });
}

bool cuts_long_loops(const Device& device) {
  return device.name.starts_with("llvmpipe");
}

}  // namespace cutcp::opencl
