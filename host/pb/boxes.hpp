// A Poisson-Boltzmann problem, and the boxes in which it is solved. The finest holds the molecule
// and the lattice. Each of the others lies around the next, is coarser, and gives it the values on
// its faces (focusing). The outermost is so far out that the screened sum serves for its own.
#pragma once

#include <vector>

#include "cutcp/map.hpp"
#include "layout.h"

namespace cutcp {

struct PbTask {
  std::span<const Atom> atoms;
  std::span<const double> radii;
  Settings settings;

  /// Throws InputError for a setting, an atom or a radius that is out of range.
  void validate() const;
  /// The box around the atoms' spheres.
  Extent extent() const;
  /// In the solvent, and infinite without salt.
  double debye_length() const;
  /// Of the sum that gives the potential far from the molecule.
  Settings far_settings() const;
  Medium medium(double spacing) const;
};

/// From the outermost to the finest, among whose nodes are the lattice's points. The first is not
/// solved: it has the faces of the second, with fewer nodes, and the screened sum fills those.
/// Throws InputError if one is past the limits of a lattice.
std::vector<Lattice> boxes_for(const PbTask& task, const Lattice& lattice);

/// Where a lattice lies in its finest box: its first node, and the stride between its points.
std::array<int, 4> place_of(const Lattice& lattice, const Lattice& box);

/// How a box's arrays are laid out. Each colour is padded to whole work-groups.
Nodes nodes_of(const std::array<int, 3>& counts);
/// The slots of one colour.
int colour_slots(const Nodes& nodes);

inline int number_of(const Nodes& nodes, int i, int j, int k) {
  return i + j * nodes.row + k * nodes.plane;
}
inline int slot_of(const Nodes& nodes, int number) {
  return nodes.first[number & 1] + (number >> 1);
}

/// The residual at which a solve ends, from the L2 norms of the charges' terms and of those whose
/// rounding no solve can undo.
inline double allowed_residual(double charges, double sizes, Precision precision) {
  return precision == Precision::float32 ? 1e-5 * charges + 1e-7 * sizes
                                         : 1e-9 * charges + 1e-15 * sizes;
}

}  // namespace cutcp
