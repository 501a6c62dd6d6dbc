// Summaries of one run's timings. Timings have a long slow tail, so all rest on order statistics.
// Without samples, every figure is 0.
#pragma once

#include "cutcp/bench/result.hpp"

namespace cutcp::bench {

struct Interval {
  double low, high;
};

/// The interquartile range over the median.
double spread(std::span<const double> samples);

/// Holds the true median with at least 95% confidence, whatever the distribution. Fewer than six
/// samples cannot reach that, and give their whole range.
Interval median_interval(std::span<const double> samples);

/// Whether repeating may stop: ten samples or more, and the median's interval within ±1%.
bool is_stable(std::span<const double> samples);

/// Whether the spread is over 5%.
bool is_noisy(std::span<const double> samples);

}  // namespace cutcp::bench
