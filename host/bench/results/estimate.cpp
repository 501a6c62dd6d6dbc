#include "bench/results/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "bench/results/statistics.hpp"

namespace cutcp::bench {
namespace {

double square(double x) {
  return x * x;
}

// How far the next run's median may lie from this one's, judged from this run alone. Whatever
// scatters its samples can shift a whole run as far.
double assumed_deviation(const std::vector<double>& samples) {
  constexpr double unknown_deviation = 0.10;  // one or two samples do not show their scatter
  constexpr double quartile_range_of_normal = 1.349;
  return std::max(samples.size() < 3 ? unknown_deviation : run_deviation_floor,
                  spread(samples) / quartile_range_of_normal);
}

}  // namespace

Estimate estimate_time(std::span<const std::vector<double>> runs) {
  std::vector<double> logs;
  std::vector<double> deviations;
  for (const std::vector<double>& samples : runs) {
    logs.push_back(std::log(median(samples)));
    deviations.push_back(assumed_deviation(samples));
  }
  const auto n = static_cast<double>(runs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / n;

  // The assumed deviation counts as one more observation. It is all that a single run has, and it
  // keeps two runs that happen to agree from looking exact.
  double squares = square(median(deviations));
  for (const double log : logs) squares += square(log - mean);
  const double variance_between_runs = squares / n;

  return {.seconds = std::exp(mean),
          .log_variance = variance_between_runs / n,
          .degrees_of_freedom = runs.size() == 1 ? std::numeric_limits<double>::infinity() : n};
}

Ratio time_ratio(const Estimate& time, const Estimate& baseline) {
  const double variance = time.log_variance + baseline.log_variance;
  const double degrees_of_freedom =
      square(variance) / (square(time.log_variance) / time.degrees_of_freedom +
                          square(baseline.log_variance) / baseline.degrees_of_freedom);
  const double margin = std::exp(student_t(degrees_of_freedom) * std::sqrt(variance));
  const double value = time.seconds / baseline.seconds;
  return {value, value / margin, value * margin};
}

double student_t(double degrees_of_freedom) {
  // The Cornish-Fisher series about the normal quantile.
  const double x = 1 / degrees_of_freedom;
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace cutcp::bench
