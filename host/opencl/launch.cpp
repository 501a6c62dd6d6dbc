#include "opencl/launch.hpp"

#include <algorithm>
#include <utility>

namespace cutcp::opencl {

cl::Event launch(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                 WorkGroup group) {
  cl::Event event;
  CHECK_ERROR("clEnqueueNDRangeKernel",
              queue.enqueueNDRangeKernel(kernel, cl::NullRange, global_size(items, group),
                                         group.size, nullptr, &event));
  return event;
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
