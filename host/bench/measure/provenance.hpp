// Where a result comes from.
#pragma once

#include <string>

#include "bench/records/result.hpp"
#include "cutcp/solver.hpp"

namespace cutcp::bench {

/// A report of this program on this host, today, with no results yet.
Report start_report(const std::string& label);

DeviceRecord device_record(const Device& device);
/// The host's processor, in the role of the reference kernel's device.
Device host_as_device();

/// A fingerprint of the source text that these options give the kernel on this device.
std::string source_hash(const Device& device, const SolverOptions& options);

}  // namespace cutcp::bench
