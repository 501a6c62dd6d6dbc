// Where drivers differ from each other, or from the standard.
#pragma once

#include "cutcp/device.hpp"
#include "opencl/api.hpp"

namespace cutcp::opencl {

/// Whether the device's compiler takes inline PTX: NVIDIA's own does, and no other.
bool compiles_ptx(const Device& device);

/// Whether two launches of one kernel must not run at once. If their sizes differ, PoCL's CPU
/// driver miscounts the users of its compiled code, and aborts the process.
bool fails_on_overlapping_launches(const cl::Device& handle);

/// Whether the device silently ends all of a work-item's loops once they have made 65,535 turns in
/// total, as Mesa's software renderer does to keep shaders from hanging.
bool cuts_long_loops(const Device& device);

}  // namespace cutcp::opencl
