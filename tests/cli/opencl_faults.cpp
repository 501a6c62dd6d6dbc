// Preloaded into the program, this makes OpenCL misbehave as the variable CUTCP_FAULT says:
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
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)  // The functions below must be seen from outside.
#include <CL/cl.h>
#pragma GCC visibility pop
#include <dlfcn.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>

namespace {

// The fault's number, or -1 if another fault was asked for.
int number_of(std::string_view fault) {
  const char* asked = std::getenv("CUTCP_FAULT");
  if (asked == nullptr || !std::string_view(asked).starts_with(fault)) return -1;
  return std::atoi(asked + fault.size());
}

bool strikes(std::string_view fault, int call) {
  return number_of(fault) > 0 && call >= number_of(fault);
}

bool is_named(cl_kernel kernel, std::string_view start) {
  std::array<char, 64> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return std::string_view(name.data()).starts_with(start);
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

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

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
  static std::atomic<int> sums;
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
  if (number_of("clock") >= 0 && value != nullptr) {
    auto& time = *static_cast<cl_ulong*>(value);
    time = time / 100 * number_of("clock");
  }
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
