#include "cutcp/atoms.hpp"

#include <algorithm>

#include "cutcp/error.hpp"

namespace cutcp {

Extent extent_of(std::span<const Atom> atoms) {
  if (atoms.empty()) throw InputError("there are no atoms");
  Extent extent{atoms[0].position, atoms[0].position};
  for (const Atom& atom : atoms) {
    for (int axis = 0; axis < 3; ++axis) {
      extent.low[axis] = std::min(extent.low[axis], atom.position[axis]);
      extent.high[axis] = std::max(extent.high[axis], atom.position[axis]);
    }
  }
  return extent;
}

}  // namespace cutcp
