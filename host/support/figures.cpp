#include "support/figures.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <initializer_list>

namespace cutcp {
namespace {

struct Scaled {
  double value;
  const char* unit;
};

// `value` is in the first unit, and each unit is 1000 of the one before.
Scaled scaled(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return {value, *unit};
}

}  // namespace

std::string format_figure(double value) {
  const double size = std::abs(value);
  const int decimals = size < 9.995 ? 2 : size < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_seconds(double seconds) {
  if (seconds == 0) return "0 s";
  const auto [value, unit] = scaled(seconds * 1e9, {" ns", " µs", " ms", " s"});
  return format_figure(value) + unit;
}

std::string format_rate(double rate, std::string_view unit) {
  const auto [value, prefix] = scaled(rate, {"", "k", "M", "G"});
  if (!(value >= 999.5 && value < 1e18))
    return fmt::format("{} {}{}", format_figure(value), prefix, unit);
  const double last_digit = std::pow(10, std::floor(std::log10(value)) - 2);
  return fmt::format("{} {}{}",
                     format_count(std::llround(std::round(value / last_digit) * last_digit)),
                     prefix, unit);
}

std::string format_bytes(double bytes) {
  const auto [value, unit] = scaled(bytes / 1000, {"kB", "MB", "GB", "TB", "PB"});
  return fmt::format("{:.1f} {}", value, unit);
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

}  // namespace cutcp
