// Repeating a solve on its device, with no work for the host between the solves. The atoms are
// sorted once, and each map is checked where it lies: the host's side of kernels/check.cl.
#pragma once

#include "bench/measure/checking.hpp"

namespace cutcp::bench {

class Repeater {
 public:
  /// The pipeline has one device, and the checker's standard must be verified.
  Repeater(Pipeline& pipeline, Checker& checker);

  /// Solves this many times, and tells the checker of each. Returns what ran.
  opencl::CommandLog repeat(const ScaledAtoms& atoms, int solves);

 private:
  using Differences = std::vector<std::optional<Difference>>;  // one for each solve

  void repeat_slab(const SolveInput& input, PlaneRange slab, double scale,
                   Differences& differences);

  Pipeline& pipeline_;
  Checker& checker_;
  Worker& worker_;
  DeviceKernel check_;
  cl::Buffer standard_;  // a slab of it
  std::size_t standard_bytes_ = 0;
};

}  // namespace cutcp::bench
