// Inputs for the tests of the full-range potentials, on lattices and at points.
#pragma once

#include "solver/fixtures.hpp"

namespace cutcp::test {

inline Atoms moved(Atoms atoms, const Vec3& by) {
  for (Atom& atom : atoms) {
    for (int axis = 0; axis < 3; ++axis) atom.position[axis] += by[axis];
  }
  return atoms;
}

// A dense ball of partial charges in neutral pairs, with a few ions at its surface.
inline Atoms protein_like() {
  Atoms atoms;
  const Atoms bonds = random_atoms(600, grown({}, 0.8), 2);
  const Atoms sites = random_atoms(600, grown({}, 11), 3);
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const double r2 = distance2(sites[n].position, {});
    if (r2 > 121) continue;
    atoms.push_back({sites[n].position, 0.6 * sites[n].charge +
                                            (r2 > 110 && n % 3 == 0 ? 1 - 2.0 * (n % 2 == 0) : 0)});
    atoms.push_back(moved({{sites[n].position, -0.6 * sites[n].charge}}, bonds[n].position)[0]);
  }
  return atoms;
}

inline Cell cube(double side) {
  return Cell::from_parameters({side, side, side}, {90, 90, 90});
}

inline std::vector<Vec3> positions_of(const Atoms& atoms) {
  std::vector<Vec3> positions;
  for (const Atom& atom : atoms) positions.push_back(atom.position);
  return positions;
}

}  // namespace cutcp::test
