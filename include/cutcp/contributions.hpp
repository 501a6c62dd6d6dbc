// Which atoms make the potential and the field at a point.
#pragma once

#include "cutcp/points.hpp"

namespace cutcp {

/// Sets of atoms, such as residues.
struct Parts {
  std::span<const std::int32_t> of_atoms;  ///< for each atom, a number from 0 to count - 1
  std::int32_t count = 0;
};

/// What each part adds to the values of PointSolver::solve, which takes the other arguments. The
/// values of point p and part n are at p * parts.count + n.
///
/// The time grows as the atoms times the points, whatever the number of parts. In a cell, each part
/// has its own share of the uniform background, so that the parts add up to the whole.
CUTCP_API PointValues contributions(PointSolver& solver, std::span<const Atom> atoms,
                                    const Parts& parts, std::span<const Vec3> points,
                                    const Settings& settings = {}, const Groups& groups = {},
                                    const Callbacks& callbacks = {});

}  // namespace cutcp
