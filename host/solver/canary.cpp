#include "solver/canary.hpp"

#include <fmt/core.h>

#include "cutcp/error.hpp"
#include "opencl/discovery.hpp"
#include "opencl/launch.hpp"

namespace cutcp {

Canary::Canary(Engine& engine, cl::Kernel& sum) : device_(engine.device()) {
  if (!opencl::cuts_long_loops(device_)) return;
  constexpr cl_uint after_sum_parameters = 9;
  buffer_ = engine.context().buffer(sizeof words_, CL_MEM_COPY_HOST_PTR, words_.data());
  opencl::set_arguments(sum, after_sum_parameters, buffer_);
}

void Canary::check(const cl::CommandQueue& queue) {
  if (buffer_() == nullptr) return;
  CHECK_ERROR("clEnqueueReadBuffer",
              queue.enqueueReadBuffer(buffer_, CL_TRUE, 0, sizeof words_, words_.data()));
  if (words_[1] == 0) return;
  throw SystemError(fmt::format(
      "{} cuts long loops short, and cannot sum this many atoms for a region; use `kernel` "
      "tiled, a smaller `cutoff` or another `device`",
      device_.name));
}

}  // namespace cutcp
