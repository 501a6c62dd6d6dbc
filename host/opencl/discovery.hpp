// From the public description of a device to its handle.
#pragma once

#include "cutcp/device.hpp"
#include "opencl/api.hpp"

namespace cutcp::opencl {

cl::Device handle_of(const Device& device);

/// Whether the device's compiler takes inline PTX: NVIDIA's own does, and no other.
bool compiles_ptx(const Device& device);

/// Whether the device silently ends all of a work-item's loops once they have made 65,535 turns in
/// total, as Mesa's software renderer does to keep shaders from hanging.
bool cuts_long_loops(const Device& device);

}  // namespace cutcp::opencl
