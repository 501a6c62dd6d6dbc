// The compile-time parameters of each kernel: their defaults, their ranges, and what fits a device.
#pragma once

#include <string>
#include <vector>

#include "cutcp/solver.hpp"
#include "opencl/launch.hpp"

namespace cutcp {

/// The kernel that `auto` stands for on a device; any other is itself.
Kernel resolve(Kernel kernel, const Device& device);

struct Tunable {
  std::string name;
  std::vector<int> values;
};

/// The parameters that `cutcp tune` may vary, "work_group" among them.
std::vector<Tunable> tunables(Kernel kernel);

struct KernelShape {
  Kernel kernel = Kernel::classic;
  KernelParameters parameters;

  opencl::WorkGroup work_group() const { return {parameters.at("work_group")}; }
  /// The work-items that sum this many regions.
  opencl::WorkItems work_items(std::size_t regions) const;
  /// The parameters as compiler options.
  std::string defines() const;
};

/// One shape for each work-group size that the device's limits allow, the most promising first.
/// Parameters in `chosen`, other than "work_group", replace the defaults.
std::vector<KernelShape> possible_shapes(Kernel kernel, const Device& device, Precision precision,
                                         const KernelParameters& chosen);

}  // namespace cutcp
