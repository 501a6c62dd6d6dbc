// The parts of a result in words, alike in every table and page. Records that a file left out
// give no words. The text is not yet printable.
#pragma once

#include <fmt/core.h>

#include <string>

#include "cutcp/bench/result.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {

/// Such as "1 run" or "3 runs".
std::string count_of(std::size_t count, const char* noun);

/// Such as "driver 580.95". Empty if the value is.
std::string titled(const char* title, const std::string& value);

/// A map's items, such as "tile_z=4 work_group=128".
std::string assignments(const auto& items, const char* pattern = "{}={}") {
  std::string list;
  for (const auto& [name, value] : items) {
    list = join({list, fmt::format(fmt::runtime(pattern), name, value)}, " ");
  }
  return list;
}

/// Such as "203×203×203".
std::string lattice_size(const WorkloadRecord& workload);

/// Such as "water:100", or "water:100, float64" for a test of the suite.
std::string workload_title(const Result& result);

/// Such as "99,999 atoms, 203×203×203 points, 5,000,000,000 pairs".
std::string workload_size(const WorkloadRecord& workload);

/// Such as "cutoff 12 Å, spacing 0.5 Å, exclusion 1 Å, single precision".
std::string settings_list(const SettingsRecord& settings);

/// Such as "NVIDIA CUDA, driver 580.95".
std::string runtime_name(const DeviceRecord& device);

/// Such as "132 units" or "8 cores", and "1980 MHz". Empty if the device did not say.
std::string units_of(const DeviceRecord& device);
std::string clock_of(const DeviceRecord& device);

/// Whether the kernel is one that may use vendor instructions and be tuned.
bool is_optimized(const KernelRecord& kernel);

/// "classic", "reference", or such as "tiled, vendor" and "tiled, portable".
std::string variant_name(const KernelRecord& kernel);

/// The user's own kernel source, build options and settings of the runtime, if any.
std::string user_changes(const Result& result);

/// What a sustained load showed, and its energy; none if there was no such load.
std::vector<std::string> sustained_lines(const Result& result);

}  // namespace cutcp::bench
