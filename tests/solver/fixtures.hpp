// What the tests of the solver share.
#pragma once

#include <cstdint>

#include "support/files.hpp"
#include "support/maps.hpp"

namespace cutcp::test {

constexpr Lattice small{{-3.1, 0.7, 11.3}, {19, 13, 21}};
// Streaming and sharing cut this one into several slabs.
constexpr Lattice large{{-3.1, 0.7, 11.3}, {131, 130, 99}};

inline Atoms atoms_in(const Lattice& lattice, std::uint64_t seed = 1) {
  return random_atoms(300, grown(lattice.extent(), 2), seed);
}

}  // namespace cutcp::test
