// The kernel that sums a map's pairs region by region, in the shape that suits one device.
#pragma once

#include <set>
#include <string>

#include "compute/compute_device.hpp"
#include "compute/kernel_shape.hpp"
#include "model/potential.hpp"

namespace cutcp {

class RegionKernel {
 public:
  /// Chooses the work-group size, and builds the kernel for the short-range potential.
  RegionKernel(ComputeDevice& device, const SolverOptions& options);

  const KernelShape& shape() const { return shape_; }

  /// Builds the kernel for this potential, and makes that the one that is summed.
  void build_for(const PotentialForm& form);
  /// What sets the current potential's program apart; empty for the short range.
  const std::string& near_options() const { return near_options_; }

  /// The program has sum_NAME and clear_regions.
  opencl::ProgramSource program() const { return program(shape_); }
  DeviceKernel sum_kernel() { return sum_kernel(shape_); }

 private:
  opencl::ProgramSource program(const KernelShape& shape) const;
  DeviceKernel sum_kernel(const KernelShape& shape);
  int largest_group(const KernelShape& shape);
  KernelShape choose_shape(const SolverOptions& options);

  ComputeDevice& device_;
  std::string near_options_;
  std::set<std::string> fitting_options_;  // those that have been built and checked
  KernelShape shape_;
};

}  // namespace cutcp
