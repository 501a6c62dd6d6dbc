// All that the host prepares for a direct sum: the atoms, sorted into the cells and packets that
// kernels/direct.cl draws, and the term that is summed.
#pragma once

#include <bit>
#include <limits>
#include <string>

#include "compute/device_array.hpp"
#include "mesh/near_part.hpp"
#include "sorting.h"
#include "support/counting_sort.hpp"

namespace cutcp {

/// A coordinate as the kernel takes it: rounded, and what the rounding lost.
template <class Real>
std::array<Real, 2> in_two_parts(double coordinate) {
  // The bits are cut by hand, since GCC 12's vectoriser drops a conversion to float and back.
  constexpr int spare_bits =
      std::numeric_limits<double>::digits - std::numeric_limits<Real>::digits;
  const auto rounded =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(coordinate) >> spare_bits << spare_bits);
  return {static_cast<Real>(rounded), static_cast<Real>(coordinate - rounded)};
}

/// With boxes of these edges, from `low` on.
KeyGrid key_grid(const Vec3& low, const Vec3& edges, const std::array<int, 3>& counts);

inline std::size_t keys_in(const KeyGrid& grid) {
  return std::size_t{1} * grid.counts[0] * grid.counts[1] * grid.counts[2];
}

/// The number of the box that holds a position, which must not lie below the grid.
inline std::uint32_t key_in(const KeyGrid& grid, const Vec3& position) {
  const auto along = [&](int axis) {
    return std::min(static_cast<int>((position[axis] - grid.low[axis]) * grid.inverse_edges[axis]),
                    grid.counts[axis] - 1);
  };
  return (along(2) * grid.counts[1] + along(1)) * grid.counts[0] + along(0);
}

/// The kernel's integer of the size of a real.
template <class Real>
using WordFor = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

/// The share of a potential that is summed pair by pair.
struct DirectTerm {
  PotentialForm form;
  Split split;
  const NearPart* near = nullptr;  ///< if the split has one

  /// The twin of term_of in the kernel, and 0 beyond the radius.
  PairTerm at(double r) const;
};

/// Keeps its memory between solves.
class DirectPlan {
 public:
  /// The atoms are packed as suits that device, in its pool of host memory.
  explicit DirectPlan(ComputeDevice& device);

  /// About how many bytes the atoms will take on a device.
  static double expected_bytes(const Charges& charges, const Split& split, const Extent& targets,
                               const std::optional<Cell>& cell, Precision precision);

  /// Lays out the cells. Positions are measured from the low corner of `targets`.
  void plan(const DirectTerm& term, const Charges& charges, bool has_groups, const Extent& targets,
            const std::optional<Cell>& cell);
  /// `groups` has one for each atom, or is empty.
  void sort(std::span<const Atom> atoms, std::span<const std::int32_t> groups);

  /// A device that sorts the atoms itself takes these three, and gives back its first_atom().
  KeyGrid cells() const;
  ImageSearch image_search() const;
  double charge_scale() const { return charge_scale_; }
  void set_first_atom(std::span<const std::uint32_t> first);

  int width() const { return width_; }
  const Vec3& origin() const { return origin_; }
  const std::string& defines() const { return defines_; }
  /// These are the kernel's ATOM_PARAMETERS.
  const std::vector<double>& constants() const { return constants_; }
  std::array<cl_int, 4> counts() const;
  std::span<const std::uint32_t> first_atom() const { return first_atom_; }
  std::span<const std::byte> packets() const { return packets_.bytes(); }

  /// The atoms that one position visits.
  std::size_t usual_visits() const { return usual_visits_; }
  std::size_t most_visits() const { return most_visits_; }

 private:
  // The values of a Packet of the kernel, for one atom.
  template <class Real>
  using Sort = CountingSort<std::array<Real, 8>>;

  void lay_out_cells(double reach, double atoms, bool is_near_part);
  template <class Real>
  void collect(std::span<const Atom> atoms, std::span<const std::int32_t> groups);
  template <class Real>
  void pack();
  void describe(const DirectTerm& term, bool has_groups);

  Precision precision_;
  bool in_vectors_;
  int width_ = 1;
  Vec3 origin_{};
  double reach_ = 0;
  double charge_scale_ = 1;
  std::optional<Cell> cell_;
  bool in_cells_ = false;
  Extent box_;  // that the cells cover
  Vec3 cell_edges_{};
  std::array<int, 3> cells_{};
  std::size_t usual_visits_ = 0;
  std::size_t most_visits_ = 0;
  std::string defines_;
  std::vector<double> constants_;
  ForEachReal<Sort> sorts_;
  std::span<const std::uint32_t> first_atom_;
  TransferBuffer packets_;
};

}  // namespace cutcp
