// How long something takes from one run to the next, and whether two such times really differ.
//
// One process's samples share its clocks, memory layout and neighbours, so they agree better than
// two processes do. The unit of evidence is therefore a run's median, never a sample.
//
// The test is Student's, on logarithms. Alone, it would take one very slow run for noise, and
// excuse a slowdown that it finds without that run. So it also tries the slowest runs cut down to
// every lower level (winsorized), and keeps the strongest evidence.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {
namespace {

// The directions in which a time can differ from the baseline.
constexpr int faster = -1, slower = 1;

struct Moments {
  double mean, variance;
};

// Of the logarithms times the direction, each cut down to `cap`. One alone has the given deviation.
Moments moments(const std::vector<double>& logs, int direction, double deviation,
                double cap = HUGE_VAL) {
  const auto count = static_cast<double>(logs.size());
  double mean = 0, squares = 0;
  for (const double log : logs) mean += std::min(direction * log, cap) / count;
  for (const double log : logs) squares += std::pow(std::min(direction * log, cap) - mean, 2);
  return {mean, count > 1 ? squares / (count - 1) : deviation * deviation};
}

// The greatest value of a function that has one peak, by ternary search.
double peak_of(const auto& function, double low, double high) {
  while (high - low > 1e-7) {
    const double left = std::lerp(low, high, 1 / 3.0), right = std::lerp(low, high, 2 / 3.0);
    if (function(left) < function(right)) {
      low = left;
    } else {
      high = right;
    }
  }
  return function(low);
}

// How strongly `time` lies to one side of the baseline. `strength` makes a figure of a difference,
// its standard error and their degrees of freedom. The weakest of four tests counts: the difference
// must show in the runs' medians and in the quartiles that face the baseline, and each time against
// the assumed noise and against the noise that is seen between the runs.
double evidence(const Estimate& time, const Estimate& baseline, int direction,
                const auto& strength) {
  const double n = time.runs, m = baseline.runs, degrees = n + m - 2;
  // The later runs' own spread must not count here, or slow samples would be their own excuse.
  const double deviation = std::max(time.least_deviation, baseline.assumed_deviation);
  // The assumption fades as runs are added, but keeps a few runs that agree from looking exact.
  const double assumed_error = std::hypot(deviation / n, baseline.assumed_deviation / m);
  const double assumed_degrees = n == 1 || m == 1 ? 1000 : std::max(degrees, 4.0);
  double weakest = HUGE_VAL;
  for (const int quartile : {1, 1 - direction}) {
    const std::vector<double>& logs = time.quartiles.at(quartile);
    const Moments before =
        moments(baseline.quartiles.at(quartile), direction, baseline.assumed_deviation);
    const double difference = moments(logs, direction, deviation).mean - before.mean;
    weakest = std::min(weakest, strength(difference, assumed_error, assumed_degrees));
    if (degrees == 0) continue;
    // Runs that were cut say little about the noise, so only the baseline's give degrees of
    // freedom. The assumption adds one where no run can be cut, and for a difference of over 65%.
    const double freedom = std::max(m - 1, n == 1 || difference > 0.5 ? 2.0 : 1.0);
    const auto when_cut_to = [&](double level) {
      const Moments after = moments(logs, direction, deviation, direction * level);
      const double pooled = ((n - 1) * after.variance + (m - 1) * before.variance) / degrees;
      const double error = std::max(std::sqrt(pooled / n + pooled / m), 1e-6);
      return strength(after.mean - before.mean, error, freedom);
    };
    weakest =
        std::min(weakest, peak_of(when_cut_to, std::ranges::min(logs), std::ranges::max(logs)));
  }
  return weakest;
}

// The chance that Student's t is over `t`, by the finite series in θ = atan(t / √ν).
double student_tail(double t, int nu) {
  const double angle = std::atan(t / std::sqrt(nu)), cosine = std::cos(angle);
  const bool odd = nu % 2 == 1;
  double sum = 0, term = std::sin(angle) * (odd ? cosine : 1);
  for (int k = nu % 2; k <= nu - 2; k += 2) {
    sum += term;
    term *= cosine * cosine * (k + 1) / (k + 2);
  }
  return (1 - (odd ? (angle + sum) * 2 / std::numbers::pi : sum)) / 2;
}

}  // namespace

Estimate estimate_time(std::span<const std::vector<double>> runs) {
  constexpr double unknown_deviation = 0.10;  // one or two samples do not show their scatter
  constexpr double quartile_range_of_normal = 1.349;
  Estimate time{.runs = static_cast<int>(runs.size())};
  std::vector<double> least, assumed;
  for (const std::vector<double>& samples : runs) {
    for (const int i : {0, 1, 2})
      time.quartiles[i].push_back(std::log(quantile(samples, 0.25 * (i + 1))));
    least.push_back(samples.size() < 3 ? unknown_deviation : least_run_deviation);
    // Whatever scatters a run's samples can shift a whole run as far.
    assumed.push_back(std::max(least.back(), spread(samples) / quartile_range_of_normal));
  }
  time.least_deviation = median(least);
  time.assumed_deviation = median(assumed);
  const auto [mean, variance] = moments(time.quartiles[1], slower, time.assumed_deviation);
  time.seconds = std::exp(mean);
  time.seen_deviation = std::sqrt(variance);
  return time;
}

Ratio time_ratio(const Estimate& time, const Estimate& baseline) {
  const auto near_end = [](double difference, double error, double degrees) {
    return difference - student_t(degrees) * error;
  };
  // An interval may say nothing, but stays finite.
  const auto factor = [&](int direction) {
    return std::exp(std::max(evidence(time, baseline, direction, near_end), -100.0));
  };
  return {time.seconds / baseline.seconds, factor(slower), 1 / factor(faster)};
}

double chance_of_slowdown(const Estimate& time, const Estimate& baseline) {
  const auto confidence = [](double difference, double error, double degrees) {
    return 1 - student_tail(difference / error, static_cast<int>(degrees));
  };
  return 1 - evidence(time, baseline, slower, confidence);
}

double student_t(double degrees_of_freedom) {
  if (degrees_of_freedom < 2) return 12.7062;
  // The Cornish-Fisher series about the normal quantile.
  const double x = 1 / degrees_of_freedom;
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace cutcp::bench
