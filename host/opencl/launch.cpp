#include "opencl/launch.hpp"

#include <algorithm>
#include <cmath>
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

// Waits for the last launch of a kernel of this name, if that is in another queue of the process.
cl::Event enqueue_in_turn(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                          WorkGroup group) {
  static std::mutex mutex;
  // Never destroyed: a driver may be unloaded before static destructors run.
  static auto* const last_launches =
      new std::map<std::string, std::pair<cl_command_queue, cl::Event>>;
  std::string name;
  CHECK_ERROR("clGetKernelInfo", kernel.getInfo(CL_KERNEL_FUNCTION_NAME, &name));
  const std::lock_guard lock(mutex);
  auto& [last_queue, last] = (*last_launches)[name];
  // If it failed, that is for its own caller to report.
  if (std::exchange(last_queue, queue()) != queue() && last() != nullptr) last.wait();
  return last = enqueue(queue, kernel, items, group);
}

double covered_seconds(std::vector<Period> periods) {
  std::ranges::sort(periods, {}, &Period::start);
  double seconds = 0;
  double covered_until = -HUGE_VAL;
  for (const auto& [start, end] : periods) {
    seconds += std::max(end - std::max(start, covered_until), 0.0);
    covered_until = std::max(covered_until, end);
  }
  return seconds;
}

}  // namespace

cl::Event launch(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                 WorkGroup group) {
  cl::Device device;
  CHECK_ERROR("clGetCommandQueueInfo", queue.getInfo(CL_QUEUE_DEVICE, &device));
  return (fails_on_overlapping_launches(device) ? enqueue_in_turn : enqueue)(queue, kernel, items,
                                                                             group);
}

double Commands::seconds_by_host() const {
  return covered_seconds(periods);
}

double Commands::seconds_by_events() const {
  std::vector<Period> by_events;
  std::optional<cl_ulong> epoch;  // A double cannot hold the nanoseconds since 1970.
  for (const cl::Event& event : events) {
    const auto time_of = [&](cl_profiling_info moment) {
      cl_ulong time = 0;
      CHECK_ERROR("clGetEventProfilingInfo", event.getProfilingInfo(moment, &time));
      epoch = epoch.value_or(time);
      return 1e-9 * static_cast<double>(static_cast<cl_long>(time - *epoch));
    };
    by_events.push_back({time_of(CL_PROFILING_COMMAND_START), time_of(CL_PROFILING_COMMAND_END)});
  }
  return covered_seconds(by_events);
}

void CommandLog::append(const CommandLog& other) {
  for (const auto kind : {&CommandLog::uploads, &CommandLog::kernels, &CommandLog::downloads}) {
    std::ranges::copy((other.*kind).events, std::back_inserter((this->*kind).events));
    std::ranges::copy((other.*kind).periods, std::back_inserter((this->*kind).periods));
  }
}

}  // namespace cutcp::opencl
