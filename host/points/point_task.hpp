// What is to be summed at points, by a device or by the reference.
#pragma once

#include "cutcp/points.hpp"

namespace cutcp {

/// In Å. A point that is this near to an atom sits on it, and leaves it out.
inline constexpr double on_atom_distance = 0.001;

struct PointTask {
  std::span<const Atom> atoms;
  std::span<const Vec3> points;
  const Settings& settings;
  Groups groups;

  /// Throws InputError for a value out of range, or for groups that do not match.
  void validate() const;

  bool has_groups() const { return !groups.of_points.empty(); }
  bool is_ewald() const { return settings.cell && settings.is_full_range(); }
};

}  // namespace cutcp
