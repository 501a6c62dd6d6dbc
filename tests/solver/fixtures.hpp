// What the tests of the solver share.
#pragma once

#include <cstdint>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "cutcp/device.hpp"

namespace cutcp::test {

// No count is a multiple of 8, and no coordinate is a round number in binary.
constexpr Lattice odd_lattice{{-3.1, 0.7, 11.3}, {19, 13, 21}};
constexpr Lattice small = odd_lattice;
// Streaming and sharing cut this one into several slabs.
constexpr Lattice large{odd_lattice.origin, {131, 130, 99}};

inline Atoms atoms_around(const Lattice& lattice, double margin, int count, std::uint64_t seed,
                          double least_charge = -1) {
  return random_atoms(count, grown(lattice.extent(), margin), seed, least_charge);
}

inline Atoms atoms_in(const Lattice& lattice, std::uint64_t seed = 1) {
  return atoms_around(lattice, 2, 300, seed);
}

// Described as a slow GPU, any device gets pinned memory, read-backs and short launches.
inline Device as_slow_gpu(Device device) {
  device.type = DeviceType::gpu;
  return device;
}

// Regions and cells do not line up, some regions are idle, and some need several batches.
struct Uneven {
  Lattice lattice{odd_lattice.origin, {13, 11, 75}, 0.7};
  Settings settings{.cutoff = 7};
  Atoms atoms = random_atoms(2500, {{-3, 0, 10}, {0, 3, 19}}, 16);

  Uneven() {
    for (const Atom& atom : random_atoms(60, {{-8, -4, 52}, {9, 12, 70}}, 17)) {
      atoms.push_back(atom);
    }
  }
};

}  // namespace cutcp::test
