#include "bench/results/quantities.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <initializer_list>

namespace cutcp::bench {
namespace {

// `value` is in the first unit, and each unit is 1000 of the one before.
std::string format_in_units(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return format_figure(value) + *unit;
}

}  // namespace

std::string format_figure(double value) {
  const double size = std::abs(value);
  const int decimals = size < 9.995 ? 2 : size < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_seconds(double seconds) {
  return seconds == 0 ? "0 s" : format_in_units(seconds * 1e9, {" ns", " µs", " ms", " s"});
}

std::string format_rate(double per_second) {
  return format_in_units(per_second, {"/s", " k/s", " M/s", " G/s", " T/s", " P/s"});
}

std::string format_share(std::optional<double> share) {
  if (!share) return "-";
  return fmt::format("{:.{}f}%", 100 * *share, std::abs(*share) < 0.0995 ? 1 : 0);
}

std::string format_count(std::int64_t count) {
  std::string text = std::to_string(count);
  const std::size_t sign = count < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

}  // namespace cutcp::bench
