#include "opencl/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"

namespace cutcp::opencl {

Context::Context(const Device& device) : device_(device), handle_(handle_of(device)) {
  cl_int status = CL_SUCCESS;
  context_ = cl::Context(handle_, nullptr, nullptr, nullptr, &status);
  CHECK_ERROR("clCreateContext", status);
  if (pinning_flags(device)) mapper_ = queue();
}

const cl::Program& Context::program(const ProgramSource& source) {
  const std::string key = source.name + ' ' + source.options;
  if (const auto found = programs_.find(key); found != programs_.end()) {
    return found->second.program;
  }
  cl_int status = CL_SUCCESS;
  const cl::Program program(context_, source.text, false, &status);
  CHECK_ERROR("clCreateProgramWithSource", status);
  status = clBuildProgram(program(), 1, &handle_(), source.options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
    const std::string log = build_log(program);
    throw BuildError(
        fmt::format("building '{}' for {} failed with {} (options: {})\n{}", source.name,
                    full_name(device_), status_name(status), source.options, log),
        {source, log});
  }
  CHECK_ERROR("clBuildProgram", status);
  return programs_.emplace(key, Built{source, program}).first->second.program;
}

std::string Context::build_log(const cl::Program& program) const {
  std::string log;
  CHECK_ERROR("clGetProgramBuildInfo", program.getBuildInfo(handle_, CL_PROGRAM_BUILD_LOG, &log));
  return log;
}

cl::Kernel Context::kernel(const ProgramSource& source, const char* name) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(program(source), name, &status);
  CHECK_ERROR("clCreateKernel", status);
  return kernel;
}

int Context::max_work_group(const cl::Kernel& kernel) const {
  std::size_t size = 0;
  CHECK_ERROR("clGetKernelWorkGroupInfo",
              kernel.getWorkGroupInfo(handle_, CL_KERNEL_WORK_GROUP_SIZE, &size));
  return std::min(static_cast<int>(size), device_.max_work_group);
}

std::vector<BuildRecord> Context::builds() const {
  std::vector<BuildRecord> records;
  for (const auto& [key, built] : programs_) {
    cl_int status = CL_SUCCESS;
    const auto binaries = built.program.getInfo<CL_PROGRAM_BINARIES>(&status);
    CHECK_ERROR("clGetProgramInfo", status);
    records.push_back({built.source, build_log(built.program), binaries.at(0)});
  }
  return records;
}

cl::CommandQueue Context::queue(bool profiles) const {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(context_, handle_, profiles ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
  CHECK_ERROR("clCreateCommandQueue", status);
  return queue;
}

cl::Buffer Context::buffer(std::size_t bytes, cl_mem_flags flags, void* host_memory) const {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context_, flags, bytes, host_memory, &status);
  CHECK_ERROR("clCreateBuffer", status);
  return buffer;
}

// A mapped buffer is the only pinned memory that OpenCL offers, so its size limit applies.
bool Context::can_pin(std::size_t bytes) const {
  return pinning_flags(device_) && bytes <= device_.max_buffer_bytes;
}

std::shared_ptr<std::byte> Context::pinned_memory(std::size_t bytes) const {
  const cl::Buffer pinned = buffer(bytes, CL_MEM_READ_WRITE | pinning_flags(device_).value_or(0));
  cl_int status = CL_SUCCESS;
  void* memory = mapper_.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes,
                                          nullptr, nullptr, &status);
  CHECK_ERROR("clEnqueueMapBuffer", status);
  // A deleter cannot throw, and a failure here loses nothing.
  return {static_cast<std::byte*>(memory), [pinned, mapper = mapper_](std::byte* mapped) {
            mapper.enqueueUnmapMemObject(pinned, mapped);
            mapper.finish();
          }};
}

}  // namespace cutcp::opencl
