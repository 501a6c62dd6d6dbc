// Launching kernels, and reading how long commands took.
#pragma once

#include <cstddef>
#include <vector>

#include "opencl/api.hpp"

namespace cutcp::opencl {

struct WorkItems {
  std::size_t count = 0;
};

struct WorkGroup {
  int size = 1;
};

/// The global size of a launch. This is the one place where it is rounded up, so a kernel whose
/// work-items may not fill the last group checks its own index.
constexpr std::size_t global_size(WorkItems items, WorkGroup group) {
  return (items.count + group.size - 1) / group.size * group.size;
}

/// Sets consecutive arguments, starting at number `first`.
template <class... Arguments>
void set_arguments(cl::Kernel& kernel, cl_uint first, const Arguments&... arguments) {
  const auto set = [&](const auto& argument) {
    CHECK_ERROR("clSetKernelArg", kernel.setArg(first++, argument));
  };
  (set(arguments), ...);
}

cl::Event launch(const cl::CommandQueue& queue, const cl::Kernel& kernel, WorkItems items,
                 WorkGroup group);

/// In seconds.
struct Period {
  double start = 0;
  double end = 0;
};

/// Commands of one kind, with two accounts of their time.
struct Commands {
  std::vector<cl::Event> events;
  std::vector<Period> periods;  ///< by time_now(): from queueing some to seeing them end

  /// How long at least one was under way. The host's figure is never too short.
  double seconds_by_host() const;
  double seconds_by_events() const;
};

/// The commands that a queue has run since this was last cleared.
struct CommandLog {
  Commands uploads, kernels, downloads;

  void append(const CommandLog& other);
};

}  // namespace cutcp::opencl
