#include "frames/tally.hpp"

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

// Welford's recurrence.
void add_value(RunningStatistics& tally, std::size_t i, double value, double threshold) {
  const double n = ++tally.count[i];
  if (!tally.mean.empty()) {
    const double deviation = value - tally.mean[i];
    const double step = deviation / n;
    tally.mean[i] += step;
    if (!tally.squares.empty()) tally.squares[i] += deviation * step * (n - 1);
  }
  if (!tally.minimum.empty() && (n == 1 || value < tally.minimum[i])) tally.minimum[i] = value;
  if (!tally.maximum.empty() && (n == 1 || value > tally.maximum[i])) tally.maximum[i] = value;
  if (!tally.above.empty() && value > threshold) ++tally.above[i];
}

// The formula of Chan, Golub and LeVeque.
void merge_point(RunningStatistics& tally, const RunningStatistics& other, std::size_t i) {
  const double n = tally.count[i];
  const double m = other.count[i];
  tally.count[i] += other.count[i];
  if (!tally.mean.empty()) {
    const double deviation = other.mean[i] - tally.mean[i];
    const double step = deviation * (m / (n + m));
    tally.mean[i] += step;
    if (!tally.squares.empty()) tally.squares[i] += other.squares[i] + deviation * step * n;
  }
  if (!tally.minimum.empty() && (n == 0 || other.minimum[i] < tally.minimum[i])) {
    tally.minimum[i] = other.minimum[i];
  }
  if (!tally.maximum.empty() && (n == 0 || other.maximum[i] > tally.maximum[i])) {
    tally.maximum[i] = other.maximum[i];
  }
  if (!tally.above.empty()) tally.above[i] += other.above[i];
}

// The accumulators of a point without frames are all still 0.
template <class Real>
void evaluate_as(const RunningStatistics& tally, Statistic statistic, Real* out) {
  const auto fill = [&](const auto& value_at) {
    for (std::size_t i = 0; i < tally.count.size(); ++i) out[i] = static_cast<Real>(value_at(i));
  };
  const auto divisor = [&](std::size_t i) -> double { return std::max(tally.count[i], 1U); };
  switch (statistic) {
    case Statistic::mean:
      return fill([&](std::size_t i) { return tally.mean[i]; });
    case Statistic::standard_deviation:
      return fill([&](std::size_t i) { return std::sqrt(tally.squares[i] / divisor(i)); });
    case Statistic::minimum:
      return fill([&](std::size_t i) { return tally.minimum[i]; });
    case Statistic::maximum:
      return fill([&](std::size_t i) { return tally.maximum[i]; });
    case Statistic::fraction_above:
      return fill([&](std::size_t i) { return tally.above[i] / divisor(i); });
    case Statistic::count:
      return fill([&](std::size_t i) { return tally.count[i]; });
  }
}

// In the order of Statistic.
std::array<std::size_t, 6> sizes_of(const RunningStatistics& tally) {
  return {tally.mean.size(),    tally.squares.size(), tally.minimum.size(),
          tally.maximum.size(), tally.above.size(),   tally.count.size()};
}

}  // namespace

TallyParts TallyParts::needed_for(const std::set<Statistic>& statistics) {
  const bool spread = statistics.contains(Statistic::standard_deviation);
  return {.mean = spread || statistics.contains(Statistic::mean),
          .squares = spread,
          .minimum = statistics.contains(Statistic::minimum),
          .maximum = statistics.contains(Statistic::maximum),
          .above = statistics.contains(Statistic::fraction_above)};
}

void clear(RunningStatistics& tally, std::size_t points, TallyParts parts) {
  tally.count.assign(points, 0);
  tally.mean.assign(parts.mean ? points : 0, 0);
  tally.squares.assign(parts.squares ? points : 0, 0);
  tally.minimum.assign(parts.minimum ? points : 0, 0);
  tally.maximum.assign(parts.maximum ? points : 0, 0);
  tally.above.assign(parts.above ? points : 0, 0);
}

void add_frame(RunningStatistics& tally, const Values& values, std::size_t first,
               double threshold) {
  std::visit(
      [&](auto potential) {
        for (std::size_t i = 0; i < potential.size(); ++i) {
          if (!std::isinf(potential[i])) add_value(tally, first + i, potential[i], threshold);
        }
      },
      values);
}

void RunningStatistics::merge(const RunningStatistics& other) {
  const auto is_whole = [&](std::size_t size) { return size == 0 || size == count.size(); };
  if (sizes_of(other) != sizes_of(*this) || !std::ranges::all_of(sizes_of(*this), is_whole)) {
    throw InputError("statistics can be merged only with those of the same points and kinds");
  }
  for (std::size_t i = 0; i < count.size(); ++i) {
    if (other.count[i] > 0) merge_point(*this, other, i);
  }
}

void RunningStatistics::evaluate(Statistic statistic, Precision precision,
                                 std::span<std::byte> out) const {
  if (sizes_of(*this).at(static_cast<std::size_t>(statistic)) != count.size()) {
    throw InputError("that statistic is not kept; list it in StatisticsOptions::wanted");
  }
  if (out.size() != count.size() * value_size(precision)) {
    throw InputError("a statistic needs room for one value at each point");
  }
  if (precision == Precision::float32) {
    evaluate_as(*this, statistic, reinterpret_cast<float*>(out.data()));
  } else {
    evaluate_as(*this, statistic, reinterpret_cast<double*>(out.data()));
  }
}

}  // namespace cutcp
