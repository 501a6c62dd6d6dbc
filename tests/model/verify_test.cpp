#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <utility>

#include "model/fixtures.hpp"

namespace cutcp::test {
namespace {

template <class Real = float>
Real& value_at(Map& map, const Index3& point) {
  const Index3& counts = map.lattice().counts;
  return map.values<Real>()[(point[2] * counts[1] + point[1]) * counts[0] + point[0]];
}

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
    return std::pair(verify({}, map, parboil, Coverage::sample).points_wrong, marked);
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
  const Verification outcome = verify({}, map, parboil);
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
  EXPECT_NEAR(share(2.8e-6F, parboil), 2.8e-6 / bound, 1e-6);
  EXPECT_NEAR(share(-2.9e-6F, parboil), 2.9e-6 / bound, 1e-6);
  EXPECT_NEAR(share(2.9e-6F, {.cutoff = 12, .exclusion = 0.4}),
              2.9e-6 / (bound + 0x1p-22 * 8 * 4 / 36), 1e-6);
  EXPECT_NEAR(share(4e-11, parboil), 4e-11 / (1e-10 * 0.375 + 1e-12), 1e-4);
}

TEST(Verification, AcceptsEitherValueOnlyAtAnExclusionTie) {
  const auto accepts = [](double r, double share_of_sum) {
    Map map({{}, {1, 1, 1}});
    map.values()[0] = static_cast<float>(share_of_sum * std::pow(1 - r * r / 144, 2) / r);
    return verify(Atoms{{{r, 0, 0}, 1}}, map, parboil).passed();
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

}  // namespace
}  // namespace cutcp::test
