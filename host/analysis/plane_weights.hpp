// How much each point of a lattice's plane counts in the mean over a periodic plane.
#pragma once

#include <array>
#include <vector>

#include "cutcp/error.hpp"
#include "cutcp/lattice.hpp"

namespace cutcp {

/// The two axes other than `normal`, in their order.
inline std::array<int, 2> axes_in_plane(int normal) {
  return {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2};
}

/// A point stands for the square around it. Its weight is the mean over that square of 1 / n, where
/// n is the number of images that the plane's squares cover. The first of axes_in_plane() runs
/// fastest. Warns if the lattice does not cover the periodic plane; if there is no such plane, the
/// result is empty.
std::vector<float> periodic_plane_weights(const Lattice& lattice, const Cell& cell, int normal,
                                          const WarningHandler& warn);

}  // namespace cutcp
