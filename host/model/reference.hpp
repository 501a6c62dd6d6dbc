// The potential in float64, written to be trusted by reading. It shares no code with the kernels,
// their binning or the mesh: a full-range potential is the direct sum, or in a cell Ewald's.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "cutcp/map.hpp"
#include "model/ewald.hpp"

namespace cutcp {

/// The sums are divided by the dielectric constant.
struct PointSum {
  double value = 0;      ///< the sum of the terms, whether or not the point is excluded
  double magnitude = 0;  ///< the sum of their absolute values; for the full range, of |q| / r
  double steepness = 0;  ///< the sum of |q| / r²: how much an error of position can matter
  double charge = 0;     ///< the sum of |q| within the neighbourhood
  double nearest = 0;    ///< the distance to the nearest charged atom, if one is in reach
  bool is_tie = false;   ///< whether rounding decides if the point sits on an atom
};

class Reference {
 public:
  /// `neighborhood` is the radius for PointSum::charge.
  Reference(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
            double neighborhood = 0);

  PointSum sum_at(int i, int j, int k) const;
  /// The same for all i. For the short range, this is several times as fast.
  std::vector<PointSum> sum_row(int j, int k) const;

  /// Computes whole planes on all cores.
  void fill(PlaneRange planes, Precision precision, double excluded_value,
            std::span<std::byte> out) const;

 private:
  void sort_into_boxes(std::span<const Atom> atoms);
  PointSum sum_in_vacuum(int i, int j, int k) const;
  std::vector<PointSum> short_range_row(int j, int k) const;
  double on_atom(double r) const;
  template <class Term>
  PointSum sum_in_reach(const Vec3& p, const Term& term) const;
  int box_along(int axis, double position) const;
  std::size_t box_index(int x, int y, int z) const;

  Lattice lattice_;
  Settings settings_;
  double neighborhood_;
  std::optional<Ewald> ewald_;
  double reach_;  // no atom further away has a term of its own
  // The charged atoms in reach of the lattice, measured from its origin and sorted into boxes.
  double box_length_ = 0;
  std::array<int, 3> boxes_{};
  std::vector<std::size_t> box_start_;
  Atoms atoms_;
};

}  // namespace cutcp
