#include "model/ewald.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/cell.hpp"
#include "model/vec3.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

using std::numbers::pi;

// Both sums end where their Gaussians have fallen to exp(-5.2²), which is 2e-12.
constexpr double widths = 5.2;

}  // namespace

double cloud_potential(double rate, double r) {
  return r > 0 ? std::erf(rate * r) / r : 2 * rate / std::sqrt(pi);
}

double cloud_field(double rate, double r) {
  const double x = rate * r;
  const double peak = cloud_potential(rate, 0);
  // Near the centre, the difference below cancels to nothing.
  if (x < 0.01) return peak * rate * x * (2.0 / 3 - 0.4 * x * x + x * x * x * x / 7);
  return (cloud_potential(rate, r) - peak * std::exp(-x * x)) / r;
}

Ewald::Ewald(std::span<const Atom> atoms, const Settings& settings, std::optional<double> reach)
    : screening_(screening_of(settings)),
      smear_(settings.smear),
      volume_(volume_of(settings.cell.value())),
      reciprocal_(reciprocal_edges(*settings.cell)),
      // This balances the two sums.
      reach_(reach.value_or(
          2 * std::cbrt(volume_ / std::sqrt(static_cast<double>(atoms.size()) + 30)))),
      alpha_(widths / reach_) {
  if (smear_ > 0 && cloud_rate(smear_) <= alpha_) {
    reach_ = 0;
    alpha_ = cloud_rate(smear_);
  }
  for (int edge = 0; edge < 3; ++edge) {
    most_[edge] = static_cast<int>(alpha_ * widths * length(settings.cell->edges[edge]) / pi);
  }
  list_rows();
  add_atoms(atoms);
  for (Row& row : rows_) {
    for (int n = 0; n < std::ssize(row.amplitudes); ++n) {
      const double k2 = wave_number2(row.first_a + n, row.b, row.c) + screening_ * screening_;
      // Where this has no limit, a uniform background cancels the net charge, and the pairs' mean.
      const double weight = k2 == 0 ? 2 * pi * smear_ * smear_ - pi / (alpha_ * alpha_)
                                    : 4 * pi * std::exp(-k2 / (4 * alpha_ * alpha_)) / k2;
      row.amplitudes[n] *= weight * (row.c > 0 ? 2 : 1) / volume_;
    }
  }
}

Vec3 Ewald::wave_vector(int a, int b, int c) const {
  Vec3 k{};
  for (int axis = 0; axis < 3; ++axis) {
    k[axis] =
        2 * pi * (a * reciprocal_[0][axis] + b * reciprocal_[1][axis] + c * reciprocal_[2][axis]);
  }
  return k;
}

double Ewald::wave_number2(int a, int b, int c) const {
  const Vec3 k = wave_vector(a, b, c);
  return dot(k, k);
}

void Ewald::list_rows() {
  for (int c = 0; c <= most_[2]; ++c) {
    for (int b = -most_[1]; b <= most_[1]; ++b) {
      Row row{b, c};
      for (int a = -most_[0]; a <= most_[0]; ++a) {
        if (wave_number2(a, b, c) > std::pow(2 * alpha_ * widths, 2)) continue;
        if (row.amplitudes.empty()) row.first_a = a;
        row.amplitudes.emplace_back();
      }
      if (!row.amplitudes.empty()) rows_.push_back(row);
    }
  }
}

Ewald::Phases Ewald::phases_at(const Vec3& position) const {
  Phases phases;
  for (int edge = 0; edge < 3; ++edge) {
    const double turns = std::remainder(dot(reciprocal_[edge], position), 1);
    for (int n = -most_[edge]; n <= most_[edge]; ++n) {
      phases[edge].push_back(std::polar(1.0, 2 * pi * n * turns));
    }
  }
  return phases;
}

// The atoms come in chunks, whose phases all rows share.
void Ewald::add_atoms(std::span<const Atom> atoms) {
  constexpr std::size_t chunk = 256;
  for (std::size_t first = 0; first < atoms.size(); first += chunk) {
    const auto some = atoms.subspan(first, std::min(chunk, atoms.size() - first));
    std::vector<Phases> phases(some.size());
    parallel_for(std::ssize(some),
                 [&](std::int64_t n) { phases[n] = phases_at(some[n].position); });
    parallel_for(std::ssize(rows_), [&](std::int64_t index) {
      Row& row = rows_[index];
      for (std::size_t n = 0; n < some.size(); ++n) {
        const auto& [along_a, along_b, along_c] = phases[n];
        const Complex shared =
            some[n].charge * along_b[most_[1] + row.b] * along_c[most_[2] + row.c];
        for (std::size_t a = 0; a < row.amplitudes.size(); ++a) {
          row.amplitudes[a] += shared * along_a[most_[0] + row.first_a + a];
        }
      }
    });
  }
}

double Ewald::pair(double r) const {
  if (reach_ == 0) return 0;
  if (smear_ > 0) return cloud_potential(cloud_rate(smear_), r) - cloud_potential(alpha_, r);
  if (screening_ == 0) return std::erfc(alpha_ * r) / r;
  const double shift = screening_ / (2 * alpha_);
  // The cap only meets an erfc of 0.
  return (std::exp(std::min(screening_ * r, 700.0)) * std::erfc(alpha_ * r + shift) +
          std::exp(-screening_ * r) * std::erfc(alpha_ * r - shift)) /
         (2 * r);
}

double Ewald::waves(const Vec3& position) const {
  const auto [along_a, along_b, along_c] = phases_at({-position[0], -position[1], -position[2]});
  Complex sum;
  for (const Row& row : rows_) {
    Complex in_row;
    for (std::size_t a = 0; a < row.amplitudes.size(); ++a) {
      in_row += row.amplitudes[a] * along_a[most_[0] + row.first_a + a];
    }
    sum += in_row * along_b[most_[1] + row.b] * along_c[most_[2] + row.c];
  }
  return sum.real();
}

double Ewald::pair_field(double r) const {
  if (reach_ == 0) return 0;
  if (smear_ > 0) return cloud_field(cloud_rate(smear_), r) - cloud_field(alpha_, r);
  const double shift = screening_ / (2 * alpha_);
  const double inner = std::exp(-screening_ * r) * std::erfc(alpha_ * r - shift);
  const double gaussian = std::exp(-alpha_ * alpha_ * r * r - shift * shift);
  const double value = pair(r);
  return (value + 2 * alpha_ / std::sqrt(pi) * gaussian + screening_ * (inner - r * value)) / r;
}

// So near to 0 the difference is a parabola. It is taken from a little further out, where it does
// not yet cancel to nothing.
Radial Ewald::pair_without_atom(double r) const {
  constexpr double out = 0.002;
  const double whole = std::exp(-screening_ * out) / out;
  const double curvature = (pair_field(out) - whole * (1 / out + screening_)) / out;
  return {pair(out) - whole + curvature * (out * out - r * r) / 2, curvature * r};
}

Vec3 Ewald::wave_field(const Vec3& position) const {
  const auto [along_a, along_b, along_c] = phases_at({-position[0], -position[1], -position[2]});
  Vec3 field{};
  for (const Row& row : rows_) {
    const Complex shared = along_b[most_[1] + row.b] * along_c[most_[2] + row.c];
    for (int a = row.first_a; const Complex& amplitude : row.amplitudes) {
      const Vec3 k = wave_vector(a, row.b, row.c);
      const double sine = (amplitude * shared * along_a[most_[0] + a++]).imag();
      for (int axis = 0; axis < 3; ++axis) field[axis] -= sine * k[axis];
    }
  }
  return field;
}

}  // namespace cutcp
