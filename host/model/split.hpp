// Where a full-range potential is split into a near part, which is summed pair by pair, and a
// smooth part, which goes through a mesh. The choice follows from the input alone, never from the
// device or the slabs, so that it changes no bits between them.
#pragma once

#include "cutcp/lattice.hpp"

namespace cutcp {

/// The mesh points along an axis that an atom is spread over, or a point is interpolated from.
inline constexpr int spline_width = 8;

struct Split {
  double radius = 0;        ///< the near part is zero from here on
  double mesh_spacing = 0;  ///< the most that the tolerance allows
  Extent charges;           ///< holds every charged atom
};

/// Of the near part's two polynomials, which mesh/near_part.hpp defines.
struct NearDegrees {
  int factor = 0;
  int offset = 0;
};

NearDegrees near_degrees(const Settings& settings);

/// The inverse of the Debye length, or 0 without screening.
inline double screening_of(const Settings& settings) {
  return settings.potential == Potential::screened ? 1 / settings.debye_length : 0;
}

/// The largest radius that choose_split may choose.
double longest_split(const Settings& settings);

/// The split that meets the tolerance with the least work. Throws InputError for a bad atom.
Split choose_split(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings);

}  // namespace cutcp
