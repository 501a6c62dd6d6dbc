// The parts of a result in words, alike in every table and page. Records that a file left out
// give no words. The text is not yet printable.
#pragma once

#include <string>

#include "cutcp/bench/result.hpp"

namespace cutcp::bench {

/// Such as "203×203×203".
std::string lattice_size(const WorkloadRecord& workload);

/// Such as "99,999 atoms, 203×203×203 points, 5,000,000,000 pairs".
std::string workload_size(const WorkloadRecord& workload);

/// Such as "cutoff 12 Å, spacing 0.5 Å, exclusion 1 Å, single precision".
std::string settings_list(const SettingsRecord& settings);

/// Such as "NVIDIA CUDA, driver 580.95".
std::string runtime_name(const DeviceRecord& device);

/// Whether the kernel is one that may use vendor instructions and be tuned.
bool is_optimized(const KernelRecord& kernel);

/// "classic", "reference", or such as "tiled, vendor" and "tiled, portable".
std::string variant_name(const KernelRecord& kernel);

/// The user's own kernel source and build options, if any.
std::string user_changes(const KernelRecord& kernel);

/// What a sustained load showed, and its energy; none if there was no such load.
std::vector<std::string> sustained_lines(const Result& result);

}  // namespace cutcp::bench
