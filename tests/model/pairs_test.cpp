#include <gmock/gmock.h>

#include <cstdint>

#include "model/fixtures.hpp"
#include "model/pairs.hpp"

namespace cutcp::test {
namespace {

std::int64_t brute_force_pairs(const Atoms& atoms, const Lattice& lattice, double cutoff) {
  std::int64_t pairs = 0;
  for_each_point(lattice, [&](int i, int j, int k) {
    const Vec3 point = lattice.position(i, j, k);
    for (const Atom& atom : atoms) {
      if (atom.charge != 0 && distance2(atom.position, point) < cutoff * cutoff) ++pairs;
    }
  });
  return pairs;
}

TEST(Pairs, EqualABruteForceCount) {
  for (const double spacing : {0.05, 0.7, 10.0}) {
    for (const double cutoff : {1.0, 3.3, 12.0, 100.0}) {
      const Lattice lattice{{-3.1, 0.7, 9000}, {11, 7, 9}, spacing};
      Atoms atoms = random_atoms(300, grown(lattice.extent(), 1.2 * cutoff), 4);
      atoms.push_back({lattice.origin, 0});
      atoms.push_back({{1e6, -1e6, 9000}, 1});
      EXPECT_EQ(count_pairs(atoms, lattice, cutoff), brute_force_pairs(atoms, lattice, cutoff))
          << "spacing " << spacing << ", cutoff " << cutoff;
    }
  }
}

TEST(Pairs, LeaveOutPointsExactlyAtTheCutoff) {
  const Lattice lattice{{-4, -4, -4}, {17, 17, 17}};
  EXPECT_EQ(count_pairs(Atoms{{{0, 0, 0}, 1}}, lattice, 1), 27);
  // These radii are the lengths of many vectors of whole and half spacings.
  const Atoms atoms{{{0, 0, 0}, 1}, {{4, -4, 0.5}, 1}, {{0.25, 0, 0}, 1}, {{-6.5, 0, 0}, 1}};
  for (const double cutoff : {1.25, 1.5, 2.5, 3.25, 3.5, 4.5, 6.5}) {
    EXPECT_EQ(count_pairs(atoms, lattice, cutoff), brute_force_pairs(atoms, lattice, cutoff))
        << "cutoff " << cutoff;
  }
}

}  // namespace
}  // namespace cutcp::test
