// Preloaded into the program, this makes OpenCL misbehave in the ways that CUTCP_FAULT lists:
//
//   allocation N   the Nth buffer, and all later ones, cannot be created
//   launch N       the Nth launch of a kernel that sums, and all later ones, fail
//   idle N         those launches report success and do nothing
//   skip N         only the Nth does so
//   tiled N        launches of `tiled` with over N work-groups do nothing
//   crash N        the Nth ends the process with a segmentation fault
//   hang N         the Nth never returns
//   unchecked N    the Nth launch of the kernel that checks does nothing
//   spoil N        in every Nth slab that is downloaded, the lowest bit of value 100 is flipped
//   clock N        event times are N percent of the truth
//   late N         but only after the Nth launch that sums
//   patch 1        the compiler spoils 8 x 8 points inside the lattice
//   tiny 1         the device is a GPU that claims one compute unit at 12 MHz
//   simulator 1    the device has OpenCL 1.0, and the calls that simulators lack end the process
//   trace 1        each program, queue and launch gets a line on standard error
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)  // The functions below must be seen from outside.
#include <CL/cl.h>
#pragma GCC visibility pop
#include <dlfcn.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

namespace {

// The fault's number, or -1 if another fault was asked for.
int number_of(std::string_view fault) {
  const char* asked = std::getenv("CUTCP_FAULT");
  const std::size_t at = std::string_view(asked != nullptr ? asked : "").find(fault);
  return at == std::string_view::npos ? -1 : std::atoi(asked + at + fault.size());
}

void trace(const std::string& line) {
  if (number_of("trace") > 0) std::fputs((line + '\n').c_str(), stderr);
}

std::atomic<int> sums;

bool strikes(std::string_view fault, int call) {
  return number_of(fault) > 0 && call >= number_of(fault);
}

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

std::string name_of(cl_kernel kernel) {
  std::array<char, 64> name{};
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return name.data();
}

bool is_named(cl_kernel kernel, std::string_view start) {
  return name_of(kernel).starts_with(start);
}

void refuse_on_a_simulator(const char* call) {
  if (number_of("simulator") <= 0) return;
  std::fprintf(stderr, "a simulator has no %s\n", call);
  std::_Exit(9);
}

// Other downloads than a slab's follow no sum.
thread_local bool has_summed = false;

bool spoils_download() {
  static std::atomic<int> slabs;
  return std::exchange(has_summed, false) && number_of("spoil") > 0 &&
         ++slabs % number_of("spoil") == 0;
}

void spoil(void* values) {
  static_cast<cl_uint*>(values)[100] ^= 1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's names vary.
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* memory,
                      cl_int* status) {
  static std::atomic<int> calls;
  if (!strikes("allocation", ++calls)) {
    return REAL(clCreateBuffer)(context, flags, size, memory, status);
  }
  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  trace("launch " + name_of(kernel) + ' ' + std::to_string(*global));
  static std::atomic<int> checks;
  const int call = is_named(kernel, "sum_") ? ++sums : 0;
  const int check = is_named(kernel, "check_") ? ++checks : 0;
  if (strikes("launch", call)) return CL_OUT_OF_RESOURCES;
  if (call == number_of("crash")) {
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (call == number_of("hang")) std::this_thread::sleep_for(std::chrono::hours(1));
  const bool too_large =
      is_named(kernel, "sum_tiled") && strikes("tiled", static_cast<int>(*global / *local) - 1);
  if (too_large || strikes("idle", call) || call == number_of("skip") ||
      check == number_of("unchecked")) {
    return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  has_summed = check == 0 && (has_summed || call > 0);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      wait_list, event);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event* wait_list, cl_event* event, cl_int* status) {
  refuse_on_a_simulator("clEnqueueMapBuffer");
  void* values = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, waits,
                                          wait_list, event, status);
  if (spoils_download()) spoil(values);
  return values;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* values, cl_uint waits, const cl_event* wait_list,
                           cl_event* event) {
  const bool spoils = size > 400 && spoils_download();
  const cl_int status = REAL(clEnqueueReadBuffer)(queue, buffer, spoils ? CL_TRUE : blocking,
                                                  offset, size, values, waits, wait_list, event);
  if (spoils) spoil(values);
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                               size_t* written) {
  const cl_int status = REAL(clGetEventProfilingInfo)(event, name, size, value, written);
  if (number_of("clock") >= 0 && sums > number_of("late") && value != nullptr) {
    auto& time = *static_cast<cl_ulong*>(value);
    time = time / 100 * number_of("clock");
  }
  return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  trace("program");
  std::string text = lengths != nullptr ? std::string(*texts, *lengths) : *texts;
  const std::string store = "potential[index_in_slab(geometry, point)] = value";
  if (const std::size_t at = text.find(store); at != std::string::npos && number_of("patch") > 0) {
    text.insert(at + store.size(), " + (point.x / 8 == 2 && point.y / 8 == 2 && point.z == 19)");
  }
  const char* edited = text.c_str();
  return REAL(clCreateProgramWithSource)(context, count, &edited, nullptr, status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  trace("queue");
  return REAL(clCreateCommandQueue)(context, device, properties, status);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* written) {
  const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, written);
  if (value == nullptr) return status;
  const auto claim = [&](const char* fault, cl_device_info about, const auto& claimed) {
    if (number_of(fault) > 0 && name == about) std::memcpy(value, &claimed, sizeof claimed);
  };
  claim("tiny", CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
  claim("tiny", CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{1});
  claim("tiny", CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{12});
  claim("simulator", CL_DEVICE_VERSION, "OpenCL 1.0");
  claim("simulator", CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t{16});
  claim("simulator", CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{16384});
  return status;
}

#define ABSENT_ON_SIMULATORS(function, parameters, ...) \
  cl_int function parameters {                          \
    refuse_on_a_simulator(#function);                   \
    return REAL(function)(__VA_ARGS__);                 \
  }
ABSENT_ON_SIMULATORS(clEnqueueFillBuffer,
                     (cl_command_queue a, cl_mem b, const void* c, size_t d, size_t e, size_t f,
                      cl_uint g, const cl_event* h, cl_event* i),
                     a, b, c, d, e, f, g, h, i)
ABSENT_ON_SIMULATORS(clEnqueueBarrierWithWaitList,
                     (cl_command_queue a, cl_uint b, const cl_event* c, cl_event* d), a, b, c, d)
ABSENT_ON_SIMULATORS(clGetEventInfo, (cl_event a, cl_event_info b, size_t c, void* d, size_t* e), a,
                     b, c, d, e)
ABSENT_ON_SIMULATORS(clGetKernelInfo, (cl_kernel a, cl_kernel_info b, size_t c, void* d, size_t* e),
                     a, b, c, d, e)
ABSENT_ON_SIMULATORS(clGetProgramBuildInfo,
                     (cl_program a, cl_device_id b, cl_program_build_info c, size_t d, void* e,
                      size_t* f),
                     a, b, c, d, e, f)
ABSENT_ON_SIMULATORS(clReleaseDevice, (cl_device_id a), a)
ABSENT_ON_SIMULATORS(clRetainDevice, (cl_device_id a), a)
ABSENT_ON_SIMULATORS(clRetainContext, (cl_context a), a)
ABSENT_ON_SIMULATORS(clRetainCommandQueue, (cl_command_queue a), a)
ABSENT_ON_SIMULATORS(clRetainProgram, (cl_program a), a)
ABSENT_ON_SIMULATORS(clRetainKernel, (cl_kernel a), a)
ABSENT_ON_SIMULATORS(clRetainMemObject, (cl_mem a), a)
ABSENT_ON_SIMULATORS(clRetainEvent, (cl_event a), a)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
