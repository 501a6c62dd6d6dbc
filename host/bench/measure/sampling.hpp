// Timing one workload with one built kernel.
#pragma once

#include "bench/measure/checking.hpp"

namespace cutcp::bench {

/// Even past the time budget, a median needs this many.
inline constexpr int least_samples = 3;

/// Whether a device's event times can be believed, given the host's time for the same launches.
bool clocks_agree(double by_events, double by_host);

/// Adds the warm-up and the samples to a result. The checker sees every solve.
void take_samples(Pipeline& pipeline, Checker& checker, const Schedule& schedule,
                  const Callbacks& callbacks, Result& result);

/// About how long a solve would take, from a small part of the lattice.
double predict_seconds(Pipeline& pipeline, const Workload& workload);

}  // namespace cutcp::bench
