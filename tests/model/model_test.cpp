// Lattices, the reference sum, verification, pair counts, periodic images and workloads.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <set>
#include <utility>

#include "cutcp/workload.hpp"
#include "model/checks.hpp"
#include "model/pairs.hpp"
#include "model/parallel.hpp"
#include "model/reference.hpp"
#include "model/text.hpp"
#include "support/files.hpp"
#include "support/maps.hpp"

namespace cutcp::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

using Index3 = std::array<int, 3>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Map reference_map(const Atoms& atoms, const Lattice& lattice, const Settings& settings = {},
                  Precision precision = Precision::float32) {
  Map map(lattice, precision);
  Reference(atoms, lattice, settings)
      .fill(lattice.planes(), precision, 0, map.bytes(lattice.planes()));
  return map;
}

template <class Real = float>
Real& value_at(Map& map, const Index3& point) {
  const Index3& counts = map.lattice().counts;
  return map.values<Real>()[(point[2] * counts[1] + point[1]) * counts[0] + point[0]];
}

// ---- Lattices, settings and maps ----

TEST(Lattice, SurroundsAllAtomsChargedOrNot) {
  const Atoms atoms{{{1, 2, 3}, 1}, {{11, 2, -1.3}, 0}};
  const Lattice lattice = Lattice::around(atoms);
  EXPECT_THAT(lattice.origin, ElementsAre(0.5, 1.5, -1.8));
  EXPECT_THAT(lattice.counts, ElementsAre(23, 3, 11));
  EXPECT_EQ(lattice.points(), 23 * 3 * 11);
  EXPECT_THAT(Lattice::around(atoms, 2, 0).counts, ElementsAre(6, 1, 3));
}

TEST(Lattice, KeepsALastPointThatDecimalsPutOnTheEdge) {
  for (int tenths = 1; tenths < 500; ++tenths) {
    const Extent extent{{0.1, 9000.7, 0}, {(1 + tenths) / 10.0, (90007 + tenths) / 10.0, 0.099}};
    EXPECT_THAT(Lattice::around(extent, 0.1, 0).counts, ElementsAre(tenths + 1, tenths + 1, 1));
  }
}

TEST(Lattice, RefusesValuesOutOfRange) {
  const Atoms atoms{{{0, 0, 0}, 1}};
  EXPECT_THAT([] { Lattice::around(Atoms{}); }, fails_with("no atoms"));
  for (const double spacing : {0.049, 10.1, -1.0, not_a_number}) {
    EXPECT_THAT([&] { Lattice::around(atoms, spacing); }, fails_with("--spacing"));
    EXPECT_THAT([&] { (Lattice{{}, {1, 1, 1}, spacing}.validate()); }, fails_with("--spacing"));
  }
  for (const double padding : {-0.1, infinity, not_a_number}) {
    EXPECT_THAT([&] { Lattice::around(atoms, 0.5, padding); }, fails_with("--padding"));
  }
  for (const Atom& atom : Atoms{{{0, not_a_number, 0}, 1}, {{0, 0, -2e6}, 1}, {{}, infinity}}) {
    EXPECT_THAT([&] { Lattice::around(Atoms{atoms[0], atom}); }, fails_with("atom 2"));
  }
  EXPECT_THAT([] { (Lattice{{}, {4, 0, 4}}.validate()); }, fails_with("--counts"));
  EXPECT_THAT([] { (Lattice{{0, 0, infinity}, {4, 4, 4}}.validate()); }, fails_with("--origin"));
}

TEST(Lattice, RefusesSizesPastItsLimits) {
  const auto around = [](const Vec3& high) {
    return [=] { Lattice::around({{}, high}, 0.05, 0); };
  };
  EXPECT_THAT(around({1e6, 1e6, 1e6}), fails_with("2^38 points"));
  EXPECT_THAT(around({1000, 1000, 0}), fails_with("2^28 points in a z-plane"));
  EXPECT_THAT(around({0, 0, 6e4}), fails_with("along an axis"));
  const Lattice largest{{}, {1 << 14, 1 << 14, 1 << 10}};
  EXPECT_NO_THROW(largest.validate());
  EXPECT_EQ(largest.points(), max_points);
  EXPECT_THAT([] { (Lattice{{}, {1 << 14, 1 << 14, 1025}}.validate()); }, fails_with("2^38"));
}

TEST(Settings, AcceptTheirRangesAndNoMore) {
  for (const Settings& settings : {Settings{1, 0}, Settings{1, 1}, Settings{100, 100}}) {
    EXPECT_NO_THROW(settings.validate());
  }
  for (const double cutoff : {0.99, 100.1, not_a_number}) {
    EXPECT_THAT([&] { (Settings{cutoff, 0}.validate()); }, fails_with("--cutoff"));
  }
  for (const double exclusion : {-0.1, 12.1, not_a_number}) {
    EXPECT_THAT([&] { (Settings{12, exclusion}.validate()); }, fails_with("--exclusion"));
  }
}

TEST(Map, StartsAtZeroAndRunsAlongXFirst) {
  Map map({{}, {2, 3, 4}});
  EXPECT_THAT(map.values(), testing::AllOf(testing::SizeIs(24), testing::Each(0)));
  map.values()[1 + 2 * 2 + 3 * 6] = 7;
  EXPECT_EQ(map.at(1, 2, 3), 7);
  EXPECT_THAT(std::get<0>(map.slab({3, 1}).values), ElementsAre(0, 0, 0, 0, 0, 7));
  EXPECT_THAT([&] { map.values<double>(); }, fails_with("other precision"));
  for (const Index3& point : {Index3{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {-1, 0, 0}, {0, 0, -1}}) {
    EXPECT_THROW(map.at(point[0], point[1], point[2]), std::out_of_range);
  }
  EXPECT_THROW(map.slab({2, 3}), std::out_of_range);
}

// ---- The reference ----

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
        ASSERT_EQ(map.at(i, j, k), expected.nearest < 0.8 ? -99 : sum.value);
      });
    }
  }
}

// ---- Verification ----

class Verifying : public testing::TestWithParam<Coverage> {
 protected:
  const Lattice lattice{{-3.1, 0.7, 11.3}, {35, 29, 27}};
  const Settings settings{.cutoff = 4, .exclusion = 0.6};
  const Atoms atoms = random_atoms(150, grown(lattice.extent(), 1), 2);
  Map map = reference_map(atoms, lattice, settings);

  Verification check() const { return verify(atoms, map, settings, GetParam()); }
};

TEST_P(Verifying, PassesARightMap) {
  const Verification outcome = check();
  EXPECT_TRUE(passed(outcome));
  EXPECT_EQ(outcome.points, lattice.points());
  EXPECT_EQ(outcome.points_checked == lattice.points(), GetParam() != Coverage::sample);
  EXPECT_GT(outcome.relative_l2_error, 0);
  EXPECT_LT(outcome.relative_l2_error, 6e-8);
}

TEST_P(Verifying, CatchesOneDroppedAtom) {
  // This atom reaches no face of the lattice.
  Atoms all = atoms;
  all.push_back({lattice.position(17, 14, 13), 0.417});
  EXPECT_FALSE(verify(all, map, settings, GetParam()).passed());
}

TEST_P(Verifying, CatchesTwoSwappedRegions) {
  for_each_point({{}, {8, 8, 8}}, [&](int i, int j, int k) {
    std::swap(value_at(map, {8 + i, 8 + j, 8 + k}), value_at(map, {16 + i, 8 + j, 8 + k}));
  });
  EXPECT_GE(check().points_wrong, 2);
}

TEST_P(Verifying, CatchesOneUnwrittenPoint) {
  for (const Index3& point : {Index3{9, 9, 9}, Index3{10, 9, 9}}) {
    for (const double garbage : {not_a_number, -infinity}) {
      const float right = std::exchange(value_at(map, point), static_cast<float>(garbage));
      const Verification outcome = check();
      EXPECT_EQ(outcome.points_wrong, 1);
      EXPECT_EQ(outcome.worst_point, point);
      EXPECT_TRUE(std::isfinite(outcome.relative_l2_error));
      value_at(map, point) = right;
    }
  }
}

TEST_P(Verifying, IsIndependentOfHowSlabsAreCut) {
  // Each point gets an error of its own, so other samples would give other totals.
  Random random(3);
  for (float& value : map.values()) value *= static_cast<float>(1 + random.between(0, 2e-5));
  const Verification whole = check();
  EXPECT_GT(whole.points_wrong, 0);
  for (const int thickness : {1, 3, 8, 11}) {
    Verifier verifier(atoms, lattice, settings, GetParam());
    for (int first = 0; first < lattice.counts[2]; first += thickness) {
      verifier.check(map.slab({first, std::min(thickness, lattice.counts[2] - first)}));
    }
    const Verification cut = verifier.result();
    EXPECT_EQ(cut.points, whole.points);
    EXPECT_EQ(cut.points_checked, whole.points_checked);
    EXPECT_EQ(cut.points_wrong, whole.points_wrong);
    EXPECT_EQ(cut.worst_point, whole.worst_point);
    EXPECT_EQ(cut.relative_l2_error, whole.relative_l2_error);
  }
}

INSTANTIATE_TEST_SUITE_P(Coverage, Verifying,
                         testing::Values(Coverage::automatic, Coverage::sample, Coverage::all));

TEST(Verification, SamplesEveryRegionAndAllFaces) {
  const Lattice lattice{{}, {25, 19, 24}};
  // With no atoms, each checked point that is not 0 counts as wrong.
  const auto checked_among = [&](const auto& is_marked) {
    Map map(lattice);
    std::int64_t marked = 0;
    for_each_point(lattice, [&](int i, int j, int k) {
      if (!is_marked(i, j, k)) return;
      value_at(map, {i, j, k}) = 1;
      ++marked;
    });
    return std::pair(verify({}, map, {}, Coverage::sample).points_wrong, marked);
  };
  for_each_point({{}, {4, 3, 3}}, [&](int x, int y, int z) {
    const auto in_region = [&](int i, int j, int k) {
      return i / 8 == x && j / 8 == y && k / 8 == z;
    };
    EXPECT_GE(checked_among(in_region).first, 1) << x << ", " << y << ", " << z;
  });
  const auto [checked, marked] =
      checked_among([](int i, int j, int k) { return i % 24 == 0 || j % 18 == 0 || k % 23 == 0; });
  EXPECT_EQ(checked, marked);
}

TEST(Verification, SamplesByItselfOnlyWhenThereIsMuchWork) {
  const Map map({{}, {300, 300, 100}});
  const Verification outcome = verify({}, map);
  EXPECT_TRUE(passed(outcome));
  EXPECT_EQ(outcome.points, map.lattice().points());
  EXPECT_LT(outcome.points_checked, outcome.points / 10);
}

TEST(Verification, HoldsValuesToTheStatedBound) {
  // The terms are 3/16 and -3/16, so the bound comes from their absolute values alone.
  const Atoms atoms{{{6, 0, 0}, 2}, {{0, 6, 0}, -2}};
  const auto share = [&](auto value, const Settings& settings) {
    Map map({{}, {1, 1, 1}}, sizeof value == 4 ? Precision::float32 : Precision::float64);
    map.values<decltype(value)>()[0] = value;
    const Verification outcome = verify(atoms, map, settings);
    EXPECT_EQ(outcome.passed(), outcome.worst_share_of_bound <= 1);
    return outcome.worst_share_of_bound;
  };
  const double bound = 5e-6 * 0.375 + 1e-6;
  EXPECT_NEAR(share(2.8e-6F, {}), 2.8e-6 / bound, 1e-6);
  EXPECT_NEAR(share(-2.9e-6F, {}), 2.9e-6 / bound, 1e-6);
  EXPECT_NEAR(share(2.9e-6F, {.exclusion = 0.4}), 2.9e-6 / (bound + 0x1p-22 * 8 * 4 / 36), 1e-6);
  EXPECT_NEAR(share(4e-11, {}), 4e-11 / (1e-10 * 0.375 + 1e-12), 1e-4);
}

TEST(Verification, AcceptsEitherValueOnlyAtAnExclusionTie) {
  const auto accepts = [](double r, double share_of_sum) {
    Map map({{}, {1, 1, 1}});
    map.values()[0] = static_cast<float>(share_of_sum * std::pow(1 - r * r / 144, 2) / r);
    return verify(Atoms{{{r, 0, 0}, 1}}, map).passed();
  };
  for (const double r : {0.99995, 1.00005}) {
    EXPECT_TRUE(accepts(r, 0));
    EXPECT_TRUE(accepts(r, 1));
    EXPECT_FALSE(accepts(r, 0.5));
  }
  EXPECT_TRUE(accepts(0.9998, 0));
  EXPECT_FALSE(accepts(0.9998, 1));
  EXPECT_FALSE(accepts(0.9998, 1e-9));
  EXPECT_FALSE(accepts(1.0002, 0));
}

TEST(Verification, NothingCheckedIsNoPass) {
  EXPECT_FALSE(Verifier({}, {{}, {2, 2, 2}}).result().passed());
}

TEST(Verification, RefusesASlabOfAnotherLattice) {
  Verifier verifier({}, {{}, {4, 4, 4}});
  for (const Index3& counts : {Index3{3, 4, 4}, Index3{5, 4, 4}, Index3{4, 4, 5}}) {
    EXPECT_THAT([&] { verifier.check(Map({{}, counts}).slab()); }, fails_with("slab"));
  }
}

// ---- Pairs ----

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

// ---- Periodic cells ----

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
    const Lattice lattice = Lattice::around(cell.extent(), 1.1);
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

// ---- Workloads ----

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
  const Lattice lattice = Lattice::around(atoms);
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

// ---- Small tools ----

TEST(Text, SplitsParsesAndFormats) {
  EXPECT_THAT(split_list(" a, b c ,, "), ElementsAre("a", "b c", "", ""));
  EXPECT_EQ(parse_number("+1.5e1"), 15);
  for (const char* text : {"", "+", "+-1", "1,5", " 1", "inf", "1e999"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
  EXPECT_EQ(fingerprint("a"), "af63dc4c8601ec8c");
  EXPECT_EQ(format_bytes(32'969'632), "33.0 MB");
}

TEST(ParallelFor, VisitsEachIndexOnceAndPassesOnExceptions) {
  std::vector<std::atomic<int>> visits(1000);
  parallel_for(std::ssize(visits), [&](std::int64_t i) { ++visits[i]; });
  for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
  const auto fail_once = [](std::int64_t i) {
    if (i == 500) throw InputError("at 500");
  };
  EXPECT_THAT([&] { parallel_for(1000, fail_once); }, fails_with("at 500"));
}

}  // namespace
}  // namespace cutcp::test
