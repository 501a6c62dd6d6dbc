// The OpenCL devices of this machine.
#pragma once

#include <cstdint>
#include <map>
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
  std::string board_name;   ///< the model, where `name` is only an instruction set, as on AMD
  std::string pci_address;  ///< such as "0000:3b:00.0", where offered
  std::string uuid;         ///< where offered; it identifies a machine
  std::string version;      ///< of OpenCL, such as "3.0"
  std::string extensions;   ///< their names, with spaces between
  bool too_old = false;     ///< older than OpenCL 1.2: it is listed, but cannot be used
  /// The environment variables that are set and change its results, such as POCL_KERNELLIB_NAME.
  std::map<std::string, std::string> environment;
  /// Of a CPU's compute units, those that this process may keep busy. 0 for other devices.
  int usable_cores = 0;
};

/// The name that its owner knows, such as "NVIDIA H200", "AMD Radeon RX 6800 (gfx1030)" or
/// "AMD EPYC 7543 (64 cores on PoCL 7.1)".
CUTCP_API std::string full_name(const Device& device);

/// The devices of all platforms. Throws SystemError, saying what to install, if there are none.
CUTCP_API const std::vector<Device>& devices();

/// The best device: discrete GPUs, other GPUs, then CPUs, each by an estimate of its speed.
CUTCP_API Device default_device();

/// The devices that a comma-separated list names. An entry is an index, "gpu" or "cpu" (the best
/// of that type), part of a name, or "all" that can be used. Throws InputError, listing the
/// devices, if an entry matches none, or different models.
CUTCP_API std::vector<Device> find_devices(std::string_view selection);

}  // namespace cutcp
