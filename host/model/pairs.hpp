// The work that an input holds.
#pragma once

#include <cstdint>
#include <span>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// The (charged atom, point) pairs within the cutoff, excluded points included.
std::int64_t count_pairs(std::span<const Atom> atoms, const Lattice& lattice, double cutoff);

}  // namespace cutcp
