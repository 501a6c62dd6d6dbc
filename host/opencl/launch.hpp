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

/// The commands that a queue has run since this was last cleared.
struct CommandLog {
  std::vector<cl::Event> uploads;
  std::vector<cl::Event> kernels;
  std::vector<cl::Event> downloads;
  double kernel_seconds_by_host = 0;

  void append(const CommandLog& other);
};

/// How long at least one of these finished commands was running, by their device's clock.
/// Throws SystemError if one of them failed.
double busy_seconds(const std::vector<cl::Event>& events);

}  // namespace cutcp::opencl
