// Choosing among devices. These work on any list, so that they can be tested without hardware.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cutcp/device.hpp"

namespace cutcp::opencl {

const Device& best_of(std::span<const Device> available);

/// See cutcp::find_devices.
std::vector<Device> select(std::span<const Device> available, std::string_view selection);

/// The devices worth sharing one map among: the discrete GPUs, or else the other GPUs, or else the
/// devices of one CPU runtime, since two runtimes would compete for the same cores.
std::vector<Device> cooperating(std::span<const Device> available);

}  // namespace cutcp::opencl
