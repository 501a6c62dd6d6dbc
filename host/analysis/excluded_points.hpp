// Tells a map's excluded points from those whose potential is zero. The map holds 0 for both.
#pragma once

#include <cstdint>
#include <vector>

#include "cutcp/map.hpp"

namespace cutcp {

class ExcludedPoints {
 public:
  ExcludedPoints(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings);

  /// 0 for each point of the slab that is excluded, and 1 for each other.
  std::vector<std::uint32_t> counts(const Slab& slab) const;

 private:
  Lattice lattice_;
  double radius_;              // in spacings
  std::vector<Vec3> centers_;  // of the charges and their images, in spacings from the origin
};

}  // namespace cutcp
