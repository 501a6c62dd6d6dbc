// How long something takes from one run to the next, and whether two such times really differ.
//
// One process's samples share its clocks, memory layout and neighbours, so they agree better than
// two processes do. The unit of evidence is therefore a run's median, never a sample.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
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

// The variance of a logarithm of a time, or of a ratio.
struct Uncertainty {
  double variance, degrees_of_freedom;
};

Uncertainty uncertainty(const Estimate& time) {
  const double n = time.runs;
  const double assumed = square(time.assumed_deviation);
  if (time.runs == 1) return {assumed, std::numeric_limits<double>::infinity()};
  // The assumption fades as runs are added, but keeps a few that happen to agree from looking
  // exact. Where it counts, it is worth a degree of freedom to two runs.
  const double seen = square(time.seen_deviation);
  if (seen < assumed / n) return {assumed / n / n, std::max(n - 1, 2.0)};
  return {seen / n, n - 1};
}

Uncertainty uncertainty(const Estimate& time, const Estimate& baseline) {
  const Uncertainty a = uncertainty(time), b = uncertainty(baseline);
  const double variance = a.variance + b.variance;
  const double welch = square(variance) / (square(a.variance) / a.degrees_of_freedom +
                                           square(b.variance) / b.degrees_of_freedom);
  // Two runs a side have two degrees of freedom between them, if the sides are equally noisy.
  return {variance, std::max(welch, 2.0)};
}

// The chance that Student's t is over `t`. With t = √ν tan θ, the density is a power of cos θ.
double student_tail(double t, double degrees_of_freedom) {
  constexpr int steps = 100;
  const double nu = std::min(degrees_of_freedom, 300.0);  // as good as normal, and Γ stays finite
  const double first = std::atan(std::abs(t) / std::sqrt(nu));
  const double last = std::min(std::numbers::pi / 2, first + 6 / std::sqrt(nu));
  const double step = (last - first) / steps;
  double sum = 0;
  for (int i = 0; i < steps; ++i) sum += std::pow(std::cos(first + (i + 0.5) * step), nu - 1);
  const double tail =
      sum * step * std::tgamma((nu + 1) / 2) / std::tgamma(nu / 2) * std::numbers::inv_sqrtpi;
  return t < 0 ? 1 - tail : tail;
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
  double squares = 0;
  for (const double log : logs) squares += square(log - mean);
  const double assumed = median(deviations);
  return {.seconds = std::exp(mean),
          .runs = static_cast<int>(runs.size()),
          .seen_deviation = n > 1 ? std::sqrt(squares / (n - 1)) : assumed,
          .assumed_deviation = assumed};
}

Ratio time_ratio(const Estimate& time, const Estimate& baseline) {
  const auto [variance, degrees_of_freedom] = uncertainty(time, baseline);
  // An interval may say nothing, but stays finite.
  const double margin =
      std::min(std::exp(student_t(degrees_of_freedom) * std::sqrt(variance)), 1e9);
  const double value = time.seconds / baseline.seconds;
  return {value, value / margin, value * margin};
}

double chance_of_slowdown(const Estimate& time, const Estimate& baseline) {
  const auto [variance, degrees_of_freedom] = uncertainty(time, baseline);
  return student_tail(std::log(time.seconds / baseline.seconds) / std::sqrt(variance),
                      degrees_of_freedom);
}

double student_t(double degrees_of_freedom) {
  // The Cornish-Fisher series about the normal quantile.
  const double x = 1 / degrees_of_freedom;
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace cutcp::bench
