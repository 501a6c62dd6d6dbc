// Asking the drivers for their devices. It goes through OpenCL's C functions, since the C++ ones
// call clRetainDevice, which a driver older than 1.2 may not have.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cutcp/error.hpp"
#include "cutcp/internal/warnings.hpp"
#include "opencl/context.hpp"
#include "opencl/loader.hpp"
#include "opencl/quirks.hpp"
#include "support/host.hpp"

namespace cutcp {
namespace {

// From extensions, which not every system's headers have.
constexpr cl_device_info uuid_khr = 0x106A;
constexpr cl_device_info pci_bus_info_khr = 0x410F;
constexpr cl_device_info topology_amd = 0x4037;
constexpr cl_device_info board_name_amd = 0x4038;

struct Inventory {
  std::vector<Device> devices;
  std::vector<cl_device_id> handles;
  std::vector<std::string> broken;
  std::vector<std::string> empty;
};

// Drivers pad their strings with spaces and with zero bytes.
std::string trimmed(std::string text) {
  text.erase(std::min(text.find('\0'), text.size()));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

template <class Handle, class Query>
std::string text_of(Handle handle, Query query, cl_uint name) {
  std::size_t size = 0;
  CHECK_ERROR("a query of the driver", query(handle, name, 0, nullptr, &size));
  std::string text(size, '\0');
  CHECK_ERROR("a query of the driver", query(handle, name, size, text.data(), nullptr));
  return trimmed(text);
}

template <class Value>
Value value_of(cl_device_id handle, cl_device_info name) {
  Value value{};
  CHECK_ERROR("clGetDeviceInfo", clGetDeviceInfo(handle, name, sizeof value, &value, nullptr));
  return value;
}

// A device that keeps one of these to itself is still of use.
void identify(Device& device, cl_device_id handle) {
  const auto offers = [&](std::string_view extension, cl_device_info name, auto& value) {
    return opencl::has_extension(device, extension) &&
           clGetDeviceInfo(handle, name, sizeof value, &value, nullptr) == CL_SUCCESS;
  };
  const auto set_address = [&](unsigned domain, unsigned bus, unsigned slot, unsigned function) {
    device.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
  };
  const std::string_view amd = "cl_amd_device_attribute_query";
  if (std::array<char, 256> name{}; offers(amd, board_name_amd, name)) {
    device.board_name = trimmed({name.begin(), name.end()});
  }
  if (std::array<cl_uint, 4> pci{}; offers("cl_khr_pci_bus_info", pci_bus_info_khr, pci)) {
    set_address(pci[0], pci[1], pci[2], pci[3]);
  } else if (std::array<cl_uchar, 24> at{}; offers(amd, topology_amd, at) && at[0] == 1) {
    set_address(0, at[21], at[22], at[23]);  // The 1 stands for PCIe. No domain is given.
  }
  if (std::array<cl_uchar, 16> uuid{}; offers("cl_khr_device_uuid", uuid_khr, uuid)) {
    device.uuid = fmt::format("{:02x}", fmt::join(uuid, ""));
    for (const int place : {20, 16, 12, 8}) device.uuid.insert(place, "-");
  }
}

DeviceType type_of(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  if ((bits & CL_DEVICE_TYPE_ACCELERATOR) != 0) return DeviceType::accelerator;
  return DeviceType::other;
}

Device describe(cl_device_id handle) {
  const auto text = [&](cl_device_info name) { return text_of(handle, clGetDeviceInfo, name); };
  Device device;
  device.name = text(CL_DEVICE_NAME);
  device.vendor = text(CL_DEVICE_VENDOR);
  device.driver = text(CL_DRIVER_VERSION);
  device.extensions = text(CL_DEVICE_EXTENSIONS);
  const std::string version = text(CL_DEVICE_VERSION);  // "OpenCL 1.2 and any words"
  device.version = version.substr(version.find(' ') + 1, 3);
  device.too_old = device.version == "1.0" || device.version == "1.1";
  device.type = type_of(value_of<cl_device_type>(handle, CL_DEVICE_TYPE));
  device.shares_host_memory =
      device.version != "1.0" && value_of<cl_bool>(handle, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  device.has_float64 = opencl::has_extension(device, "cl_khr_fp64");
  device.compute_units = static_cast<int>(value_of<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS));
  if (device.type == DeviceType::cpu)
    device.usable_cores = std::min(device.compute_units, host_threads());
  device.clock_mhz = static_cast<int>(value_of<cl_uint>(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY));
  const auto edges = value_of<std::array<std::size_t, 8>>(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  device.max_work_group = static_cast<int>(
      std::min(value_of<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE), edges[0]));
  device.memory_bytes = value_of<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.max_buffer_bytes = value_of<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.local_memory_bytes = value_of<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE);
  identify(device, handle);
  return device;
}

std::map<std::string, std::string> values_of(std::initializer_list<const char*> names) {
  std::map<std::string, std::string> variables;
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) variables[name] = value;
  }
  return variables;
}

// Those of a runtime's variables that change the device, or the code that is compiled for it. The
// others are for debugging, or name folders, which may name the user.
std::map<std::string, std::string> environment_of(const Device& device) {
  if (device.type == DeviceType::cpu && device.platform.starts_with("Intel")) {
    return values_of({"CL_CONFIG_CPU_EXPENSIVE_MEM_OPT", "CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE",
                      "CL_CONFIG_CPU_FORCE_MAX_WORK_GROUP_SIZE",
                      "CL_CONFIG_CPU_FORCE_PRIVATE_MEM_SIZE", "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR",
                      "CL_CONFIG_CPU_STREAMING_ALWAYS", "CL_CONFIG_CPU_TARGET_ARCH",
                      "CL_CONFIG_CPU_TBB_NUM_WORKERS", "CL_CONFIG_CPU_VECTORIZER_MODE",
                      "CL_CONFIG_USE_FAST_RELAXED_MATH", "CL_CONFIG_USE_VECTORIZER",
                      "DPCPP_CPU_CU_AFFINITY", "DPCPP_CPU_NUM_CUS", "DPCPP_CPU_PLACES",
                      "DPCPP_CPU_SCHEDULE"});
  }
  if (!opencl::is_pocl(device.platform)) return {};
  return values_of({"POCL_AFFINITY",
                    "POCL_CPU_LOCAL_MEM_SIZE",
                    "POCL_CPU_MAX_CU_COUNT",
                    "POCL_DEVICES",
                    "POCL_EXTRA_BUILD_FLAGS",
                    "POCL_FORCE_PARALLEL_OUTER_LOOP",
                    "POCL_FULL_REPLICATION_THRESHOLD",
                    "POCL_KERNELLIB_NAME",
                    "POCL_LLVM_ALWAYS_INLINE",
                    "POCL_LLVM_CPU_NAME",
                    "POCL_MAX_COMPUTE_UNITS",
                    "POCL_MAX_PTHREAD_COUNT",
                    "POCL_MAX_WORK_GROUP_SIZE",
                    "POCL_MEMORY_LIMIT",
                    "POCL_PREGION_VALUE_REMAT",
                    "POCL_PTHREAD_MIN_THREADS",
                    "POCL_VECTORIZER_FORCE_VECTOR_WIDTH",
                    "POCL_VECTORIZER_PREFER_VECTOR_WIDTH",
                    "POCL_WILOOPS_MAX_UNROLL_COUNT",
                    "POCL_WORK_GROUP_METHOD",
                    "POCL_WORK_GROUP_SPECIALIZATION"});
}

std::vector<cl_device_id> handles_of(cl_platform_id platform) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) return {};
  CHECK_ERROR("clGetDeviceIDs", status);
  std::vector<cl_device_id> handles(count);
  if (count == 0) return handles;
  CHECK_ERROR("clGetDeviceIDs",
              clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, handles.data(), nullptr));
  return handles;
}

void add_platform(cl_platform_id platform, int index, Inventory& found) {
  std::string name = fmt::format("number {}", index);
  try {
    name = text_of(platform, clGetPlatformInfo, CL_PLATFORM_NAME);
    const std::vector<cl_device_id> handles = handles_of(platform);
    for (cl_device_id handle : handles) {
      Device device = describe(handle);
      device.index = static_cast<int>(found.devices.size());
      device.platform = name;
      device.platform_index = index;
      device.environment = environment_of(device);
      found.devices.push_back(device);
      found.handles.push_back(handle);
    }
    if (!handles.empty()) return;
    found.empty.push_back(fmt::format(
        "the OpenCL platform '{}' offers no device{}", name,
        opencl::is_pocl(name) ? "; set POCL_CACHE_DIR to a folder that it can write to" : ""));
  } catch (const SystemError& error) {
    found.broken.push_back(
        fmt::format("the OpenCL platform '{}' is broken: {}", name, error.what()));
  }
}

Inventory discover() {
  if constexpr (CUTCP_LOADS_OPENCL != 0) opencl::load();
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  CHECK_ERROR("clGetPlatformIDs", status);
  std::vector<cl_platform_id> platforms(count);
  if (count > 0)
    CHECK_ERROR("clGetPlatformIDs", clGetPlatformIDs(count, platforms.data(), nullptr));
  Inventory found;
  for (int index = 0; index < std::ssize(platforms); ++index) {
    add_platform(platforms[index], index, found);
  }
  return found;
}

// Never destroyed, so that the destructors of a program's own statics may still use it.
const Inventory& inventory() {
  static const Inventory* const found = new Inventory(discover());
  return *found;
}

}  // namespace

const std::vector<Device>& devices() {
  const Inventory& found = inventory();
  if (!found.devices.empty()) return found.devices;
  std::string causes;
  for (const auto* messages : {&found.broken, &found.empty}) {
    for (const std::string& message : *messages) causes += message + "; ";
  }
  throw SystemError(fmt::format(
      "no OpenCL {} found; {}{}install your GPU's OpenCL driver, or PoCL for the CPU (on Debian "
      "and Ubuntu: apt install pocl-opencl-icd)",
      causes.empty() ? "platform" : "device", causes, causes.empty() ? "" : "or "));
}

std::vector<std::string> broken_platforms() {
  return inventory().broken;
}

std::vector<std::string> empty_platforms() {
  return inventory().empty;
}

cl_device_id opencl::id_of(const Device& device) {
  if (device.index < 0 || device.index >= std::ssize(devices())) {
    throw InputError(fmt::format("there is no device {}", device.index));
  }
  return inventory().handles[device.index];
}

cl::Device opencl::handle_of(const Device& device) {
  cl_device_id id = id_of(device);
  if (devices()[device.index].too_old) {
    throw SystemError(fmt::format("{} is too old: its driver, {}, has OpenCL {}, and 1.2 is needed",
                                  full_name(device), device.platform, device.version));
  }
  return cl::Device(id, true);
}

}  // namespace cutcp
