#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>

#include "cutcp/internal/steps.hpp"
#include "cutcp/workload.hpp"
#include "model/fixtures.hpp"
#include "support/text.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

// The atoms in each cube of a grid that starts at `origin`.
std::map<Index3, Atoms> by_cube(const Atoms& atoms, const Vec3& origin, double length) {
  std::map<Index3, Atoms> cubes;
  for (const Atom& atom : atoms) {
    Index3 cube{};
    for (int axis = 0; axis < 3; ++axis) {
      cube[axis] = static_cast<int>((atom.position[axis] - origin[axis]) / length);
    }
    cubes[cube].push_back(atom);
  }
  return cubes;
}

TEST(Workload, WaterHasTheDensityOfTheLiquid) {
  for (const int side : {20, 33, 40, 61, 100}) {
    const Frame frame = make_workload("water:" + std::to_string(side));
    const double grams = static_cast<double>(frame.atoms.size()) / 3 * 18.015 / 6.02214e23;
    // A whole number of layers, each about 4 Å thick, fills the cube.
    EXPECT_NEAR(grams / std::pow(side * 1e-8, 3), 0.997, 2.0 / side) << side;
    EXPECT_EQ(frame.cell.value_or(Cell{}).extent().high,
              (Vec3{1.0 * side, 1.0 * side, 1.0 * side}));
  }
}

TEST(Workload, WaterIsTip3pWithoutClashes) {
  const Frame frame = make_workload("water:24");
  const Atoms& atoms = frame.atoms;
  ASSERT_EQ(frame.elements.size(), atoms.size());
  const auto distance = [&](std::size_t a, std::size_t b) {
    return std::sqrt(distance2(atoms[a].position, atoms[b].position));
  };
  for (std::size_t n = 0; n < atoms.size(); ++n) {
    const bool oxygen = n % 3 == 0;
    ASSERT_EQ(frame.elements[n], oxygen ? 8 : 1);
    ASSERT_EQ(atoms[n].charge, oxygen ? -0.834 : 0.417);
    for (const double x : atoms[n].position) ASSERT_EQ(x, std::round(1000 * x) / 1000);
    if (oxygen) {
      ASSERT_NEAR(distance(n, n + 1), 0.9572, 0.002);
      ASSERT_NEAR(distance(n, n + 2), 0.9572, 0.002);
      ASSERT_NEAR(distance(n + 1, n + 2), 1.5139, 0.002);
    }
    for (std::size_t other = 0; other < n / 3 * 3; ++other) {
      ASSERT_GE(distance(n, other), oxygen && other % 3 == 0 ? 2.5 : 1.5) << n << ", " << other;
    }
  }
}

TEST(Workload, WaterOverflowsBinsLikeTheRealBox) {
  const Atoms atoms = make_workload("water:100").atoms;
  const Lattice lattice = Lattice::around(atoms, 0.5, 0.5);
  EXPECT_THAT(lattice.counts, ElementsAre(202, 202, 202));
  double beyond_eight = 0;
  for (const auto& [cube, held] : by_cube(atoms, lattice.origin, 4)) {
    beyond_eight += std::max(static_cast<double>(held.size()) - 8, 0.0);
  }
  EXPECT_NEAR(beyond_eight / static_cast<double>(atoms.size()), 0.026, 0.003);
}

TEST(Workload, DropletsAreUnevenAndMostlyEmpty) {
  const Atoms atoms = make_workload("droplets:120").atoms;
  const auto cubes = by_cube(atoms, {}, 10);
  EXPECT_LT(cubes.size(), 12 * 12 * 12 / 3);
  std::size_t fullest = 0;
  for (const auto& [cube, held] : cubes) fullest = std::max(fullest, held.size());
  EXPECT_GE(fullest, 90) << "the inside of a drop is liquid";
  std::set<std::size_t> drop_sizes;
  for (const auto& [cube, held] : by_cube(atoms, {}, 40)) drop_sizes.insert(held.size());
  EXPECT_GE(drop_sizes.size(), 10);
  EXPECT_GT(*drop_sizes.rbegin(), 10 * *drop_sizes.begin());
}

TEST(Workload, SmallCubesHoldAtomsAndNoneOutside) {
  for (int tenths = 40; tenths < 160; ++tenths) {
    for (const std::string kind : {"water:", "droplets:"}) {
      const Atoms atoms = make_workload(kind + std::to_string(tenths) + "e-1").atoms;
      ASSERT_FALSE(atoms.empty()) << kind << tenths / 10.0;
      EXPECT_THAT(extent_of(atoms).low, testing::Each(testing::Gt(0)));
      EXPECT_THAT(extent_of(atoms).high, testing::Each(testing::Lt(tenths / 10.0)));
    }
  }
}

// Recorded results are comparable only while these stay as they are.
TEST(Workload, HasTheSameBitsEverywhere) {
  const auto print = [](std::string_view name) {
    const Atoms atoms = make_workload(name).atoms;
    return fingerprint({reinterpret_cast<const char*>(atoms.data()), atoms.size() * sizeof(Atom)});
  };
  EXPECT_EQ(print("water:100"), "d02d8180b6ceadaa");
  EXPECT_EQ(print("droplets:100"), "8db56bcc463e313c");
}

TEST(Workload, RefusesOtherNames) {
  EXPECT_TRUE(is_workload("droplets:x"));
  EXPECT_FALSE(is_workload("water.pqr"));
  for (const char* name : {"water:", "water:big", "water:10x", "water:nan", "ice:10", "10", ""}) {
    EXPECT_THAT([&] { make_workload(name); }, fails_with("write water:SIDE")) << name;
  }
  for (const char* name : {"water:3.9", "water:-10", "droplets:1501"}) {
    EXPECT_THAT([&] { make_workload(name); }, fails_with("from 4 to 1500")) << name;
  }
}

}  // namespace
}  // namespace cutcp::test
