// The check that every atom passes before it is used.
#pragma once

#include <cmath>

#include "cutcp/atoms.hpp"

namespace cutcp {

[[noreturn]] void reject_atom(const Atom& atom, std::size_t index);

/// Throws InputError past max_atoms.
void require_atom_count(std::size_t count);

/// Whether the atom is finite and within the limits. Cheap enough for hot loops.
inline bool is_valid(const Atom& atom) {
  return std::abs(atom.position[0]) <= max_coordinate &&
         std::abs(atom.position[1]) <= max_coordinate &&
         std::abs(atom.position[2]) <= max_coordinate && std::abs(atom.charge) <= max_charge;
}

/// Throws InputError if it is not.
inline void require_valid(const Atom& atom, std::size_t index) {
  if (!is_valid(atom)) reject_atom(atom, index);
}

}  // namespace cutcp
