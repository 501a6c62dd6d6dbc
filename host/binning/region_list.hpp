// Which of a slab's regions any atom can reach.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binning/cell_grid.hpp"

namespace cutcp {

class RegionList {
 public:
  void build(const CellGrid& grid, std::span<const std::uint32_t> first_bin, PlaneRange planes);

  /// All regions of the slab's layers, by index with x fastest: first the active, then the idle.
  const std::vector<std::uint32_t>& regions() const { return regions_; }
  /// For each active region, the bins in the box of its neighbours: a ceiling on its work.
  const std::vector<std::uint32_t>& active_bins() const { return active_bins_; }

 private:
  std::vector<std::uint32_t> regions_;
  std::vector<std::uint32_t> active_bins_;
  std::vector<std::uint32_t> layer_sum_;
  std::vector<std::uint32_t> row_sum_;
};

}  // namespace cutcp
