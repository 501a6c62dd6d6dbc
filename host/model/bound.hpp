// How far a map's value may be from the reference's. docs/accuracy.md states these bounds.
#pragma once

#include "model/reference.hpp"

namespace cutcp {

class Bound {
 public:
  Bound(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings);

  /// The radius within which `at` needs the sum of the charges.
  double neighborhood() const { return tolerance_ > 0 ? 2 * radius_ : radius_; }
  double at(const PointSum& sum, Precision precision) const;

 private:
  double tolerance_;  // 0 for the short range
  double radius_;     // the cutoff, or that of the split
  double dielectric_;
  double position_error_ = 0;
  double cell_magnitude_ = 0;  // stands in for the images beyond the reference's reach
};

}  // namespace cutcp
