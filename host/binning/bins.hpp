// Atoms sorted into bins and spill bins, as kernels/layout.h draws them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "binning/cell_grid.hpp"
#include "cutcp/map.hpp"
#include "support/counting_sort.hpp"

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
  /// Supplies the memory of the bins, so that it can be of a kind that uploads fast. It lasts until
  /// the next call.
  using Allocator = std::function<std::span<std::byte>(std::size_t bytes)>;

  Bins(Precision precision, Allocator allocate);

  /// Drops atoms with no charge or outside the grid. The rest keep their order within a cell. With
  /// a periodic cell, it sorts the images that are within the grid's cutoff of its lattice.
  void sort(std::span<const Atom> atoms, const CellGrid& grid,
            const std::optional<Cell>& periodic = {});

  std::span<const std::uint32_t> first_bin() const;
  BinSlice slice(const CellGrid& grid, PlaneRange planes) const;

 private:
  template <class Real>
  using Sort = CountingSort<std::array<Real, 4>>;

  Allocator allocate_;
  std::size_t bin_bytes_;
  std::variant<Sort<float>, Sort<double>> sort_;
  std::span<std::byte> bins_;
};

}  // namespace cutcp
