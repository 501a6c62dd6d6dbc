// An OpenCL driver that only describes devices. It offers the platforms whose short names are in
// the variable CUTCP_FAKE_PLATFORMS. Like a driver of OpenCL 1.1, it has no clRetainDevice.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

using Answers = std::map<cl_uint, std::string>;

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's headers choose these names.
struct _cl_device_id {
  const cl_icd_dispatch* dispatch;
  Answers answers;
};

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
  Answers answers;
  cl_int status;
  _cl_device_id device;
};
// NOLINTEND(bugprone-reserved-identifier)

namespace {

template <class Value>
std::string bytes(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Object>
cl_int answer(Object* object, cl_uint name, size_t room, void* out, size_t* size) {
  const auto found = object->answers.find(name);
  if (found == object->answers.end()) return CL_INVALID_VALUE;
  if (out != nullptr && room < found->second.size()) return CL_INVALID_VALUE;
  if (out != nullptr) std::ranges::copy(found->second, static_cast<char*>(out));
  if (size != nullptr) *size = found->second.size();
  return CL_SUCCESS;
}

cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint, cl_device_id* out,
                    cl_uint* count) {
  if (platform->status != CL_SUCCESS) return platform->status;
  if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  if (out != nullptr) *out = &platform->device;
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

const cl_icd_dispatch dispatch{.clGetPlatformInfo = answer<_cl_platform_id>,
                               .clGetDeviceIDs = list_devices,
                               .clGetDeviceInfo = answer<_cl_device_id>};

_cl_platform_id platform(const std::string& name, cl_int status, Answers device = {}) {
  return {&dispatch,
          {{CL_PLATFORM_NAME, name + '\0'},
           {CL_PLATFORM_VERSION, bytes("OpenCL 1.2")},
           {CL_PLATFORM_EXTENSIONS, bytes("cl_khr_icd")},
           {CL_PLATFORM_ICD_SUFFIX_KHR, bytes("FAKE")}},
          status,
          {&dispatch, std::move(device)}};
}

Answers gpu(const std::string& name, cl_uint units, Answers own) {
  own.insert({{CL_DEVICE_NAME, name + '\0'},
              {CL_DEVICE_VENDOR, bytes("a maker")},
              {CL_DRIVER_VERSION, bytes("1")},
              {CL_DEVICE_VERSION, bytes("OpenCL 2.0 ")},
              {CL_DEVICE_EXTENSIONS, bytes("")},
              {CL_DEVICE_TYPE, bytes(cl_device_type{CL_DEVICE_TYPE_GPU})},
              {CL_DEVICE_HOST_UNIFIED_MEMORY, bytes(cl_bool{CL_FALSE})},
              {CL_DEVICE_MAX_COMPUTE_UNITS, bytes(units)},
              {CL_DEVICE_MAX_CLOCK_FREQUENCY, bytes(cl_uint{2400})},
              {CL_DEVICE_MAX_WORK_GROUP_SIZE, bytes(size_t{256})},
              {CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes(std::array<size_t, 3>{256, 256, 256})},
              {CL_DEVICE_GLOBAL_MEM_SIZE, bytes(cl_ulong{1} << 33)},
              {CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes(cl_ulong{1} << 31)},
              {CL_DEVICE_LOCAL_MEM_SIZE, bytes(cl_ulong{1} << 16)}});
  return own;
}

Answers radeon() {
  // AMD's cl_device_topology_amd, which newer headers lack.
  const struct {
    cl_uint type;
    std::array<cl_char, 17> unused;
    cl_uchar bus, device, function;
  } place{.type = 1, .bus = 0xc3, .device = 1, .function = 2};
  return gpu("gfx1100", 48,
             {{CL_DEVICE_EXTENSIONS, bytes("cl_khr_fp64 cl_amd_device_attribute_query ")},
              {CL_DEVICE_BOARD_NAME_AMD, bytes("Radeon RX 7900 XTX ")},
              {CL_DEVICE_TOPOLOGY_AMD, bytes(place)}});
}

Answers arc() {
  const std::array<cl_uchar, 16> uuid{0x86, 0x80, 0xa6, 0x56, 5,  0,  7,  8,
                                      9,    10,   11,   12,   13, 14, 15, 0xff};
  return gpu("Intel(R) Arc(TM) A310 Graphics", 96,
             {{CL_DEVICE_EXTENSIONS, bytes("cl_khr_device_uuid cl_khr_pci_bus_info")},
              {CL_DEVICE_PCI_BUS_INFO_KHR, bytes(cl_device_pci_bus_info_khr{1, 0x3b, 0, 0})},
              {CL_DEVICE_UUID_KHR, bytes(uuid)}});
}

std::map<std::string, _cl_platform_id> all_platforms() {
  return {{"amd", platform("AMD Accelerated Parallel Processing", CL_SUCCESS, radeon())},
          {"intel", platform("Intel(R) OpenCL Graphics", CL_SUCCESS, arc())},
          {"old", platform("Clover", CL_SUCCESS,
                           gpu("POLARIS10", 999, {{CL_DEVICE_VERSION, bytes("OpenCL 1.1 Mesa")}}))},
          {"broken", platform("ARM Platform", CL_OUT_OF_HOST_MEMORY)},
          {"silent", platform("Silent", CL_SUCCESS)},
          {"empty", platform("rusticl", CL_DEVICE_NOT_FOUND)}};
}

cl_int list_platforms(cl_uint, cl_platform_id* out, cl_uint* count) {
  static auto platforms = all_platforms();
  const char* asked = std::getenv("CUTCP_FAKE_PLATFORMS");
  std::vector<cl_platform_id> offered;
  for (auto& [name, one] : platforms) {
    if (asked != nullptr && std::string(asked).find(name) != std::string::npos)
      offered.push_back(&one);
  }
  if (out != nullptr) std::ranges::copy(offered, out);
  if (count != nullptr) *count = offered.size();
  return CL_SUCCESS;
}

}  // namespace

// The one function that a loader looks up by name.
extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(
    const char* name) {
  const std::string wanted = name;
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(dispatch.clGetPlatformInfo);
  return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
