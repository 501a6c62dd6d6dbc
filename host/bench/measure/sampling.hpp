// Timing one kind of solve.
#pragma once

#include "cutcp/bench/benchmark.hpp"

namespace cutcp::bench {

/// Even past the time budget, a median needs this many.
inline constexpr int least_samples = 3;

struct Sample {
  double solve = 0;  ///< seconds
  SolveTimes by_host;
  SolveTimes by_events;  ///< all 0 where there are none
};

/// Whether the host's time for some launches confirms that of their events.
bool clocks_agree(double by_events, double by_host);

struct Sampler {
  std::function<Sample()> solve;
  /// The same with the launches back to back. Empty if no transfer overlaps a kernel anyway.
  std::function<Sample()> solve_serially;
};

/// Adds the warm-up and the samples to a result.
void take_samples(const Sampler& sampler, const Schedule& schedule, const Callbacks& callbacks,
                  Result& result);

}  // namespace cutcp::bench
