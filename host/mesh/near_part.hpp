// The near part of a full-range potential, and what it leaves to the mesh.
//
// Lengths are in split radii here. With s = 1 - r², and up to r = 1,
//
//   near(r)   = factor(s) / r - offset(s)
//   smooth(r) = exp(-screening r) / r - near(r)
//
// The factor is the start of the series of cosh(screening r), and so takes the pole away. The
// offset is the polynomial that leaves the least of `smooth` in waves too short for the mesh. With
// Kaiser's window, that comes close to the prolate split.
// Smeared charges have the same smooth part, and their own term in place of factor(s) / r.
#pragma once

#include <numbers>
#include <string>
#include <vector>

#include "model/split.hpp"

namespace cutcp {

/// Radial Fourier transforms are tabulated at this step of k, in inverse radii.
inline constexpr double wave_table_step = 0.04;

/// The entries of such a table for a mesh with this many spacings in the radius. The mesh could
/// hold shorter waves than these, but they add less than its error.
inline std::size_t wave_table_size(double spacings) {
  return static_cast<std::size_t>(2 * std::numbers::pi * spacings / wave_table_step);
}

/// The compiler options that make a kernel sum a near part.
std::string near_defines(NearDegrees degrees);

class NearPart {
 public:
  NearPart(const Split& split, const PotentialForm& form);

  /// Whether it is what the constructor would make of these.
  bool suits(const Split& split, const PotentialForm& form) const;

  /// Coefficients, from that of s⁰ up.
  const std::vector<double>& factor() const { return factor_; }
  const std::vector<double>& offset() const { return offset_; }
  /// The table of the Fourier transform of `near`.
  const std::vector<double>& waves() const { return waves_; }

 private:
  void fit_offset();

  double screening_;
  Grade grade_;
  std::vector<double> factor_;
  std::vector<double> offset_;
  std::vector<double> waves_;
};

}  // namespace cutcp
