// A portable build must start on a machine without OpenCL, so it is not linked to the loader. Here
// each of OpenCL's functions is a jump through a pointer, which load() sets. This is for x86-64.
#include "opencl/loader.hpp"

#include <cstdlib>

#include "cutcp/error.hpp"
#include "support/shared_library.hpp"

// The linker names any function that is missing here.
// clang-format off
#define EACH_FUNCTION(X) \
  X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) \
  X(clCreateKernel) X(clCreateProgramWithSource) X(clEnqueueBarrierWithWaitList) \
  X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) X(clEnqueueMapBuffer) X(clEnqueueNDRangeKernel) \
  X(clEnqueueReadBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clFinish) \
  X(clFlush) X(clGetCommandQueueInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
  X(clGetEventProfilingInfo) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clGetPlatformIDs) \
  X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clReleaseCommandQueue) \
  X(clReleaseContext) X(clReleaseDevice) X(clReleaseEvent) X(clReleaseKernel) \
  X(clReleaseMemObject) X(clReleaseProgram) X(clRetainCommandQueue) X(clRetainDevice) \
  X(clRetainEvent) X(clRetainKernel) X(clRetainMemObject) X(clRetainProgram) X(clSetKernelArg) \
  X(clWaitForEvents)
// clang-format on

#define DEFINE_JUMP(name)                                                                          \
  extern "C" {                                                                                     \
  [[gnu::used]] void* address_of_##name;                                                           \
  }                                                                                                \
  asm(".pushsection .text\n.globl " #name "\n.hidden " #name "\n" #name ": jmp *address_of_" #name \
      "(%rip)\n.popsection");
EACH_FUNCTION(DEFINE_JUMP)

namespace cutcp::opencl {

void load() {
  // Never closed, since drivers have threads of their own.
  const auto open = [](const std::string& folder) {
    return new SharedLibrary(folder + "libOpenCL.so.1", SharedLibrary::Scope::process);
  };
  const SharedLibrary* loader = open("");
  if (const char* conda = std::getenv("CONDA_PREFIX"); conda != nullptr && !loader->loaded()) {
    delete loader;
    loader = open(conda + std::string("/lib/"));
  }
  const auto find = [&](void*& address, const char* name) {
    address = loader->find(name);
    return address != nullptr;
  };
#define AND_FIND(name) &&find(address_of_##name, #name)
  if (loader->loaded() EACH_FUNCTION(AND_FIND)) return;
  delete loader;
  throw SystemError(
      "OpenCL 1.2's loader, libOpenCL.so.1, is missing; it comes with your GPU's OpenCL driver, or "
      "with PoCL for the CPU (on Debian and Ubuntu: apt install pocl-opencl-icd "
      "ocl-icd-libopencl1; on Fedora: dnf install pocl ocl-icd)");
}

}  // namespace cutcp::opencl
