// A kernel with a value for each of its parameters, and the values that fit a device.
#pragma once

#include "compute/kernel_table.hpp"
#include "opencl/launch.hpp"

namespace cutcp {

/// Some runtimes keep a little local memory for themselves.
inline constexpr std::size_t reserved_local_bytes = 256;

/// The parameters that tuning may vary, "work_group" among them.
inline std::vector<Tunable> tunables(Kernel kernel) {
  return entry_of(kernel).tunables;
}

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
