// The mean potential of each lattice plane along an axis, as across a membrane.
// docs/membranes.md gives the rules.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cutcp/error.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

struct Profile {
  int axis = 2;                   ///< 0, 1 or 2 for x, y or z
  std::vector<double> positions;  ///< of the planes along the axis, in Å
  std::vector<double> potential;  ///< in e/Å; NaN for a plane whose points are all excluded
};

/// Averages a map's planes slab by slab.
class CUTCP_API ProfileBuilder {
 public:
  /// If the settings have a cell, each point of a periodic plane counts once, however many of its
  /// images lie on the lattice. Warns of a lattice that does not cover that plane, and of the
  /// short-range potential.
  ProfileBuilder(const Lattice& lattice, const Settings& settings, int axis,
                 const WarningHandler& warn = {});

  /// `counts` says for each point of the slab in how many frames it was not excluded. The point
  /// has that weight.
  void add(const Slab& slab, std::span<const std::uint32_t> counts);

  /// Returns the profile of the slabs so far, and forgets them. Warns, once, if many points were
  /// excluded.
  Profile finish(const WarningHandler& warn = {});

 private:
  Lattice lattice_;
  int axis_;
  std::vector<float> plane_weights_;  ///< empty without a cell
  std::vector<double> sums_;          ///< of each plane
  std::vector<double> weights_;
  double weight_of_one_frame_ = 0;  ///< of all points, excluded or not
  std::uint32_t frames_ = 0;        ///< the largest count
  bool warned_of_exclusion_ = false;
};

}  // namespace cutcp
