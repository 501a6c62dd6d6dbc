// Timing one workload with one built kernel, and verifying the map of the timed solves.
#pragma once

#include <optional>

#include "bench/measure/workload.hpp"
#include "cutcp/verify.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::bench {

struct Schedule {
  std::optional<int> warmup;   ///< solves; if absent, enough to settle the device's clocks
  std::optional<int> repeats;  ///< if absent, until the median is stable or `seconds` are spent
  double seconds = 5;
  Coverage coverage = Coverage::automatic;
};

/// Even past the time budget, a median needs this many.
inline constexpr int least_samples = 3;

/// Whether a device's event times can be believed, given the host's time for the same launches.
bool clocks_agree(double by_events, double by_host);

/// The part of a result that is known before anything is built or run.
Result blank_result(const Workload& workload, const Device& device, const SolverOptions& options);

/// Builds the kernel, and records its parameters and the time that took.
std::unique_ptr<Pipeline> build(const Device& device, const SolverOptions& options, Result& result);

/// Adds the warm-up, the samples and the verification to a result.
void measure(Pipeline& pipeline, const Workload& workload, const Schedule& schedule,
             Result& result);

/// About how long a solve would take, from a small part of the lattice.
double predict_seconds(Pipeline& pipeline, const Workload& workload);

}  // namespace cutcp::bench
