// Summaries of one run's timings. Timings have a long slow tail, so all rest on order statistics.
// Without samples, every figure is 0.
#pragma once

#include <functional>

#include "cutcp/bench/result.hpp"

namespace cutcp::bench {

/// What a function, or a member, gives for each item.
auto collect(const auto& items, const auto& value_of) {
  std::vector<std::decay_t<decltype(std::invoke(value_of, *items.begin()))>> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(std::invoke(value_of, item));
  return values;
}

/// The median over the items that have this figure; absent if none has.
std::optional<double> median_of(const auto& items, const auto& figure_of) {
  std::vector<double> figures;
  for (const std::optional<double> figure : collect(items, figure_of)) {
    if (figure) figures.push_back(*figure);
  }
  return figures.empty() ? std::nullopt : std::optional(median(figures));
}

struct Interval {
  double low, high;
};

/// The value that this share of the samples lies below.
double quantile(std::span<const double> samples, double share);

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
