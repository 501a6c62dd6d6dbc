// Lattices, and the settings and maps that go with them.
#include <gmock/gmock.h>

#include <stdexcept>

#include "model/fixtures.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

TEST(Lattice, SurroundsAllAtomsChargedOrNot) {
  const Atoms atoms{{{1, 2, 3}, 1}, {{11, 2, -1.3}, 0}};
  const Lattice lattice = Lattice::around(atoms, 0.5, 0.5);
  EXPECT_EQ(Lattice::around(atoms), Lattice::around(atoms, 0.5, 5));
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
    EXPECT_THAT([&] { Lattice::around(atoms, spacing); }, fails_with("`spacing`"));
    EXPECT_THAT([&] { (Lattice{{}, {1, 1, 1}, spacing}.validate()); }, fails_with("`spacing`"));
  }
  for (const double padding : {-0.1, infinity, not_a_number}) {
    EXPECT_THAT([&] { Lattice::around(atoms, 0.5, padding); }, fails_with("`padding`"));
  }
  for (const Atom& atom : Atoms{{{0, not_a_number, 0}, 1}, {{0, 0, -2e6}, 1}, {{}, infinity}}) {
    EXPECT_THAT([&] { Lattice::around(Atoms{atoms[0], atom}); }, fails_with("atom 2"));
  }
  EXPECT_THAT([] { (Lattice{{}, {4, 0, 4}}.validate()); }, fails_with("`counts`"));
  EXPECT_THAT([] { (Lattice{{0, 0, infinity}, {4, 4, 4}}.validate()); }, fails_with("`origin`"));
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

TEST(Settings, TakeTheDefaultsOfTheirPotential) {
  const auto defaults = [](const Settings& settings) {
    return std::tuple(settings.potential, settings.exclusion_radius(),
                      settings.dielectric_constant());
  };
  EXPECT_EQ(defaults({}), std::tuple(Potential::coulomb, 0, 1));
  EXPECT_EQ(defaults({.cutoff = 9}), std::tuple(Potential::short_range, 1, 1));
  EXPECT_EQ(defaults({.potential = Potential::screened}),
            std::tuple(Potential::screened, 0, 78.54));
  EXPECT_EQ(defaults({.exclusion = 2, .potential = Potential::screened, .dielectric = 4}),
            std::tuple(Potential::screened, 2, 4));
  Settings later;
  later.cutoff = 9;
  EXPECT_THAT([&] { later.validate(); }, fails_with("`cutoff` does not apply"));
  EXPECT_THAT([] { Settings{.dielectric = 0}.validate(); }, fails_with("`dielectric`"));
}

TEST(Settings, AcceptTheirRangesAndNoMore) {
  for (const Settings& settings : {Settings{1, 0}, Settings{1, 1}, Settings{100, 100}}) {
    EXPECT_NO_THROW(settings.validate());
  }
  for (const double cutoff : {0.99, 100.1, not_a_number}) {
    EXPECT_THAT([&] { (Settings{cutoff, 0}.validate()); }, fails_with("`cutoff`"));
  }
  for (const double exclusion : {-0.1, 12.1, not_a_number}) {
    EXPECT_THAT([&] { (Settings{12, exclusion}.validate()); }, fails_with("`exclusion`"));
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

}  // namespace
}  // namespace cutcp::test
