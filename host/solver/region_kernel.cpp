#include "solver/region_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "mesh/near_part.hpp"

namespace cutcp {

RegionKernel::RegionKernel(ComputeDevice& device, const SolverOptions& options)
    : device_(device), shape_(choose_shape(options)) {}

void RegionKernel::build_for(const PotentialForm& form) {
  near_options_ = form.has_cutoff() ? "" : near_defines(near_degrees(form, grade_for(form)));
  if (fitting_options_.contains(near_options_)) return;
  if (largest_group(shape_) < shape_.work_group().size) {
    throw InputError(fmt::format("this potential needs a `work_group` under {} on {}",
                                 shape_.work_group().size, full_name(device_.device())));
  }
  fitting_options_.insert(near_options_);
}

opencl::ProgramSource RegionKernel::program(const KernelShape& shape) const {
  return device_.program(
      std::string(to_string(shape.kernel)),
      sum_options(device_.device(), shape, device_.instructions()) + near_options_);
}

DeviceKernel RegionKernel::sum_kernel(const KernelShape& shape) {
  const std::string name = fmt::format("sum_{}", to_string(shape.kernel));
  return {device_.context().kernel(program(shape), name.c_str()), shape.work_group(), true};
}

int RegionKernel::largest_group(const KernelShape& shape) {
  return device_.context().max_work_group(sum_kernel(shape).kernel);
}

KernelShape RegionKernel::choose_shape(const SolverOptions& options) {
  const Device& device = device_.device();
  const Kernel kernel = resolve(options.kernel, device);
  int wanted = options.work_group;
  if (wanted == 0 && options.parameters.contains("work_group")) {
    wanted = options.parameters.at("work_group");
  }
  const std::vector<KernelShape> shapes =
      possible_shapes(kernel, device, device_.precision(), options.parameters);
  // A built kernel's limit can be below its device's, and only a build reveals it.
  int limit = device.max_work_group;
  for (const KernelShape& shape : shapes) {
    const int size = shape.work_group().size;
    if (size > limit || (wanted != 0 && size != wanted)) continue;
    limit = largest_group(shape);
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
        to_string(kernel), full_name(device)));
  }
  throw InputError(fmt::format("`work_group` {} cannot work for kernel {} on {}; these can: {}",
                               wanted, to_string(kernel), full_name(device),
                               fmt::join(sizes, ", ")));
}

}  // namespace cutcp
