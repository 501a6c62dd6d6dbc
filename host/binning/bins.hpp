// Atoms sorted into bins and spill bins, as kernels/layout.h draws them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "binning/cell_grid.hpp"
#include "cutcp/map.hpp"
#include "support/ranking.hpp"

namespace cutcp {

/// The part of the bins that a slab's regions read.
struct BinSlice {
  Interval layers;                           ///< of cells
  std::span<const std::uint32_t> first_bin;  ///< for each of those cells, and one past the last
  std::span<const std::byte> bins;
};

/// Keeps its memory between sorts: fresh pages would cost more than the sort.
class Bins {
 public:
  /// Supplies the memory of the bins, so that it can be of a kind that uploads fast.
  using Allocator = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

  Bins(Precision precision, Allocator allocate);

  /// Drops atoms with no charge or outside the grid. The rest keep their order within a cell.
  void sort(std::span<const Atom> atoms, const CellGrid& grid);

  std::span<const std::uint32_t> first_bin() const { return first_bin_; }
  BinSlice slice(const CellGrid& grid, PlaneRange planes) const;

 private:
  std::size_t bin_bytes() const { return BIN_VALUES * value_size(precision_); }
  void count(std::span<const Atom> atoms, const CellGrid& grid);
  void clear_bins(std::size_t bytes);

  Precision precision_;
  Allocator allocate_;
  std::vector<std::uint32_t> first_bin_;
  Ranking ranking_;  // of the atoms, by cell
  std::shared_ptr<std::byte> bins_;
  std::size_t capacity_ = 0;  // in bytes
};

}  // namespace cutcp
