#include "mesh/window.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "mesh/quadrature.hpp"

namespace cutcp {
namespace {

constexpr double kaiser_shape = 14.7;
constexpr double kaiser_reach = (window_width - 1) / 2.0;
// Floats hold every multiple of its inverse up to 1.
constexpr int kaiser_unit = 1 << 24;

// For each power from the highest down, the coefficients of the 8 weights.
using Coefficients = std::array<std::array<long, window_width>, window_width>;

constexpr int spline_unit = 5040;
constexpr Coefficients spline_coefficients{{{-1, 7, -21, 35, -35, 21, -7, 1},
                                            {7, -42, 105, -140, 105, -42, 7, 0},
                                            {-21, 84, -105, 0, 105, -84, 21, 0},
                                            {35, 0, -315, 560, -315, 0, 35, 0},
                                            {-35, -280, 665, 0, -665, 280, 35, 0},
                                            {21, 504, 315, -1680, 315, 504, 21, 0},
                                            {-7, -392, -1715, 0, 1715, 392, 7, 0},
                                            {1, 120, 1191, 2416, 1191, 120, 1, 0}}};

double sinc(double x) {
  return x == 0 ? 1 : std::sin(x) / x;
}

// I₀(shape √(1 - (x / reach)²)) - 1, by its series.
double kaiser(double x) {
  const double quarter_square =
      kaiser_shape * kaiser_shape * (1 - x * x / (kaiser_reach * kaiser_reach)) / 4;
  double sum = 0;
  double term = 1;
  for (int n = 1; n < 40; ++n) sum += term *= quarter_square / (n * n);
  return sum;
}

double kaiser_transform(double angle) {
  const double square = std::pow(kaiser_shape, 2) - std::pow(kaiser_reach * angle, 2);
  const double root = std::sqrt(std::abs(square));
  return 2 * kaiser_reach *
         ((square > 0 ? std::sinh(root) / root : sinc(root)) - sinc(kaiser_reach * angle));
}

double kaiser_window(double x) {
  static const std::vector<QuadratureNode> rule = gauss_legendre(12);
  const double low = std::max(x - 0.5, -kaiser_reach);
  const double length = std::max(std::min(x + 0.5, kaiser_reach) - low, 0.0);
  double sum = 0;
  for (const auto& [place, weight] : rule) sum += weight * length * kaiser(low + place * length);
  return sum / kaiser_transform(0);
}

// The polynomial through a function's values at Chebyshev's nodes from 0 to 1, from its constant
// up.
std::array<double, window_width> interpolated(const auto& function) {
  std::array<double, window_width> nodes{};
  std::array<double, window_width> values{};
  constexpr int last = window_width - 1;
  for (int n = 0; n <= last; ++n) {
    nodes[n] = (1 - std::cos(std::numbers::pi * n / last)) / 2;
    values[n] = function(nodes[n]);
  }
  // Newton's divided differences, and then his form multiplied out.
  for (int order = 1; order <= last; ++order) {
    for (int n = last; n >= order; --n)
      values[n] = (values[n] - values[n - 1]) / (nodes[n] - nodes[n - order]);
  }
  for (int order = last - 1; order >= 0; --order) {
    for (int n = order; n < last; ++n) values[n] -= nodes[order] * values[n + 1];
  }
  return values;
}

Coefficients kaiser_coefficients() {
  constexpr int middle = window_width / 2 - 1;
  Coefficients rows{};
  for (int point = 0; point < window_width; ++point) {
    const auto powers =
        interpolated([&](double fraction) { return kaiser_window(point - middle - fraction); });
    for (int n = 0; n < window_width; ++n)
      rows[window_width - 1 - n][point] = std::lround(powers[n] * kaiser_unit);
  }
  // Rounding must not change the weights' sum.
  for (auto& row : rows) row[middle] -= std::reduce(row.begin(), row.end());
  rows.back()[middle] += kaiser_unit;
  return rows;
}

}  // namespace

std::string window_defines(Window window) {
  const bool is_kaiser = window == Window::kaiser;
  std::string defines = fmt::format(" -DWINDOW_UNIT={}", is_kaiser ? kaiser_unit : spline_unit);
  int power = 0;
  for (const auto& row : is_kaiser ? kaiser_coefficients() : spline_coefficients) {
    defines += fmt::format(" -DWINDOW_{}={}", power++, fmt::join(row, ","));
  }
  return defines;
}

double window_transform(Window window, double angle) {
  if (window == Window::spline) return std::pow(sinc(angle / 2), window_width);
  static const double area = kaiser_transform(0);
  return sinc(angle / 2) * kaiser_transform(angle) / area;
}

double window_power(Window window, double angle) {
  const double longest = std::remainder(angle, 2 * std::numbers::pi);
  double power = 0;
  for (int alias = -6; alias <= 6; ++alias) {
    power += std::pow(window_transform(window, longest + 2 * std::numbers::pi * alias), 2);
  }
  return power;
}

}  // namespace cutcp
