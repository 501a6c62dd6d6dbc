// How long something takes from one run to the next, and whether two such times really differ.
//
// One process's samples share its clocks, memory layout and neighbours, so they agree better than
// two processes do. The unit of evidence is therefore a run's median, never a sample.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "bench/compare/comparison.hpp"
#include "bench/records/statistics.hpp"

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
  return std::max(samples.size() < 3 ? unknown_deviation : least_run_deviation,
                  spread(samples) / quartile_range_of_normal);
}

}  // namespace

Estimate estimate_time(std::span<const std::vector<double>> runs) {
  std::vector<double> logs, deviations;
  for (const std::vector<double>& samples : runs) {
    logs.push_back(std::log(median(samples)));
    deviations.push_back(assumed_deviation(samples));
  }
  const auto n = static_cast<double>(runs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / n;

  const double assumed_variance = square(median(deviations));
  if (runs.size() == 1) {
    return {std::exp(mean), assumed_variance, std::numeric_limits<double>::infinity()};
  }

  double squares = 0;
  for (const double log : logs) squares += square(log - mean);
  // The assumption fades as runs are added, but keeps a few that happen to agree from looking
  // exact.
  const double variance_between_runs = std::max(squares / (n - 1), assumed_variance / n);
  // At one degree of freedom t is 12.7, and a second file could hide what the first had shown.
  return {std::exp(mean), variance_between_runs / n, std::max(n - 1, 2.0)};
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
