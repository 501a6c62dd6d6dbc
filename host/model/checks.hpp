// Checks of users' values and of the host's room, worded alike everywhere.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Throws InputError unless low <= value <= high. NaN fails.
void require_range(std::string_view name, double value, double low, double high);

/// Throws InputError if `what` needs more than the host's physical memory.
void require_host_memory(double bytes, std::string_view what);

/// Such as "33.0 MB".
std::string format_bytes(double bytes);

[[noreturn]] void reject_atom(const Atom& atom, std::size_t index);

/// Throws InputError unless the atom is finite and within the limits. Cheap enough for hot loops.
inline void require_valid(const Atom& atom, std::size_t index) {
  if (!(std::abs(atom.position[0]) <= max_coordinate &&
        std::abs(atom.position[1]) <= max_coordinate &&
        std::abs(atom.position[2]) <= max_coordinate && std::abs(atom.charge) <= max_charge)) {
    reject_atom(atom, index);
  }
}

}  // namespace cutcp
