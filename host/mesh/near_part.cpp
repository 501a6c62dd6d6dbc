#include "mesh/near_part.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cutcp {
namespace {

using std::numbers::pi;
using Column = std::vector<double>;

constexpr double table_step = 0.02;

double polynomial(const std::vector<double>& coefficients, double s) {
  return std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                         [s](double sum, double coefficient) { return sum * s + coefficient; });
}

// The Fourier transform of a function of r that ends at r = 1, at k = 0, step, 2 step and so on.
// It takes r times the function, which has no pole, and uses Gauss's rule of 4 points on pieces.
template <class Function>
Column radial_waves(const Function& times_r, double step, int count) {
  constexpr std::array places{0.0694318442029737, 0.3300094782075719, 0.6699905217924281,
                              0.9305681557970263};
  constexpr std::array weights{0.1739274225687269, 0.3260725774312731, 0.3260725774312731,
                               0.1739274225687269};
  const int pieces = 32 + static_cast<int>(step * count);
  Column waves(count);
  for (int node = 0; node < 4 * pieces; ++node) {
    const int piece = node / 4;
    const double r = (piece + places[node % 4]) / pieces;
    const double value = 4 * pi * weights[node % 4] / pieces * times_r(r);
    waves[0] += value * r;
    // Each turn of (cosine, sine) by step * r gives the next k.
    const double turn_cosine = std::cos(step * r);
    const double turn_sine = std::sin(step * r);
    double cosine = 1;
    double sine = 0;
    for (int n = 1; n < count; ++n) {
      const double before = cosine;
      cosine = before * turn_cosine - sine * turn_sine;
      sine = sine * turn_cosine + before * turn_sine;
      waves[n] += value * sine / (n * step);
    }
  }
  return waves;
}

// The x that brings the sum of x[j] columns[j] nearest to the last column, by Gram and Schmidt.
Column least_squares(std::vector<Column> columns) {
  const std::size_t unknowns = columns.size() - 1;
  std::vector<Column> shares(unknowns, Column(columns.size()));
  for (std::size_t i = 0; i < unknowns; ++i) {
    const Column& own = columns[i];
    for (std::size_t j = i + 1; j < columns.size(); ++j) {
      shares[i][j] = std::inner_product(own.begin(), own.end(), columns[j].begin(), 0.0) /
                     std::inner_product(own.begin(), own.end(), own.begin(), 0.0);
      for (std::size_t n = 0; n < own.size(); ++n) columns[j][n] -= shares[i][j] * own[n];
    }
  }
  Column x(unknowns);
  for (std::size_t i = unknowns; i-- > 0;) {
    x[i] = shares[i][unknowns];
    for (std::size_t j = i + 1; j < unknowns; ++j) x[i] -= shares[i][j] * x[j];
  }
  return x;
}

// About how much of a wave the splines get wrong, over all its directions. `angle` is the wave's
// advance from one mesh point to the next.
double share_lost(double angle) {
  const double along_axis = std::min(0.85 * angle, 1.9 * pi);
  const double alias = std::pow(along_axis / (2 * pi - along_axis), spline_width);
  return alias / std::hypot(1, alias);
}

}  // namespace

NearPart::NearPart(const Split& split, const Settings& settings)
    : screening_(screening_of(settings) * split.radius),
      spacings_(split.radius / split.mesh_spacing) {
  const double second = screening_ * screening_ / 2;
  const double fourth = second * second / 6;
  const NearDegrees degrees = near_degrees(settings);
  if (degrees.factor == 0) factor_ = {1};
  if (degrees.factor == 1) factor_ = {1 + second, -second};
  if (degrees.factor == 2) factor_ = {1 + second + fourth, -second - 2 * fourth, fourth};
  fit_offset(degrees.offset);
  // The mesh could hold shorter waves than these, but they add less than the tolerance.
  near_waves_ = radial_waves(
      [&](double r) { return polynomial(factor_, 1 - r * r) - r * polynomial(offset_, 1 - r * r); },
      table_step, static_cast<int>(2 * pi * spacings_ / table_step));
}

bool NearPart::suits(const Split& split, const Settings& settings) const {
  return screening_ == screening_of(settings) * split.radius &&
         spacings_ == split.radius / split.mesh_spacing &&
         std::ssize(offset_) == near_degrees(settings).offset + 1;
}

// The first coefficient makes near(1) zero. The transform of `smooth` is linear in the others.
void NearPart::fit_offset(int degree) {
  constexpr double step = 0.5;
  const int count = static_cast<int>(4 * pi * spacings_ / step);
  std::vector<Column> columns;
  for (int power = 1; power <= degree; ++power) {
    columns.push_back(
        radial_waves([&](double r) { return r * std::pow(1 - r * r, power); }, step, count));
  }
  columns.push_back(radial_waves(
      [&](double r) { return polynomial(factor_, 1 - r * r) - r * factor_[0]; }, step, count));
  for (int n = 0; n < count; ++n) {
    const double k = n * step;
    if (n > 0) columns.back()[n] -= 4 * pi / (k * k + screening_ * screening_);
    for (Column& column : columns) column[n] *= k * share_lost(k / spacings_);
  }
  offset_ = least_squares(columns);
  offset_.insert(offset_.begin(), factor_[0]);
}

double NearPart::smooth(double r) const {
  if (r == 0) return polynomial(offset_, 1) - screening_;
  const double whole = screening_ == 0 ? 1 : std::exp(-screening_ * r);
  if (r >= 1) return whole / r;
  return (whole - polynomial(factor_, 1 - r * r)) / r + polynomial(offset_, 1 - r * r);
}

double NearPart::smooth_wave(double k) const {
  const double place = k / table_step;
  if (place + 2 >= static_cast<double>(near_waves_.size())) return 0;
  const auto n = static_cast<int>(place);
  const double t = place - n;
  // Lagrange's cubic through four entries. The transform is even in k.
  const double near =
      (t * (t - 1) * ((t + 1) * near_waves_[n + 2] - (t - 2) * near_waves_[std::abs(n - 1)]) +
       3 * (t + 1) * (t - 2) * ((t - 1) * near_waves_[n] - t * near_waves_[n + 1])) /
      6;
  const double k2 = k * k + screening_ * screening_;
  return (k2 == 0 ? 0 : 4 * pi / k2) - near;
}

}  // namespace cutcp
