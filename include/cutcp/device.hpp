// The OpenCL devices of this machine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/export.hpp"

namespace cutcp {

enum class DeviceType { gpu, cpu, accelerator, other };

/// "gpu", "cpu", "accelerator" or "other".
CUTCP_API std::string_view to_string(DeviceType type);

/// What a device reports of itself. Get one from the functions below.
struct Device {
  int index = 0;           ///< its place in devices()
  int platform_index = 0;  ///< devices of one runtime share it
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driver;
  DeviceType type = DeviceType::other;
  bool shares_host_memory = false;
  bool has_float64 = false;
  int compute_units = 0;
  int clock_mhz = 0;
  int max_work_group = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
};

/// The devices of all platforms. Throws SystemError, saying what to install, if there are none.
CUTCP_API const std::vector<Device>& devices();

/// The best device: discrete GPUs, other GPUs, then CPUs, each by compute units times clock.
CUTCP_API Device default_device();

/// The devices that a comma-separated list names. An entry is an index, "gpu" or "cpu" (the best
/// of that type), part of a name, or "all". Throws InputError, listing the devices, if an entry
/// matches none, or different models.
CUTCP_API std::vector<Device> find_devices(std::string_view selection);

}  // namespace cutcp
