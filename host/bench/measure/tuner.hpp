// The search for a kernel's fastest parameters.
#pragma once

#include <functional>
#include <vector>

#include "bench/measure/workload.hpp"
#include "solver/kernel_shape.hpp"

namespace cutcp::bench {

/// Times and verifies a kernel briefly. If it cannot be built or launched, the result says why.
Result measure_candidate(const Workload& workload, const Device& device,
                         const SolverOptions& options);

struct Tuning {
  Result best;  ///< if no candidate has a score, the defaults' result
  bool complete = true;
};

/// Starts from the defaults, which `measure` gives for no parameters, and varies one parameter at a
/// time for as long as that gains something and the time lasts.
Tuning tune(const std::function<Result(const KernelParameters&)>& measure,
            const std::vector<Tunable>& space, double seconds);

}  // namespace cutcp::bench
