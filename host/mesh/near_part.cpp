#include "mesh/near_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "mesh/quadrature.hpp"
#include "mesh/window.hpp"

namespace cutcp {
namespace {

using std::numbers::pi;
using Column = std::vector<double>;

double polynomial(const std::vector<double>& coefficients, double s) {
  return std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                         [s](double sum, double coefficient) { return sum * s + coefficient; });
}

// The Fourier transform of a function of r that ends at r = 1, at k = 0, step, 2 step and so on.
// It takes r times the function, which has no pole, and uses Gauss's rule on short pieces.
template <class Function>
Column radial_waves(const Function& times_r, double step, std::size_t count) {
  static const std::vector<QuadratureNode> rule = gauss_legendre(8);
  const int pieces = 8 + static_cast<int>(step * static_cast<double>(count) / 4);
  // Each turn of (cosine, sine) by step * r gives the next k.
  struct Node {
    double cosine, sine, turn_cosine, turn_sine;
  };
  std::vector<Node> nodes;
  Column waves(count);
  for (int piece = 0; piece < pieces; ++piece) {
    for (const auto& [place, weight] : rule) {
      const double r = (piece + place) / pieces;
      const double value = 4 * pi * weight / pieces * times_r(r);
      waves[0] += value * r;
      nodes.push_back({value, 0, std::cos(step * r), std::sin(step * r)});
    }
  }
  for (std::size_t n = 1; n < count; ++n) {
    double sum = 0;
    for (auto& [cosine, sine, turn_cosine, turn_sine] : nodes) {
      const double before = cosine;
      cosine = before * turn_cosine - sine * turn_sine;
      sum += sine = sine * turn_cosine + before * turn_sine;
    }
    waves[n] = sum / (static_cast<double>(n) * step);
  }
  return waves;
}

// cosh(screening r) up to the power r^(2 degree), as a polynomial in s.
Column cosh_series(double screening, int degree) {
  Column series(degree + 1);
  Column term{1};
  for (int power = 0; power <= degree; ++power) {
    for (int n = 0; n <= power; ++n) series[n] += term[n];
    // The next term has one more factor r² = 1 - s.
    term.push_back(0);
    for (int n = power + 1; n > 0; --n) term[n] -= term[n - 1];
    for (double& x : term) x *= screening * screening / ((2 * power + 1) * (2 * power + 2));
  }
  return series;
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

// About how much of a wave the mesh gets wrong, over all its directions, if it advances by 0, step,
// 2 step and so on from one mesh point to the next. Its advance along an axis is equally likely to
// be any part of that, and each axis loses some in spreading and in interpolating.
Column shares_lost(Window window, double step, std::size_t count) {
  Column shares(count);
  double sum = 0;
  for (std::size_t n = 1; n < count; ++n) {
    const double angle = static_cast<double>(n) * step;
    const double own = std::pow(window_transform(window, angle), 2);
    // Where the aliases are under the rounding of the whole, the nearest two stand for them.
    const double nearest = std::pow(window_transform(window, 2 * pi - angle), 2) +
                           std::pow(window_transform(window, 2 * pi + angle), 2);
    const double lost = angle < 1 ? nearest / own : 1 - own / window_power(window, angle);
    shares[n] = std::sqrt(std::min(6 * (sum + lost / 2) / static_cast<double>(n), 1.0));
    sum += lost;
  }
  return shares;
}

}  // namespace

std::string near_defines(NearDegrees degrees) {
  return fmt::format(" -DFACTOR_DEGREE={} -DOFFSET_DEGREE={}", degrees.factor, degrees.offset);
}

NearPart::NearPart(const Split& split, const PotentialForm& form)
    : screening_(form.screening * split.radius),
      grade_(split.grade),
      factor_(cosh_series(screening_, near_degrees(form, grade_).factor)) {
  fit_offset();
  waves_ = radial_waves(
      [&](double r) { return polynomial(factor_, 1 - r * r) - r * polynomial(offset_, 1 - r * r); },
      wave_table_step, wave_table_size(grade_.spacings));
}

bool NearPart::suits(const Split& split, const PotentialForm& form) const {
  return split.has_near_part() && screening_ == form.screening * split.radius &&
         grade_ == split.grade;
}

// The first coefficient makes near(1) zero. The transform of `smooth` is linear in the others.
void NearPart::fit_offset() {
  constexpr double step = 0.5;
  const auto count = static_cast<std::size_t>(4 * pi * grade_.spacings / step);
  std::vector<Column> columns;
  for (int power = 1; power <= grade_.degree; ++power) {
    columns.push_back(
        radial_waves([&](double r) { return r * std::pow(1 - r * r, power); }, step, count));
  }
  columns.push_back(radial_waves(
      [&](double r) { return polynomial(factor_, 1 - r * r) - r * factor_[0]; }, step, count));
  const Column lost = shares_lost(grade_.window, step / grade_.spacings, count);
  for (std::size_t n = 0; n < count; ++n) {
    const double k = static_cast<double>(n) * step;
    if (n > 0) columns.back()[n] -= 4 * pi / (k * k + screening_ * screening_);
    // One factor k counts the waves of a length, and the other makes it the error of the field.
    const double weight = k * k * lost[n];
    for (Column& column : columns) column[n] *= weight;
  }
  offset_ = least_squares(columns);
  // The fit magnifies the last bits of the C library's functions, which differ between systems.
  const double unit = std::ldexp(1.0, std::ilogb(grade_.accuracy) - 8);
  for (double& coefficient : offset_) coefficient -= std::remainder(coefficient, unit);
  offset_.insert(offset_.begin(), factor_[0]);
}

}  // namespace cutcp
