#include "compute/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compute/device_array.hpp"
#include "cutcp/error.hpp"
#include "layout.h"
#include "opencl/launch.hpp"
#include "support/random.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

constexpr cl_uint samples = 2048;

double tolerated_error(Precision precision) {
  return precision == Precision::float32 ? 5e-7 : 1e-11;
}

double after_newton_step(double error) {
  return (1.5 + error / 2) * error * error;
}

template <class Real>
double largest_error(const std::vector<Real>& inputs, const Real* estimates) {
  double largest = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double error = std::abs(estimates[i] * std::sqrt(double{inputs[i]}) - 1);
    if (std::isnan(error)) return error;
    largest = std::max(largest, error);
  }
  return largest;
}

template <class Real>
Calibration measure(opencl::Context& context, const opencl::ProgramSource& source) {
  // Squared distances in the kernels run from 1e-10 (in cutoffs) to 4e6 (in spacings).
  Random random(1);
  std::vector<Real> inputs(samples);
  for (Real& x : inputs) x = static_cast<Real>(std::exp2(random.between(-34, 22)));
  std::vector<Real> values = inputs;
  values.insert(values.end(), inputs.begin(), inputs.end());
  cl_int has_builtins = 0;

  const std::size_t bytes = values.size() * sizeof(Real);
  const cl_mem_flags filled = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  const cl::Buffer value_buffer = context.buffer(bytes, filled, values.data());
  const cl::Buffer flag_buffer = context.buffer(sizeof has_builtins, filled, &has_builtins);
  cl::Kernel kernel = context.kernel(source, "estimate_roots");
  opencl::set_arguments(kernel, 0, value_buffer, samples, flag_buffer);
  const cl::CommandQueue queue = context.queue();
  opencl::launch(queue, kernel, {samples / VECTOR_WIDTH}, {1});
  CHECK_ERROR("clEnqueueReadBuffer",
              queue.enqueueReadBuffer(value_buffer, CL_TRUE, 0, bytes, values.data()));
  CHECK_ERROR("clEnqueueReadBuffer",
              queue.enqueueReadBuffer(flag_buffer, CL_TRUE, 0, sizeof has_builtins, &has_builtins));
  return {largest_error(inputs, values.data()), largest_error(inputs, &values[samples]),
          has_builtins != 0};
}

}  // namespace

Calibration calibrate(opencl::Context& context, const opencl::ProgramSource& source,
                      Precision precision) {
  return precision == Precision::float32 ? measure<float>(context, source)
                                         : measure<double>(context, source);
}

double multiply_adds_per_second(opencl::Context& context, const opencl::ProgramSource& source,
                                Precision precision) {
  constexpr cl_uint steps = 1024;
  constexpr double chains = 4;
  cl::Kernel kernel = context.kernel(source, "multiply_add");
  const cl::Buffer out = context.buffer(sizeof(double));
  opencl::set_arguments(kernel, 0, out, steps);
  set_reals(kernel, 2, std::array{0.5}, precision);
  const opencl::WorkGroup group{std::min(64, context.max_work_group(kernel))};
  const cl::CommandQueue queue = context.queue();
  const auto seconds_for = [&](std::size_t items) {
    const Stopwatch stopwatch;
    CHECK_ERROR("clWaitForEvents", opencl::launch(queue, kernel, {items}, group).wait());
    return stopwatch.seconds();
  };
  // A launch that waited for the compiler, or for another program, must not end the search. Nor
  // must the latency of a driver, which does not grow with the work.
  double last = HUGE_VAL;
  for (std::size_t items = 256;; items *= 8) {
    double seconds = seconds_for(items);
    if (seconds > 2e-4) seconds = std::min(seconds, seconds_for(items));
    if (seconds > std::max(2e-4, 3 * last) || items >= 1U << 26) {
      return chains * steps * static_cast<double>(items) / seconds;
    }
    last = seconds;
  }
}

int newton_steps(double error, Precision precision) {
  if (!(error < 0.1)) {
    throw SystemError(fmt::format(
        "the device's reciprocal square root is off by {:.3g} of its value; its driver is faulty",
        error));
  }
  int steps = 0;
  for (; error > tolerated_error(precision); ++steps) error = after_newton_step(error);
  return steps;
}

bool third_order_step_is_enough(double error, Precision precision) {
  const int steps = newton_steps(error, precision);
  for (int step = 2; step < steps; ++step) error = after_newton_step(error);
  return steps >= 2 && (2.5 + 2.5 * error) * std::pow(error, 3) <= tolerated_error(precision);
}

}  // namespace cutcp
