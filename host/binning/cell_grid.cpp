#include "binning/cell_grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cutcp/error.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

constexpr double shortest_cell = 4;  // Å
constexpr double cell_growth = 1.03;
constexpr int region_ticks = REGION_EDGE * TICKS_PER_SPACING;
// From a region's centre to its outermost points.
constexpr int region_half_ticks = (REGION_EDGE - 1) * TICKS_PER_SPACING / 2;

constexpr int region_center(int region) {
  return region * region_ticks + region_ticks / 2;
}

}  // namespace

CellGrid::CellGrid(const Lattice& lattice, double cutoff) : lattice_(lattice), cutoff_(cutoff) {
  lattice.validate();
  for (int axis = 0; axis < 3; ++axis)
    regions_[axis] = region_layers({0, lattice.counts[axis]}).end;

  const double ticks_per_angstrom = double{TICKS_PER_SPACING} / lattice.spacing;
  for (double length = shortest_cell;; length *= cell_growth) {
    // An even number of ticks puts the cell's centre on a tick too.
    cell_ticks_ = 2 * static_cast<int>(std::round(length * ticks_per_angstrom / 2));
    if (list_neighbors(cutoff * ticks_per_angstrom)) break;
  }

  double total = 1;
  for (int axis = 0; axis < 3; ++axis) {
    first_cell_[axis] = std::min(home_cell(0) + steps_[axis].first, 0);
    cells_[axis] = reach(axis, {0, regions_[axis]}).end;
    total *= cells_[axis];
  }
  if (total >= std::numeric_limits<std::int32_t>::max()) {
    throw InputError(
        "the lattice spans more than 2^31 bins; choose a part with `origin` and `counts`");
  }
  require_host_memory(3 * total * sizeof(std::uint32_t), "the table of bins");
}

int CellGrid::home_cell(int region) const {
  return region_center(region) / cell_ticks_;
}

Interval CellGrid::reach(int axis, Interval regions) const {
  return {home_cell(regions.first) + steps_[axis].first - first_cell_[axis],
          home_cell(regions.end - 1) + steps_[axis].end - first_cell_[axis]};
}

// Fills the table for the current cell length. False if the neighbours do not fit it.
bool CellGrid::list_neighbors(double cutoff_ticks) {
  // The least and the most by which a home cell's centre is off its region's.
  std::array<int, 3> least{};
  std::array<int, 3> most{};
  // The smallest gap along an axis between any region and the cell `step` from its home.
  const auto gap = [&](int axis, int step) -> double {
    const int apart =
        std::max(least[axis] + step * cell_ticks_, -(most[axis] + step * cell_ticks_));
    return std::max(apart - cell_ticks_ / 2 - region_half_ticks, 0);
  };
  for (int axis = 0; axis < 3; ++axis) {
    least[axis] = cell_ticks_;
    most[axis] = -cell_ticks_;
    for (int region = 0; region < regions_[axis]; ++region) {
      const int offset = home_cell(region) * cell_ticks_ + cell_ticks_ / 2 - region_center(region);
      least[axis] = std::min(least[axis], offset);
      most[axis] = std::max(most[axis], offset);
    }
    Interval& steps = steps_[axis] = {0, 1};
    while (gap(axis, steps.first - 1) < cutoff_ticks) --steps.first;
    while (gap(axis, steps.end) < cutoff_ticks) ++steps.end;
  }

  neighbors_.clear();
  for (int z = steps_[2].first; z < steps_[2].end; ++z) {
    for (int y = steps_[1].first; y < steps_[1].end; ++y) {
      for (int x = steps_[0].first; x < steps_[0].end; ++x) {
        if (std::hypot(gap(0, x), gap(1, y), gap(2, z)) >= cutoff_ticks) continue;
        if (neighbors_.size() == MAX_NEIGHBORS) return false;
        neighbors_.push_back({static_cast<std::int8_t>(x), static_cast<std::int8_t>(y),
                              static_cast<std::int8_t>(z), 0});
      }
    }
  }
  return true;
}

}  // namespace cutcp
