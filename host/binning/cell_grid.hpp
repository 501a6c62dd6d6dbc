// How space is cut into cells for a lattice, and which cells can reach a region. None of this
// depends on the atoms. kernels/layout.h draws the layout.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "cutcp/lattice.hpp"
#include "layout.h"

namespace cutcp {

/// The step from a region's home cell to a neighbour: x, y, z and a spare byte, as a char4.
using NeighborOffset = std::array<std::int8_t, 4>;

/// Consecutive cells or regions along one axis.
struct Interval {
  int first = 0;
  int end = 0;

  int size() const { return end - first; }
};

/// The layers of regions that hold these planes.
inline Interval region_layers(PlaneRange planes) {
  return {planes.first / REGION_EDGE, (planes.end() + REGION_EDGE - 1) / REGION_EDGE};
}

/// Cell 0 starts half a spacing below the lattice's origin. The grid extends as far as any
/// region's neighbours, so no look-up needs a bounds check.
class CellGrid {
 public:
  CellGrid(const Lattice& lattice, double cutoff);

  const Lattice& lattice() const { return lattice_; }
  double cutoff() const { return cutoff_; }
  int cell_ticks() const { return cell_ticks_; }
  double cell_spacings() const { return cell_ticks_ / double{TICKS_PER_SPACING}; }
  const std::vector<NeighborOffset>& neighbors() const { return neighbors_; }

  const std::array<int, 3>& regions() const { return regions_; }
  const std::array<int, 3>& cells() const { return cells_; }
  /// The number of the grid's lowest cell along each axis: 0 or less.
  const std::array<int, 3>& first_cell() const { return first_cell_; }
  std::size_t cells_per_layer() const { return static_cast<std::size_t>(cells_[0]) * cells_[1]; }

  Physics physics(double exclusion, double excluded_value) const {
    const double spacing = lattice_.spacing;
    return {.cutoff2 = std::pow(cutoff_ / spacing, 2),
            .exclusion2 = std::pow(exclusion / spacing, 2),
            .to_cutoffs = spacing / cutoff_,
            .inverse_cutoff = 1 / cutoff_,
            .excluded_value = excluded_value};
  }

  /// The cells, counted from the grid's lowest, in which these regions have neighbours.
  Interval reach(int axis, Interval regions) const;
  /// Along any axis, the number of the cell that holds a region's centre.
  int home_cell(int region) const;

 private:
  bool list_neighbors(double cutoff_ticks);

  Lattice lattice_;
  double cutoff_;
  int cell_ticks_ = 0;
  std::vector<NeighborOffset> neighbors_;
  std::array<Interval, 3> steps_;  // the range of the neighbours' offsets
  std::array<int, 3> regions_{};
  std::array<int, 3> cells_{};
  std::array<int, 3> first_cell_{};
};

}  // namespace cutcp
