#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "opencl/context.hpp"

namespace cutcp {
namespace {

struct Inventory {
  std::vector<Device> devices;
  std::vector<cl::Device> handles;
};

template <cl_uint Name, class Object>
auto query(const Object& object) {
  cl_int status = CL_SUCCESS;
  auto value = object.template getInfo<Name>(&status);
  CHECK_ERROR("clGetDeviceInfo or clGetPlatformInfo", status);
  return value;
}

// Drivers pad their strings with spaces and with zero bytes.
std::string trimmed(std::string text) {
  const std::string_view padding(" \0", 2);
  text.erase(text.find_last_not_of(padding) + 1);
  return text.erase(0, text.find_first_not_of(padding));
}

DeviceType type_of(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  if ((bits & CL_DEVICE_TYPE_ACCELERATOR) != 0) return DeviceType::accelerator;
  return DeviceType::other;
}

Device describe(const cl::Device& handle, const cl::Platform& platform) {
  Device device;
  device.name = trimmed(query<CL_DEVICE_NAME>(handle));
  device.vendor = trimmed(query<CL_DEVICE_VENDOR>(handle));
  device.platform = trimmed(query<CL_PLATFORM_NAME>(platform));
  device.driver = trimmed(query<CL_DRIVER_VERSION>(handle));
  device.type = type_of(query<CL_DEVICE_TYPE>(handle));
  cl_bool unified = CL_FALSE;
  CHECK_ERROR("clGetDeviceInfo", handle.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified));
  device.shares_host_memory = unified == CL_TRUE;
  device.has_float64 = query<CL_DEVICE_EXTENSIONS>(handle).find("cl_khr_fp64") != std::string::npos;
  device.compute_units = static_cast<int>(query<CL_DEVICE_MAX_COMPUTE_UNITS>(handle));
  device.clock_mhz = static_cast<int>(query<CL_DEVICE_MAX_CLOCK_FREQUENCY>(handle));
  device.max_work_group =
      static_cast<int>(std::min(query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(handle),
                                query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(handle)[0]));
  device.memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(handle);
  device.max_buffer_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(handle);
  device.local_memory_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(handle);
  return device;
}

Inventory discover() {
  std::vector<cl::Platform> platforms;
  const cl_int status = cl::Platform::get(&platforms);
  if (status != CL_PLATFORM_NOT_FOUND_KHR) CHECK_ERROR("clGetPlatformIDs", status);

  Inventory found;
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    std::vector<cl::Device> handles;
    // A driver that is installed without its hardware is common, and is no error.
    const cl_int listed = platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &handles);
    if (listed != CL_DEVICE_NOT_FOUND) CHECK_ERROR("clGetDeviceIDs", listed);
    for (const cl::Device& handle : handles) {
      Device device = describe(handle, platforms[p]);
      device.index = static_cast<int>(found.devices.size());
      device.platform_index = static_cast<int>(p);
      found.devices.push_back(device);
      found.handles.push_back(handle);
    }
  }
  if (found.devices.empty()) {
    throw SystemError(fmt::format(
        "no OpenCL {} found; install your GPU's OpenCL driver, or PoCL for the CPU (on Debian and "
        "Ubuntu: apt install pocl-opencl-icd)",
        platforms.empty() ? "platform" : "device"));
  }
  return found;
}

// Never destroyed: a driver may be unloaded before static destructors run.
const Inventory& inventory() {
  static const Inventory* const found = new Inventory(discover());
  return *found;
}

}  // namespace

const std::vector<Device>& devices() {
  return inventory().devices;
}

cl::Device opencl::handle_of(const Device& device) {
  const std::vector<cl::Device>& handles = inventory().handles;
  if (device.index < 0 || device.index >= std::ssize(handles)) {
    throw InputError(fmt::format("there is no device {}", device.index));
  }
  return handles[device.index];
}

}  // namespace cutcp
