#include "opencl/launch.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "opencl/quirks.hpp"

namespace cutcp::opencl {
namespace {

cl::Event enqueue(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                  WorkGroup group) {
  cl::Event event;
  CHECK_ERROR("clEnqueueNDRangeKernel",
              queue.enqueueNDRangeKernel(kernel, cl::NullRange, global_size(items, group),
                                         group.size, nullptr, &event));
  return event;
}

// Waits for the last launch of a kernel of this name, on any queue of the process.
cl::Event enqueue_in_turn(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                          WorkGroup group) {
  static std::mutex mutex;
  // Never destroyed: a driver may be unloaded before static destructors run.
  static auto* const last_launches = new std::map<std::string, cl::Event>;
  std::string name;
  CHECK_ERROR("clGetKernelInfo", kernel.getInfo(CL_KERNEL_FUNCTION_NAME, &name));
  const std::lock_guard lock(mutex);
  cl::Event& last = (*last_launches)[name];
  if (last() != nullptr) last.wait();  // If it failed, that is for its own caller to report.
  return last = enqueue(queue, kernel, items, group);
}

}  // namespace

cl::Event launch(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                 WorkGroup group) {
  cl::Device device;
  CHECK_ERROR("clGetCommandQueueInfo", queue.getInfo(CL_QUEUE_DEVICE, &device));
  return (fails_on_overlapping_launches(device) ? enqueue_in_turn : enqueue)(queue, kernel, items,
                                                                             group);
}

void CommandLog::append(const CommandLog& other) {
  for (const auto kind : {&CommandLog::uploads, &CommandLog::kernels, &CommandLog::downloads}) {
    (this->*kind).insert((this->*kind).end(), (other.*kind).begin(), (other.*kind).end());
  }
  kernel_seconds_by_host += other.kernel_seconds_by_host;
}

double busy_seconds(const std::vector<cl::Event>& events) {
  std::vector<std::pair<cl_ulong, cl_ulong>> intervals;
  for (const cl::Event& event : events) {
    cl_int outcome = CL_COMPLETE;
    CHECK_ERROR("clGetEventInfo", event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &outcome));
    CHECK_ERROR("a command on the device", std::min(outcome, CL_COMPLETE));
    auto& [start, end] = intervals.emplace_back();
    CHECK_ERROR("clGetEventProfilingInfo",
                event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start));
    CHECK_ERROR("clGetEventProfilingInfo", event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end));
  }
  std::sort(intervals.begin(), intervals.end());
  cl_ulong nanoseconds = 0;
  cl_ulong covered_until = 0;
  for (const auto& [start, end] : intervals) {
    const cl_ulong from = std::max(start, covered_until);
    if (end > from) nanoseconds += end - from;
    covered_until = std::max(covered_until, end);
  }
  return 1e-9 * static_cast<double>(nanoseconds);
}

}  // namespace cutcp::opencl
