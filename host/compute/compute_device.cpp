#include "compute/compute_device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/device_array.hpp"
#include "cutcp/error.hpp"

namespace cutcp {

ComputeDevice::ComputeDevice(const Device& device, const SolverOptions& options, bool profiles)
    : context_(device),
      host_pool_(context_),
      files_(load_sources(options.kernel_folder)),
      precision_(options.precision),
      profiles_(profiles),
      build_options_(options.build_options),
      // The rest is left to the driver and the display.
      memory_budget_(device.memory_bytes / 10 * 9),
      spare_memory_(options.device_memory > 0 ? 0 : device.memory_bytes / 20) {
  if (precision_ == Precision::float64 && !device.has_float64) {
    throw InputError(fmt::format(
        "{} has no float64; use `precision` single, another `device`, or `kernel` reference",
        full_name(device)));
  }
  if (options.device_memory > 0) memory_budget_ = std::min(memory_budget_, options.device_memory);

  const KernelEntry& entry = entry_of(resolve(options.kernel, device));
  if (!options.portable && entry.vendor_instructions) instructions_ = Instructions::vendor;
  calibration_ = calibrate(context_, program("calibrate", ""), precision_);
  // Kernels reach an eighth of a GPU's peak at worst. A core does a few vector operations a
  // nanosecond.
  constexpr double launch_seconds = 0.25;
  operations_per_launch_ =
      launch_seconds *
      (device.type == DeviceType::cpu
           ? 1.5e11 * std::max(device.usable_cores, 1) / static_cast<double>(value_size(precision_))
           : multiply_adds_per_second(context_, program("calibrate", ""), precision_) / 8);
  const double root_error = entry.wide ? calibration_.wide_error : calibration_.scalar_error;
  newton_steps_ = newton_steps(root_error, precision_);
  third_order_step_ = third_order_step_is_enough(root_error, precision_);
  const bool on_gpu = instructions_ == Instructions::vendor && device.type == DeviceType::gpu;
  uses_vendor_instructions_ = entry.wide ? calibration_.cpu_instructions : on_gpu;
  prefers_vectors_ = entry.wide || (options.kernel == Kernel::classic && zero_copy());
}

void ComputeDevice::release_arrays() {
  std::uint64_t held = 0;
  for (const DeviceArray* array : arrays_) held += array->capacity();
  if (held <= spare_memory_) return;
  for (DeviceArray* array : arrays_) array->release();
}

int ComputeDevice::refinement_steps(bool wide) const {
  return newton_steps(wide ? calibration_.wide_error : calibration_.scalar_error, precision_);
}

opencl::ProgramSource ComputeDevice::program(const std::string& name,
                                             const std::string& defines) const {
  return {name, program_text(files_, name),
          arithmetic_options(device(), precision_, instructions_, newton_steps_) +
              (third_order_step_ ? " -DTHIRD_ORDER_STEP" : "") + defines +
              (build_options_.empty() ? "" : " " + build_options_)};
}

DeviceKernel ComputeDevice::kernel(const opencl::ProgramSource& program, const std::string& name,
                                   opencl::WorkGroup wanted) {
  const cl::Kernel built = context_.kernel(program, name.c_str());
  return {built, {std::min(wanted.size, context_.max_work_group(built))}};
}

}  // namespace cutcp
