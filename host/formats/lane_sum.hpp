// Totals for file headers.
#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <span>

namespace cutcp {

/// Folds the values into eight results, value i into result i % 8. One running result would wait
/// for each step; eight fill the vector units, and still fix the order on every machine.
template <class Result, class Step>
std::array<Result, 8> fold_in_lanes(std::span<const float> values, Result start, const Step& step) {
  std::array<Result, 8> lanes;
  lanes.fill(start);
  for (; values.size() >= lanes.size(); values = values.subspan(lanes.size())) {
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = step(lanes[i], values[i]);
  }
  for (std::size_t i = 0; i < values.size(); ++i) lanes[i] = step(lanes[i], values[i]);
  return lanes;
}

/// The sum of term(value), in float64.
template <class Term>
double lane_sum(std::span<const float> values, const Term& term) {
  const auto lanes =
      fold_in_lanes(values, 0.0, [&](double sum, float value) { return sum + term(value); });
  return std::accumulate(lanes.begin(), lanes.end(), 0.0);
}

}  // namespace cutcp
