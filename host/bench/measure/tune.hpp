// The search for a kernel's fastest parameters.
#pragma once

#include "compute/kernel_shape.hpp"
#include "cutcp/bench/tune.hpp"

namespace cutcp::bench {

/// `measure` gives the defaults' result for no parameters.
Tuning search(const std::function<Result(const KernelParameters&)>& measure,
              const std::vector<Tunable>& space, double seconds);

}  // namespace cutcp::bench
