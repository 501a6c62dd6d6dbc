// The tolerance where a potential all but cancels, with no verification asked of the solver.
#include <gmock/gmock.h>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "cutcp/statistics.hpp"

namespace cutcp::test {
namespace {

class Fluorite : public testing::Test {
 protected:
  Fluorite() {
    for_each_point({.counts = {8, 8, 8}}, [&](int i, int j, int k) {
      const Vec3 place{i * side / 8, j * side / 8, k * side / 8};
      if ((i + j + k) % 2 == 0) crystal.push_back({place, 2});
      crystal.push_back({{place[0] + side / 16, place[1] + side / 16, place[2] + side / 16}, -1});
    });
  }

  static constexpr double side = 21.84;
  Atoms crystal;
  const Lattice lattice{{}, {40, 40, 40}};
  const Settings settings{.cell = Cell::from_parameters({side, side, side}, {90, 90, 90}),
                          .smear = 2};
};

TEST_F(Fluorite, EachFrameMeetsTheTolerance) {
  if (!default_device().has_float64) GTEST_SKIP() << "no float64";
  FrameStatistics statistics({default_device()}, lattice, settings);
  for (int frame = 0; frame < 3; ++frame) statistics.add(crystal);
  const Verification outcome = verify(crystal, statistics.result(Statistic::mean), settings);
  EXPECT_TRUE(outcome.passed());
  EXPECT_LT(outcome.rms_error, 3e-8);
}

// The first frame's potential is twice what the usual mesh needs, which soon is spent.
TEST_F(Fluorite, FramesThatCancelAreFoundAfterOneThatDoesNot) {
  if (!default_device().has_float64) GTEST_SKIP() << "no float64";
  Atoms strained = crystal;
  strained[0].position[0] += 0.5;
  strained[1].position[0] -= 9;
  FrameStatistics statistics({default_device()}, lattice, settings);
  statistics.add(strained);
  const Map first = statistics.result(Statistic::mean);
  constexpr int frames = 40;
  for (int frame = 1; frame < frames; ++frame) statistics.add(crystal);
  Map rest = statistics.result(Statistic::mean);
  for (std::size_t n = 0; n < rest.values().size(); ++n)
    rest.values()[n] = (frames * rest.values()[n] - first.values()[n]) / (frames - 1);
  EXPECT_LT(verify(crystal, rest, settings).rms_error, 3e-7);
}

TEST_F(Fluorite, ADeviceWithoutFloat64IsRightOrSaysWhyNot) {
  Device device = default_device();
  device.has_float64 = false;
  Solver solver(device);
  EXPECT_TRUE(verify(crystal, solver.solve(crystal, lattice, settings), settings).passed());
  for (Atom& atom : crystal) atom.charge *= 10;
  Settings wide = settings;
  wide.smear = 3;
  EXPECT_THAT([&] { solver.solve(crystal, lattice, wide); }, fails_with("has no float64"));
}

}  // namespace
}  // namespace cutcp::test
