#include "solver/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "solver/calibration.hpp"

namespace cutcp {

Engine::Engine(const Device& device, const SolverOptions& options)
    : context_(device),
      files_(load_sources(options.kernel_folder)),
      precision_(options.precision),
      build_options_(options.build_options),
      // The rest is left to the driver and the display.
      memory_budget_(device.memory_bytes / 10 * 9) {
  if (precision_ == Precision::float64 && !device.has_float64) {
    throw InputError(fmt::format(
        "{} has no float64; use `precision` single, another `device`, or `kernel` reference",
        full_name(device)));
  }
  if (options.device_memory > 0) memory_budget_ = std::min(memory_budget_, options.device_memory);

  const Kernel kernel = resolve(options.kernel, device);
  const KernelEntry& entry = entry_of(kernel);
  if (!options.portable && entry.vendor_instructions) instructions_ = Instructions::vendor;
  const Calibration calibration = calibrate(context_, program("calibrate", ""), precision_);
  const double root_error = entry.wide ? calibration.wide_error : calibration.scalar_error;
  newton_steps_ = newton_steps(root_error, precision_);
  third_order_step_ = third_order_step_is_enough(root_error, precision_);
  const bool on_gpu = instructions_ == Instructions::vendor && device.type == DeviceType::gpu;
  uses_vendor_instructions_ = entry.wide ? calibration.cpu_instructions : on_gpu;
  shape_ = choose_shape(kernel, options);
}

void Engine::build_for(const Settings& settings) {
  near_options_.clear();
  if (!settings.is_full_range()) return;
  const NearDegrees degrees = near_degrees(settings);
  near_options_ =
      fmt::format(" -DFACTOR_DEGREE={} -DOFFSET_DEGREE={}", degrees.factor, degrees.offset);
  if (fitting_options_.contains(near_options_)) return;
  if (context_.max_work_group(sum_kernel()) < shape_.work_group().size) {
    throw InputError(fmt::format("this potential needs a `work_group` under {} on {}",
                                 shape_.work_group().size, full_name(device())));
  }
  if (!mesh_) mesh_ = std::make_unique<DeviceMesh>(context_, program("mesh", ""), precision_);
  fitting_options_.insert(near_options_);
}

opencl::ProgramSource Engine::program(const std::string& name, const std::string& defines) const {
  return {name, program_text(files_, name),
          arithmetic_options(device(), precision_, instructions_, newton_steps_) +
              (third_order_step_ ? " -DTHIRD_ORDER_STEP" : "") + defines +
              (build_options_.empty() ? "" : " " + build_options_)};
}

opencl::ProgramSource Engine::sum_program(const KernelShape& shape) const {
  return program(std::string(to_string(shape.kernel)),
                 sum_options(device(), shape, instructions_) + near_options_);
}

cl::Kernel Engine::sum_kernel(const KernelShape& shape) {
  return context_.kernel(sum_program(shape),
                         fmt::format("sum_{}", to_string(shape.kernel)).c_str());
}

KernelShape Engine::choose_shape(Kernel kernel, const SolverOptions& options) {
  int wanted = options.work_group;
  if (wanted == 0 && options.parameters.contains("work_group")) {
    wanted = options.parameters.at("work_group");
  }
  const std::vector<KernelShape> shapes =
      possible_shapes(kernel, device(), precision_, options.parameters);
  // A built kernel's limit can be below its device's, and only a build reveals it.
  int limit = device().max_work_group;
  for (const KernelShape& shape : shapes) {
    const int size = shape.work_group().size;
    if (size > limit || (wanted != 0 && size != wanted)) continue;
    limit = context_.max_work_group(sum_kernel(shape));
    if (size <= limit) return shape;
  }

  std::vector<int> sizes;
  for (const KernelShape& shape : shapes) {
    if (shape.work_group().size <= limit) sizes.push_back(shape.work_group().size);
  }
  std::sort(sizes.begin(), sizes.end());
  if (sizes.empty()) {
    throw InputError(fmt::format(
        "kernel {} does not fit the work-groups or local memory of {}; try `kernel` classic",
        to_string(kernel), full_name(device())));
  }
  throw InputError(fmt::format("`work_group` {} cannot work for kernel {} on {}; these can: {}",
                               wanted, to_string(kernel), full_name(device()),
                               fmt::join(sizes, ", ")));
}

}  // namespace cutcp
