// The few lattice points that all but sit on an atom, in a map that excludes none. The kernels for
// regions round positions, which there would spoil the atom's term or make it infinite. So the host
// sums the near part of these points, and its values replace the kernel's.
#pragma once

#include <vector>

#include "binning/bins.hpp"
#include "direct/direct_plan.hpp"

namespace cutcp {

class ClosePoints {
 public:
  /// In Å. Beyond this, rounding changes an atom's term by less than the tolerance.
  static double distance(const Lattice& lattice, double tolerance, Precision precision);

  void sum(const Bins& bins, const CellGrid& grid, const DirectTerm& term, Precision precision);

  /// Those in these planes, each a PointValue of kernels/interpolate.cl.
  std::span<const std::byte> in(PlaneRange planes) const;
  std::size_t bytes_per_point() const { return bytes_per_point_; }

 private:
  std::vector<int> planes_;  // of each point, in order
  std::vector<std::byte> values_;
  std::size_t bytes_per_point_ = 0;
};

}  // namespace cutcp
