#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <set>

#include "model/fixtures.hpp"

namespace cutcp::test {
namespace {

Atom moved(Atom atom, const Cell& cell, const Index3& steps) {
  for (int edge = 0; edge < 3; ++edge) {
    for (int axis = 0; axis < 3; ++axis)
      atom.position[axis] += steps[edge] * cell.edges[edge][axis];
  }
  return atom;
}

TEST(Cell, HasTheLengthsAndAnglesItIsGiven) {
  const Vec3 lengths{7, 8, 9};
  const Vec3 angles{70, 105, 118};
  const Cell cell = Cell::from_parameters(lengths, angles);
  for (int edge = 0; edge < 3; ++edge) {
    EXPECT_NEAR(distance2(cell.edges[edge], {}), lengths[edge] * lengths[edge], 1e-12);
    const double a = lengths[(edge + 1) % 3];
    const double b = lengths[(edge + 2) % 3];
    EXPECT_NEAR(distance2(cell.edges[(edge + 1) % 3], cell.edges[(edge + 2) % 3]),
                a * a + b * b - 2 * a * b * std::cos(angles[edge] * std::numbers::pi / 180), 1e-12);
  }
  const Extent box = Cell::from_parameters(lengths, {90, 90, 90}).extent();
  EXPECT_EQ(box.low, Vec3{});
  EXPECT_EQ(box.high, lengths);
  EXPECT_NEAR(Cell::from_parameters(lengths, {90, 90, 120}).extent().low[0], -4, 1e-12);
}

TEST(Cell, MustHaveAVolume) {
  for (const Vec3& angles : {Vec3{0, 0, 0}, Vec3{90, 90, 180}, Vec3{120, 120, 120},
                             Vec3{30, 30, 90}, Vec3{90, not_a_number, 90}}) {
    EXPECT_THAT([&] { Cell::from_parameters({5, 5, 5}, angles); }, fails_with("no volume"));
  }
  EXPECT_THAT([] { Cell::from_parameters({5, 0, 5}, {90, 90, 90}); }, fails_with("no volume"));
  const Atoms atoms{{{}, 1}};
  const Lattice lattice{{}, {2, 2, 2}};
  EXPECT_THAT([&] { periodic_images(atoms, {}, lattice); }, fails_with("no volume"));
  const Cell speck = Cell::from_parameters({0.01, 0.01, 0.01}, {90, 90, 90});
  EXPECT_THAT([&] { periodic_images(atoms, speck, lattice); }, fails_with("so small"));
}

TEST(PeriodicImages, GiveTheMapOfAnExplicitSupercell) {
  for (const Vec3& angles : {Vec3{90, 90, 90}, Vec3{70, 105, 118}}) {
    const Cell cell = Cell::from_parameters({7, 8, 9}, angles);
    const Lattice lattice = Lattice::around(cell.extent(), 1.1, 0.5);
    // Most lie outside the cell.
    const Atoms atoms = random_atoms(6, {{-9, -9, -9}, {16, 16, 16}}, 5);
    Atoms supercell;
    for_each_point({{}, {19, 19, 19}}, [&](int a, int b, int c) {
      for (const Atom& atom : atoms) supercell.push_back(moved(atom, cell, {a - 9, b - 9, c - 9}));
    });
    Atoms shifted = atoms;
    for (int n = 0; n < std::ssize(shifted); ++n) {
      shifted[n] = moved(shifted[n], cell, {n - 2, 1, -20 * n});
    }
    // Under half the cell, over half of it, and over all of it.
    for (const double cutoff : {2.5, 5.0, 12.0}) {
      const Settings settings{cutoff};
      const Map expected = reference_map(supercell, lattice, settings, Precision::float64);
      for (const Atoms& given : {atoms, shifted}) {
        EXPECT_TRUE(is_right(expected, periodic_images(given, cell, lattice, settings), settings))
            << "gamma " << angles[2] << ", cutoff " << cutoff;
      }
      EXPECT_FALSE(is_right(expected, atoms, settings));
    }
  }
}

TEST(PeriodicImages, ListAnAtomOnAFaceOncePerCell) {
  const Cell cell = Cell::from_parameters({10, 10, 10}, {90, 90, 90});
  const Atoms atoms{{{0, 10, 0}, 1}, {{5, 5, 5}, 0}};
  EXPECT_EQ(periodic_images(atoms, cell, {{}, {11, 11, 11}, 1}, {.cutoff = 2}).size(), 8);
}

}  // namespace
}  // namespace cutcp::test
