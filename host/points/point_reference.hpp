// The potential and field at points in float64, written to be trusted by reading. Each point goes
// through all atoms. It shares no sum, term or list of images with the devices.
#pragma once

#include "points/point_task.hpp"

namespace cutcp {

struct ReferenceSum {
  double potential = 0;
  Vec3 field{};
  /// The sums of |q| / r, |q| / r² and |q| / r³ that docs/accuracy.md states the bound in.
  Vec3 magnitudes{};
  /// The same with each term screened, as the rounding of a direct sum is.
  Vec3 damped_magnitudes{};
  /// Whether rounding may decide that the point sits on an atom, or that it does not.
  bool is_tie = false;
};

/// For each point of a valid task, on all cores.
std::vector<ReferenceSum> reference_sums(const PointTask& task, const Callbacks& callbacks);

}  // namespace cutcp
