// All that the solvers know about a potential. To add one, write its entry in potential.cpp, its
// term in kernels/direct.cl, and its plain sum in the references, which do not use this file.
#pragma once

#include <cmath>

#include "cutcp/map.hpp"

namespace cutcp {

/// In Å. A point that is this near to an atom sits on it, and leaves it out.
inline constexpr double on_atom_distance = 0.001;

/// What a unit charge adds. Its field is the slope times the step from the atom to the point.
struct PairTerm {
  double potential = 0;
  double slope = 0;
};

struct PotentialForm {
  const char* kernel_term = "";  ///< its function in kernels/direct.cl
  /// The pair term at a distance. It is 0 on a point charge.
  PairTerm (*term_at)(const PotentialForm& form, double r) = nullptr;

  /// No atom beyond this adds anything. If it has no end, a mesh may sum the far atoms.
  double reach = HUGE_VAL;
  /// The term's Fourier transform is 4π exp(-k² smear² / 2) / (k² + screening²).
  double screening = 0;
  double smear = 0;

  /// The error that is allowed beside rounding, or 0.
  double tolerance = 0;
  /// The longest radius at which it can be split for the mesh.
  double longest_split = HUGE_VAL;
  /// The inverse of the dielectric constant. Each charge is multiplied by it as it is sorted.
  double charge_scale = 1;

  PairTerm term(double r) const { return term_at(*this, r); }
  bool has_cutoff() const { return reach < HUGE_VAL; }
};

PotentialForm form_of(const Settings& settings);

/// Throws InputError if the precision cannot reach the potential's tolerance.
void require_precision(const PotentialForm& form, Precision precision);

}  // namespace cutcp
