// Measuring a device's speed, and its fast reciprocal square root, before relying on them.
#pragma once

#include "compute/sources.hpp"
#include "opencl/context.hpp"

namespace cutcp {

struct Calibration {
  double scalar_error = 0;        ///< the largest relative error of estimate_rsqrt
  double wide_error = 0;          ///< and of estimate_rsqrt16
  bool cpu_instructions = false;  ///< whether the wide one is AVX or NEON
};

/// `source` is the program "calibrate", with the options of the kernel that is to run.
Calibration calibrate(opencl::Context& context, const opencl::ProgramSource& source,
                      Precision precision);

/// By the host's clock, over launches that take a millisecond or so.
double multiply_adds_per_second(opencl::Context& context, const opencl::ProgramSource& source,
                                Precision precision);

/// The Newton steps that bring an estimate's error down to a tenth of the accuracy bound or less.
/// Throws SystemError if the estimate is too poor to refine.
int newton_steps(double error, Precision precision);
/// Whether one step of third order can take the place of the last two of those.
bool third_order_step_is_enough(double error, Precision precision);

}  // namespace cutcp
