// The potential in float64, written to be trusted by reading. It shares no code with the kernels
// or with their binning.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "cutcp/map.hpp"

namespace cutcp {

struct PointSum {
  double value = 0;      ///< the sum of the terms, whether or not the point is excluded
  double magnitude = 0;  ///< the sum of their absolute values
  double steepness = 0;  ///< the sum of |q| / r²: how much an error of position can matter
  double nearest = 0;    ///< the distance to the nearest charged atom, if within the cutoff
};

class Reference {
 public:
  Reference(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings);

  PointSum sum_at(int i, int j, int k) const;

  /// Computes whole planes on all cores.
  void fill(PlaneRange planes, Precision precision, double excluded_value,
            std::span<std::byte> out) const;

 private:
  int box_along(int axis, double position) const;
  std::size_t box_index(int x, int y, int z) const;

  Lattice lattice_;
  Settings settings_;
  // The charged atoms in reach of the lattice, measured from its origin and sorted into boxes.
  double box_length_ = 0;
  std::array<int, 3> boxes_{};
  std::vector<std::size_t> box_start_;
  Atoms atoms_;
};

}  // namespace cutcp
