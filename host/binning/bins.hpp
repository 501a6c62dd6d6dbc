// Atoms sorted into bins and spill bins, as kernels/layout.h draws them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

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

/// An atom, or an image of one, that all but sits on a lattice point.
struct ClosePair {
  std::array<int, 3> point{};
  double charge = 0;            ///< as in its bin
  double distance = 0;          ///< in Å
  double rounded_distance = 0;  ///< by the position in its bin
};

struct BinOptions {
  std::optional<Cell>
      cell;  ///< if periodic: the images within the cutoff of the lattice are sorted
  double charge_scale = 1;
  double close_distance = 0;  ///< for Bins::close_pairs, in Å; under half a spacing
};

/// Keeps its memory between sorts: fresh pages would cost more than the sort.
class Bins {
 public:
  /// Supplies the memory of the bins, so that it can be of a kind that uploads fast. It lasts until
  /// the next call.
  using Allocator = std::function<std::span<std::byte>(std::size_t bytes)>;

  Bins(Precision precision, Allocator allocate);

  /// Drops atoms with no charge or outside the grid. The rest keep their order within a cell.
  void sort(std::span<const Atom> atoms, const CellGrid& grid, const BinOptions& options = {});

  /// In no fixed order.
  const std::vector<ClosePair>& close_pairs() const { return close_pairs_; }
  /// Calls visit(distance, charge) for at least the atoms within the cutoff of a lattice point.
  void for_each_near(const CellGrid& grid, std::array<int, 3> point,
                     const std::function<void(double distance, double charge)>& visit) const;

  std::span<const std::uint32_t> first_bin() const;
  BinSlice slice(const CellGrid& grid, PlaneRange planes) const;
  /// What tells a kernel its way around that slice.
  Geometry geometry(const CellGrid& grid, PlaneRange planes) const;

 private:
  template <class Real>
  using Sort = CountingSort<std::array<Real, 4>>;

  Allocator allocate_;
  std::size_t bin_bytes_;
  std::variant<Sort<float>, Sort<double>> sort_;
  std::span<std::byte> bins_;
  std::vector<ClosePair> close_pairs_;
};

}  // namespace cutcp
