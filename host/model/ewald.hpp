// Ewald's sum over a periodic cell in float64, plain, screened or smeared, for the reference. It is
// the sum of pair() over the images within reach(), and of waves() once.
#pragma once

#include <cmath>
#include <complex>
#include <optional>
#include <vector>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// The inverse of the Debye length, or 0 without screening.
inline double screening_of(const Settings& settings) {
  return settings.potential == Potential::screened ? 1 / settings.debye_length : 0;
}

/// The potential of a Gaussian cloud with a unit charge, erf(rate r) / r, and minus its derivative.
double cloud_potential(double rate, double r);
double cloud_field(double rate, double r);

/// The rate of a cloud with this standard deviation.
inline double cloud_rate(double smear) {
  return 1 / (std::sqrt(2.0) * smear);
}

/// A unit charge's potential, and the field's strength away from the charge.
struct Radial {
  double potential = 0;
  double strength = 0;
};

class Ewald {
 public:
  /// The settings must have a cell. The reach changes only the time taken; without one, it suits
  /// about as many points as there are atoms. Widely smeared charges need no pairs.
  Ewald(std::span<const Atom> atoms, const Settings& settings, std::optional<double> reach = {});

  /// 0 if the waves are the whole sum.
  double reach() const { return reach_; }
  /// For a unit charge at this distance.
  double pair(double r) const;
  double waves(const Vec3& position) const;
  /// Minus the derivative of pair(), and minus the gradient of waves().
  double pair_field(double r) const;
  Vec3 wave_field(const Vec3& position) const;
  /// pair() and pair_field() less the point charge's whole term, for a point that sits on it.
  Radial pair_without_atom(double r) const;

 private:
  using Complex = std::complex<double>;
  /// The waves (a, b, c) for consecutive a. Those with c > 0 stand for their opposites too.
  struct Row {
    int b = 0;
    int c = 0;
    int first_a = 0;
    std::vector<Complex> amplitudes;
  };
  /// For each edge, exp(2 pi i n s) for n from -most_ to most_, where s is the coordinate along it.
  using Phases = std::array<std::vector<Complex>, 3>;

  Phases phases_at(const Vec3& position) const;
  Vec3 wave_vector(int a, int b, int c) const;
  double wave_number2(int a, int b, int c) const;
  void list_rows();
  void add_atoms(std::span<const Atom> atoms);

  double screening_;
  double smear_;
  double volume_;
  std::array<Vec3, 3> reciprocal_;
  double reach_;
  double alpha_;
  std::array<int, 3> most_{};
  std::vector<Row> rows_;
};

}  // namespace cutcp
