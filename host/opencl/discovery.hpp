// From the public description of a device to its handle.
#pragma once

#include "cutcp/device.hpp"
#include "opencl/api.hpp"

namespace cutcp::opencl {

cl::Device handle_of(const Device& device);

/// Whether the device's compiler takes inline PTX: NVIDIA's own does, and no other.
bool compiles_ptx(const Device& device);

}  // namespace cutcp::opencl
