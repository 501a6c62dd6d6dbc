#include "bench/records/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace cutcp::bench {
namespace {

constexpr std::size_t stable_samples = 10;
constexpr double stable_tolerance = 0.01;
constexpr double noisy_spread = 0.05;
constexpr double slowed_share = 0.95;

std::vector<double> sorted(std::span<const double> samples) {
  std::vector<double> copy(samples.begin(), samples.end());
  std::sort(copy.begin(), copy.end());
  return copy;
}

// Each sample falls below the true median as a fair coin falls heads. So k samples may be dropped
// from each end as long as the chance of k heads or fewer stays within 2.5%.
std::size_t samples_outside_interval(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::log(2.0);  // of exactly k heads; 2^-n itself would underflow
  double tail = std::exp(log_chance);
  for (std::size_t k = 0;; ++k) {
    const auto heads = static_cast<double>(k);
    log_chance += std::log((n - heads) / (heads + 1));
    tail += std::exp(log_chance);
    if (tail > 0.025) return k;
  }
}

}  // namespace

double quantile(std::span<const double> samples, double share) {
  if (samples.empty()) return 0;
  const std::vector<double> ascending = sorted(samples);
  const double position = share * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, ascending.size() - 1);
  return std::lerp(ascending[below], ascending[above], position - std::floor(position));
}

double median(std::span<const double> samples) {
  return quantile(samples, 0.5);
}

double spread(std::span<const double> samples) {
  const double middle = median(samples);
  return middle > 0 ? (quantile(samples, 0.75) - quantile(samples, 0.25)) / middle : 0;
}

Interval median_interval(std::span<const double> samples) {
  if (samples.empty()) return {0, 0};
  const std::vector<double> ascending = sorted(samples);
  const std::size_t outside = samples_outside_interval(ascending.size());
  return {ascending[outside], ascending[ascending.size() - 1 - outside]};
}

bool is_stable(std::span<const double> samples) {
  if (samples.size() < stable_samples) return false;
  const double middle = median(samples);
  const auto [low, high] = median_interval(samples);
  return std::max(middle - low, high - middle) <= stable_tolerance * middle;
}

bool is_noisy(std::span<const double> samples) {
  return spread(samples) > noisy_spread;
}

bool Result::has_score() const {
  return verified && error.empty() && !kernel_samples.empty() && !solve_samples.empty();
}

std::optional<double> Result::pairs_per_second() const {
  if (!has_score() || smoke || workload.pairs == 0) return std::nullopt;
  return static_cast<double>(workload.pairs) / median(kernel_samples);
}

std::optional<double> Result::share_of_limit() const {
  const std::optional<double> rate = pairs_per_second();
  if (!rate || !limit || !(limit->pairs_per_second() > 0)) return std::nullopt;
  return *rate / limit->pairs_per_second();
}

std::optional<double> SustainedRecord::last_over_first() const {
  if (series.size() < 2 || !(series.front().solves_per_second > 0)) return std::nullopt;
  return series.back().solves_per_second / series.front().solves_per_second;
}

std::optional<double> SustainedRecord::slowed_after() const {
  std::optional<double> time;
  for (std::size_t i = series.size(); i-- > 1;) {
    if (series[i].solves_per_second >= slowed_share * series.front().solves_per_second) break;
    time = series[i - 1].end;
  }
  return time;
}

}  // namespace cutcp::bench
