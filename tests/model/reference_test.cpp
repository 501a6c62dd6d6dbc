#include <gmock/gmock.h>

#include <cmath>

#include "model/fixtures.hpp"

namespace cutcp::test {
namespace {

using testing::DoubleNear;

PointSum brute_force(const Atoms& atoms, const Vec3& point, double cutoff) {
  PointSum sum{.nearest = infinity};
  for (const Atom& atom : atoms) {
    const double r = std::sqrt(distance2(atom.position, point));
    if (atom.charge == 0 || r >= cutoff) continue;
    const double term = atom.charge * std::pow(1 - r * r / (cutoff * cutoff), 2) / r;
    sum.value += term;
    sum.magnitude += std::abs(term);
    sum.steepness += std::abs(atom.charge) / (r * r);
    sum.nearest = std::min(sum.nearest, r);
  }
  return sum;
}

TEST(Reference, EqualsABruteForceSum) {
  // The last lattice is so long that the reference's boxes must grow.
  for (const Lattice& lattice : {Lattice{{-3.1, 0.7, 11.3}, {9, 7, 8}, 0.7}, Lattice{{}, {1, 1, 1}},
                                 Lattice{{5, 5, 5}, {1, 700, 1}, 3}}) {
    for (const double cutoff : {1.0, 4.5, 12.0, 100.0}) {
      Atoms atoms = random_atoms(200, grown(lattice.extent(), 1.2 * cutoff), 1);
      atoms.push_back({lattice.origin, 0});
      const Reference reference(atoms, lattice, {cutoff, 0.8});
      Map map(lattice, Precision::float64);
      reference.fill(lattice.planes(), Precision::float64, -99, map.bytes(lattice.planes()));
      for_each_point(lattice, [&](int i, int j, int k) {
        const PointSum expected = brute_force(atoms, lattice.position(i, j, k), cutoff);
        const PointSum sum = reference.sum_at(i, j, k);
        const double tolerance = 1e-11 * expected.magnitude + 1e-13;
        ASSERT_NEAR(sum.value, expected.value, tolerance);
        ASSERT_NEAR(sum.magnitude, expected.magnitude, tolerance);
        ASSERT_NEAR(sum.steepness, expected.steepness, 1e-11 * expected.steepness);
        ASSERT_THAT(sum.nearest, DoubleNear(expected.nearest, 1e-12));
        ASSERT_NEAR(map.at(i, j, k), expected.nearest < 0.8 ? -99 : expected.value, tolerance);
        const PointSum in_row = reference.sum_row(j, k)[i];
        ASSERT_NEAR(in_row.magnitude, expected.magnitude, tolerance);
        ASSERT_NEAR(in_row.steepness, expected.steepness, 1e-11 * expected.steepness);
        ASSERT_THAT(in_row.nearest, DoubleNear(expected.nearest, 1e-12));
      });
    }
  }
}

}  // namespace
}  // namespace cutcp::test
