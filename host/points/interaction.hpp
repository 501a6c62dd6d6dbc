// How a potential is summed at points: pair by pair within a reach and, for the full range in a
// cell, by Ewald's waves too. The choice follows from the input alone, never from the device.
#pragma once

#include "points/point_task.hpp"

namespace cutcp {

/// What a unit charge adds. Its field is the slope times the vector from the atom to the point.
struct PairTerm {
  double potential = 0;
  double slope = 0;
};

struct Interaction {
  explicit Interaction(const PointTask& task);

  Potential potential;
  double screening;       ///< the inverse of the Debye length, or 0
  double reach;           ///< of the pairs; infinite for the direct sum
  double alpha = 0;       ///< Ewald's, in 1/Å; 0 if there are no waves
  double wave_reach = 0;  ///< the greatest wave number

  /// The potential itself, which is 0 on the atom.
  PairTerm whole(double r) const;
  /// The share of it that is summed pair by pair, as term_of in points.cl has it.
  PairTerm pair(double r) const;
  /// What the amplitude of a wave is multiplied by, but for the cell's volume. `k2` is the square
  /// of its wave number.
  double wave_weight(double k2) const;
};

}  // namespace cutcp
