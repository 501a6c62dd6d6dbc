// Atoms and maps in tests.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#include "cutcp/verify.hpp"
#include "model/vec3.hpp"
#include "support/random.hpp"

namespace cutcp::test {

/// The potential of the benchmark, which most tests of the kernels sum.
inline constexpr Settings parboil{.potential = Potential::short_range};

/// Atoms anywhere in a box, with charges from `least_charge` to 1.
inline Atoms random_atoms(int count, const Extent& box, std::uint64_t seed,
                          double least_charge = -1) {
  Random random(seed);
  Atoms atoms(count);
  for (Atom& atom : atoms) {
    for (int axis = 0; axis < 3; ++axis) {
      atom.position[axis] = random.between(box.low[axis], box.high[axis]);
    }
    atom.charge = random.between(least_charge, 1);
  }
  return atoms;
}

inline double distance2(const Vec3& a, const Vec3& b) {
  const double x = a[0] - b[0];
  const double y = a[1] - b[1];
  const double z = a[2] - b[2];
  return x * x + y * y + z * z;
}

/// Calls visit(i, j, k) for each point, in the order of memory.
template <class Visit>
void for_each_point(const Lattice& lattice, const Visit& visit) {
  for (int k = 0; k < lattice.counts[2]; ++k) {
    for (int j = 0; j < lattice.counts[1]; ++j) {
      for (int i = 0; i < lattice.counts[0]; ++i) visit(i, j, k);
    }
  }
}

/// Fills planes with NaN, so that a point that is never written shows.
inline void poison(Map& map, PlaneRange planes) {
  std::memset(map.bytes(planes).data(), 0xff, map.bytes(planes).size());
}

inline testing::AssertionResult passed(const Verification& outcome) {
  if (outcome.passed()) return testing::AssertionSuccess();
  const auto [i, j, k] = outcome.worst_point;
  return testing::AssertionFailure()
         << outcome.points_wrong << " of " << outcome.points_checked << " points are wrong; (" << i
         << ", " << j << ", " << k << ") is " << outcome.worst_value << " for "
         << outcome.worst_reference << ", " << outcome.worst_share_of_bound << " times the bound";
}

/// Whether every point is within the accuracy bound.
inline testing::AssertionResult is_right(const Map& map, const Atoms& atoms,
                                         const Settings& settings = parboil) {
  return passed(verify(atoms, map, settings, Coverage::all));
}

/// Whether a slab has the bits of the same planes of a map.
inline testing::AssertionResult same_bits(const Slab& slab, const Map& map) {
  const auto ours = slab.bytes();
  const auto theirs = map.slab(slab.planes).bytes();
  if (ours.size() == theirs.size() && std::memcmp(ours.data(), theirs.data(), ours.size()) == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "planes " << slab.planes.first << " to " << slab.planes.end() - 1 << " differ";
}

/// A sink that expects each slab to have the bits of a map, and notes the planes that come.
struct SlabChecker {
  const Map& expected;
  std::vector<int> planes;
  int slabs = 0;

  void operator()(const Slab& slab) {
    EXPECT_TRUE(same_bits(slab, expected));
    for (int k = slab.planes.first; k < slab.planes.end(); ++k) planes.push_back(k);
    ++slabs;
  }

  bool got_all_in_order() const {
    return std::ssize(planes) == expected.lattice().counts[2] &&
           std::adjacent_find(planes.begin(), planes.end(), std::greater_equal()) == planes.end();
  }
};

}  // namespace cutcp::test
