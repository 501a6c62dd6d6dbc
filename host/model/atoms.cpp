#include "cutcp/atoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "model/valid_atom.hpp"
#include "support/parallel.hpp"

namespace cutcp {

void assign_atoms(Atoms& atoms, std::span<const Vec3> positions, std::span<const double> charges) {
  if (positions.size() != charges.size()) throw InputError("each position needs one charge");
  atoms.resize(charges.size());
  in_chunks(atoms.size(), 1 << 13, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) atoms[n] = {positions[n], charges[n]};
  });
}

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

void reject_atom(const Atom& atom, std::size_t index) {
  throw InputError(
      fmt::format("atom {} has position ({}, {}, {}) and charge {}; the limits are ±{} Å and ±{} e",
                  index + 1, atom.position[0], atom.position[1], atom.position[2], atom.charge,
                  max_coordinate, max_charge));
}

}  // namespace cutcp
