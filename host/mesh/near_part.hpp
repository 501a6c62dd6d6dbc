// The near part of a full-range potential, and what it leaves to the mesh.
//
// Lengths are in split radii here. With s = 1 - r², and up to r = 1,
//
//   near(r)   = factor(s) / r - offset(s)
//   smooth(r) = exp(-screening r) / r - near(r)
//
// The factor is the start of the series of cosh(screening r), and so takes the pole away. The
// offset is the polynomial that leaves the least of `smooth` in waves too short for the mesh.
#pragma once

#include <vector>

#include "model/split.hpp"

namespace cutcp {

class NearPart {
 public:
  NearPart(const Split& split, const Settings& settings);

  /// Whether it is what the constructor would make of these.
  bool suits(const Split& split, const Settings& settings) const;

  /// Coefficients, from that of s⁰ up.
  const std::vector<double>& factor() const { return factor_; }
  const std::vector<double>& offset() const { return offset_; }

  double smooth(double r) const;
  /// The Fourier transform of `smooth`. Without screening it has none at k = 0, and this is the
  /// value there that gives the whole potential a mean of zero.
  double smooth_wave(double k) const;

 private:
  void fit_offset(int degree);

  double screening_;
  double spacings_;  // of the mesh, in the radius
  std::vector<double> factor_;
  std::vector<double> offset_;
  std::vector<double> near_waves_;  // the Fourier transform of `near`, at even steps of k
};

}  // namespace cutcp
