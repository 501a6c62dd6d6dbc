// Preloaded into the program, this makes OpenCL misbehave as the variable CUTCP_FAULT says:
//
//   allocation N   the Nth buffer, and all later ones, cannot be created
//   launch N       the Nth launch of a kernel that sums, and all later ones, fail
//   idle N         those launches report success and do nothing
//   clock N        event times are N percent of the truth
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)  // The functions below must be seen from outside.
#include <CL/cl.h>
#pragma GCC visibility pop
#include <dlfcn.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <string_view>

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

bool sums(cl_kernel kernel) {
  std::array<char, 64> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return std::string_view(name.data()).starts_with("sum_");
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
  static std::atomic<int> calls;
  const int call = sums(kernel) ? ++calls : 0;
  if (strikes("launch", call)) return CL_OUT_OF_RESOURCES;
  if (strikes("idle", call)) return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                      wait_list, event);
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
