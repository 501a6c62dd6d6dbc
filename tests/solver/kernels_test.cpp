// One test body for every kernel, precision and instruction set, on every device present.
// It reads no files, so the program can be copied to any machine.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <map>

#include "cutcp/workload.hpp"
#include "solver/variants.hpp"

namespace cutcp::test {
namespace {

class Kernels : public testing::TestWithParam<Variant> {
 protected:
  static void TearDownTestSuite() { pipelines().clear(); }

  // A build takes seconds, so each variant's solver serves all tests, as it would serve a user.
  static Pipeline& pipeline() {
    const Variant& variant = GetParam();
    return pipelines().try_emplace(variant.name(), variant.devices, variant.options).first->second;
  }

  static Map solve(const Atoms& atoms, const Lattice& lattice, const Settings& settings = parboil) {
    return solve_poisoned(pipeline(), atoms, lattice, settings);
  }

  static testing::AssertionResult solves(const Atoms& atoms, const Lattice& lattice,
                                         const Settings& settings = parboil) {
    return is_right(solve(atoms, lattice, settings), atoms, settings);
  }

  /// The accuracy bound for terms whose absolute values add up to `magnitude`.
  static double bound(double magnitude) {
    return GetParam().options.precision == Precision::float32 ? 5e-6 * magnitude + 1e-6
                                                              : 1e-10 * magnitude + 1e-12;
  }

 private:
  static std::map<std::string, Pipeline>& pipelines() {
    static std::map<std::string, Pipeline> built;
    return built;
  }
};

TEST(Devices, AtLeastOneIsPresent) {
  EXPECT_FALSE(devices().empty());
}

// Near the cutoff such a charge's term is small, but its rounding is not.
TEST_P(Kernels, HugeCharges) {
  for (const double charge : {3e3, -max_charge}) {
    EXPECT_TRUE(solves({{{0.13, 0.29, 0.41}, charge}}, {{-12.5, 0, 0}, {51, 26, 26}})) << charge;
    EXPECT_TRUE(
        solves({{{0.13, 0.29, 0.41}, charge}}, {{-2, -2, -2}, {41, 41, 41}, 0.1}, {1.7, 0.5}))
        << charge;
  }
}

// ---- Closed forms ----

TEST_P(Kernels, OneIon) {
  const Lattice lattice{{-13, -13, -13}, {27, 27, 27}, 1};
  const Map map = solve({{{0, 0, 0}, 2}}, lattice, {.cutoff = 12, .exclusion = 1.5});
  EXPECT_NEAR(map.at(19, 13, 13), 3.0 / 16, bound(3.0 / 16));      // 2 (1 - 1/4)² / 6
  EXPECT_NEAR(map.at(12, 15, 11), 75.0 / 128, bound(75.0 / 128));  // 2 (1 - 1/16)² / 3
  EXPECT_NEAR(map.at(13, 13, 9), 32.0 / 81, bound(32.0 / 81));     // 2 (1 - 1/9)² / 4
  for_each_point(lattice, [&](int i, int j, int k) {
    const double r = std::hypot(i - 13, j - 13, k - 13);
    if (r < 1.5 || r > 12.001) {
      ASSERT_EQ(map.at(i, j, k), 0) << "at r = " << r;
    } else {
      const double expected = 2 / r - r / 36 + r * r * r / 10368;
      ASSERT_NEAR(map.at(i, j, k), expected, bound(expected)) << "at r = " << r;
    }
  });
}

TEST_P(Kernels, Dipole) {
  const Vec3 plus{0, 0, 2};
  const Vec3 minus{0, 0, -2};
  const Lattice lattice{{-4, -5, -8}, {17, 21, 33}};
  const Map map = solve({{plus, 1}, {minus, -1}}, lattice, {.cutoff = 8, .exclusion = 0.6});
  const double near = 225.0 / 512;  // (1 - 1/16)² / 2
  const double far = 49.0 / 1536;   // (1 - 9/16)² / 6
  EXPECT_NEAR(map.at(8, 10, 24), near - far, bound(near + far));
  EXPECT_NEAR(map.at(8, 10, 8), far - near, bound(near + far));
  const auto unit = [](double r) { return r < 8 ? 1 / r - r / 32 + r * r * r / 4096 : 0; };
  for_each_point(lattice, [&](int i, int j, int k) {
    const double to_plus = std::sqrt(distance2(lattice.position(i, j, k), plus));
    const double to_minus = std::sqrt(distance2(lattice.position(i, j, k), minus));
    if (std::min(to_plus, to_minus) < 0.6) {
      ASSERT_EQ(map.at(i, j, k), 0);
    } else {
      ASSERT_NEAR(map.at(i, j, k), unit(to_plus) - unit(to_minus),
                  bound(unit(to_plus) + unit(to_minus)));
    }
  });
}

// ---- Lattices and settings ----

TEST_P(Kernels, LatticesOfAnyShape) {
  const std::vector<std::array<int, 3>> shapes{{1, 1, 1},  {23, 18, 1}, {1, 18, 23}, {18, 1, 23},
                                               {1, 1, 41}, {8, 8, 8},   {16, 8, 24}, {7, 9, 17}};
  for (const std::array<int, 3>& counts : shapes) {
    const Lattice lattice{odd_lattice.origin, counts};
    EXPECT_TRUE(solves(atoms_around(lattice, 13, 300, 1), lattice))
        << testing::PrintToString(counts);
  }
}

TEST_P(Kernels, Spacings) {
  for (const double spacing : {0.05, 0.3, 1.1, 2.0, 10.0}) {
    const Lattice lattice{odd_lattice.origin, odd_lattice.counts, spacing};
    Atoms atoms = atoms_around(lattice, 13, 400, 2);
    atoms.push_back({grown(lattice.extent(), 0.3).low, 0.7});
    EXPECT_TRUE(solves(atoms, lattice)) << "spacing " << spacing;
  }
}

TEST_P(Kernels, Cutoffs) {
  for (const double cutoff : {1.0, 1.7, 4.0, 8.0, 16.0, 19.3, 25.0, 40.0, 100.0}) {
    EXPECT_TRUE(solves(atoms_around(odd_lattice, 1.1 * cutoff, 400, 3), odd_lattice,
                       {.cutoff = cutoff, .exclusion = 0.5}))
        << "cutoff " << cutoff;
  }
}

TEST_P(Kernels, ExtremesOfSpacingAndCutoffTogether) {
  for (const double spacing : {0.05, 10.0}) {
    for (const double cutoff : {1.0, 100.0}) {
      const Lattice lattice{odd_lattice.origin, {17, 9, 10}, spacing};
      Atoms atoms = atoms_around(lattice, cutoff, 60, 4);
      // Few random atoms come within 1 Å of a coarse lattice's points.
      for (int i = 0; i < 9; ++i) {
        atoms.push_back({lattice.position(2 * i, i, 9 - i), 1});
        atoms.back().position[i % 3] += i % 2 == 0 ? 0.6 : -0.6;
      }
      EXPECT_TRUE(solves(atoms, lattice, {.cutoff = cutoff, .exclusion = 0.1}))
          << "spacing " << spacing << ", cutoff " << cutoff;
    }
  }
}

TEST_P(Kernels, Exclusions) {
  const Atoms atoms = atoms_around(odd_lattice, 3, 40, 5);
  for (const double exclusion : {0.0, 0.2, 2.5}) {
    EXPECT_TRUE(solves(atoms, odd_lattice, {.cutoff = 12, .exclusion = exclusion}))
        << "exclusion " << exclusion;
  }
}

TEST_P(Kernels, ExclusionEqualToTheCutoff) {
  const Atoms atoms = atoms_around(odd_lattice, 3, 10, 6);
  for (const double radius : {1.0, 3.3, 12.0}) {
    EXPECT_TRUE(solves(atoms, odd_lattice, {radius, radius})) << "radius " << radius;
  }
}

TEST_P(Kernels, RandomSettings) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Lattice lattice{.spacing = 0.05 * std::pow(200, random.between(0, 1))};
    for (double& start : lattice.origin) start = random.between(-500, 500);
    for (int& count : lattice.counts) count = 1 + random.below(26);
    Settings settings{.cutoff = std::pow(100, random.between(0, 1))};
    settings.exclusion = random.between(0, std::min(settings.cutoff_radius(), 2.0));
    const Atoms atoms =
        atoms_around(lattice, settings.cutoff_radius(), 1 + random.below(300), seed);
    EXPECT_TRUE(solves(atoms, lattice, settings)) << "seed " << seed;
  }
}

// ---- Atoms ----

TEST_P(Kernels, ChargesOfOneSignWithALongCutoff) {
  const Lattice lattice{odd_lattice.origin, {8, 7, 5}};
  EXPECT_TRUE(solves(atoms_around(lattice, 40, 50'000, 7, 0.5), lattice, {40, 0.5}));
}

// Equal terms all round the same way, which is the worst case for a running sum.
TEST_P(Kernels, ManyEqualTerms) {
  const Lattice lattice{{0, 0, 0}, {8, 7, 5}};
  EXPECT_TRUE(solves(Atoms(20'000, {{5.3, -2.1, 4.7}, 0.417}), lattice));
}

TEST_P(Kernels, FiveHundredAtomsInOneBin) {
  const Lattice lattice{{0, 0, 0}, {21, 19, 18}};
  Atoms atoms = random_atoms(500, {{4.5, 4.5, 4.5}, {6.5, 6.5, 6.5}}, 8);
  for (const Atom& atom : atoms_around(lattice, 5, 50, 9)) atoms.push_back(atom);
  EXPECT_TRUE(solves(atoms, lattice));
}

// Lists of atoms end on, just before and just after the edges of bins, vectors and batches.
TEST_P(Kernels, AnyNumberOfAtomsInReach) {
  const Lattice lattice{{0, 0, 0}, {5, 3, 6}};
  std::vector<int> edges{8, 16, 32, 64, 128, 1024};
  for (const MapDevice& device : pipeline().devices()) {
    const KernelParameters& parameters = device.regions.shape().parameters;
    if (!parameters.contains("capacity")) continue;
    edges.insert(edges.end(), {parameters.at("capacity"), 2 * parameters.at("capacity")});
  }
  for (const int edge : edges) {
    for (const int count : {edge - 1, edge, edge + 1}) {
      const Atoms atoms = random_atoms(count, {{-4, -4, 3.2}, {6, 6, 7}}, count, 0.5);
      EXPECT_TRUE(solves(atoms, lattice)) << count << " atoms";
    }
  }
}

TEST_P(Kernels, AtomExactlyOnAPoint) {
  for (const Lattice& lattice : {odd_lattice, Lattice{{0, 0, 0}, odd_lattice.counts}}) {
    Atoms atoms = atoms_around(lattice, 3, 20, 10);
    atoms.push_back({lattice.position(0, 0, 0), 1});
    atoms.push_back({lattice.position(8, 7, 16), -1});
    for (const double exclusion : {0.0, 1.0}) {
      const Settings settings{.cutoff = 12, .exclusion = exclusion};
      const Map map = solve(atoms, lattice, settings);
      EXPECT_TRUE(is_right(map, atoms, settings));
      EXPECT_EQ(map.at(0, 0, 0), 0);
      EXPECT_EQ(map.at(8, 7, 16), 0);
      EXPECT_EQ(map.at(8, 8, 16) == 0, exclusion == 1);
    }
  }
}

TEST_P(Kernels, ExclusionZeroReachesAThousandthOfAnAngstrom) {
  const Atoms atoms{{{1.0005, 1, 1}, 1}, {{3, 3.002, 3}, 1}};
  const Map map = solve(atoms, {{0, 0, 0}, {9, 9, 9}}, {.cutoff = 12, .exclusion = 0});
  EXPECT_TRUE(is_right(map, atoms, {.cutoff = 12, .exclusion = 0}));
  EXPECT_EQ(map.at(2, 2, 2), 0);
  EXPECT_NEAR(map.at(6, 6, 6), 500, 1);
}

TEST_P(Kernels, UnchargedAtomsCountForNothing) {
  const Atoms charged = atoms_around(odd_lattice, 2, 60, 11);
  Atoms mixed;
  for (const Atom& atom : charged) {
    mixed.push_back({{atom.position[0] + 0.9, atom.position[1], atom.position[2]}, 0});
    mixed.push_back(atom);
  }
  const Map map = solve(mixed, odd_lattice);
  EXPECT_TRUE(is_right(map, charged));
  EXPECT_TRUE(same_bits(map.slab(), solve(charged, odd_lattice)));
}

// Such a charge is 0 in float32, where it must neither end its bin nor stop excluding.
TEST_P(Kernels, TinyChargesStillExclude) {
  const Atoms atoms{{{1, 1, 1}, 1e-60}, {{3, 3, 3}, 1}};
  const Map map = solve(atoms, {{0, 0, 0}, {9, 9, 9}});
  EXPECT_TRUE(is_right(map, atoms));
  EXPECT_EQ(map.at(2, 2, 3), 0);
}

TEST_P(Kernels, AtomsOutsideTheLattice) {
  const Extent box = odd_lattice.extent();
  for (int axis = 0; axis < 3; ++axis) {
    for (const double x : {box.low[axis] - 11.5, box.high[axis] + 11.5}) {
      Atom atom{odd_lattice.position(9, 6, 10), 1};
      atom.position[axis] = x;
      EXPECT_TRUE(solves({atom, {{-9e5, 9e5, 0}, 1}}, odd_lattice)) << "axis " << axis << ", " << x;
    }
  }
}

TEST_P(Kernels, NoAtomInReach) {
  const Map zeros(odd_lattice, GetParam().options.precision);
  // The first leaves its bins behind in the solver's buffers.
  EXPECT_TRUE(solves(atoms_around(odd_lattice, 0, 100, 12), odd_lattice));
  EXPECT_TRUE(same_bits(solve({{{500, 0, 0}, 1}}, odd_lattice).slab(), zeros));
  EXPECT_TRUE(same_bits(solve({{odd_lattice.origin, 0}}, odd_lattice).slab(), zeros));
  EXPECT_TRUE(same_bits(solve({}, odd_lattice).slab(), zeros));
}

TEST_P(Kernels, MoleculeFarFromTheOrigin) {
  const Atoms atoms = random_atoms(150, {{9000, -9010, 8995}, {9010, -9000, 9005}}, 13);
  EXPECT_TRUE(solves(atoms, Lattice::around(atoms, 0.5, 0.5)));
}

TEST_P(Kernels, SparseBoxAThousandAngstromsWide) {
  const Atoms scattered = random_atoms(200, {{0, 0, 0}, {1000, 1000, 1000}}, 14);
  EXPECT_TRUE(solves(scattered, Lattice::around(scattered, 10, 0.5)));
  // The bound is stricter at a fine spacing, where a rod along each axis stands in for the box.
  for (int axis = 0; axis < 3; ++axis) {
    Lattice rod{odd_lattice.origin, {3, 3, 3}, 0.3};
    rod.counts[axis] = 3335;
    EXPECT_TRUE(solves(atoms_around(rod, 1, 30, 15), rod)) << "axis " << axis;
  }
}

TEST_P(Kernels, Water) {
  const Atoms atoms = make_workload("water:32").atoms;
  // From outside the box to its middle, where regions have their full share of atoms.
  const Lattice lattice{{-0.5, 7.3, 9.1}, {42, 25, 23}};
  // This is the main job, so not even a device that cuts loops short may refuse it.
  Map map = pipeline().make_map(lattice);
  ASSERT_NO_THROW(pipeline().solve_into(atoms, map, parboil));
  const Verification outcome = verify(atoms, solve(atoms, lattice), parboil, Coverage::all);
  EXPECT_TRUE(passed(outcome));
  EXPECT_LE(outcome.relative_l2_error, 2e-5);
}

// ---- The same bits ----

TEST_P(Kernels, SameBitsOnRepeat) {
  const auto [lattice, settings, atoms] = Uneven();
  const Map first = solve(atoms, lattice, settings);
  EXPECT_TRUE(is_right(first, atoms, settings));
  EXPECT_TRUE(solves(atoms_around(odd_lattice, 5, 100, 18), odd_lattice));
  for (int repeat = 0; repeat < 3; ++repeat) {
    EXPECT_TRUE(same_bits(solve(atoms, lattice, settings).slab(), first));
  }
}

TEST_P(Kernels, SameBitsWhenStreamed) {
  // Only a large lattice is streamed in several slabs.
  const Lattice lattice{odd_lattice.origin, {101, 90, 67}};
  const Atoms atoms = atoms_around(lattice, 2, 60, 19);
  const Settings settings{.cutoff = 4};
  const Map whole = solve(atoms, lattice, settings);
  const PlaneRange all = lattice.planes();
  SlabChecker checker{whole};
  pipeline().stream(atoms, lattice, settings, {&all, 1}, std::ref(checker));
  EXPECT_TRUE(checker.got_all_in_order());
  EXPECT_GT(checker.slabs, 1);
}

TEST_P(Kernels, SameBitsForPlaneRangesThatSplitRegions) {
  const auto [lattice, settings, atoms] = Uneven();
  const Map whole = solve(atoms, lattice, settings);
  const std::vector<PlaneRange> ranges{{0, 1},   {1, 2},  {3, 6},   {9, 1},
                                       {10, 13}, {23, 1}, {24, 45}, {69, 6}};
  SlabChecker checker{whole};
  pipeline().stream(atoms, lattice, settings, ranges, std::ref(checker));
  EXPECT_TRUE(checker.got_all_in_order());
  EXPECT_GE(checker.slabs, std::ssize(ranges));
}

TEST_P(Kernels, SameBitsInLittleDeviceMemory) {
  const Lattice lattice{odd_lattice.origin, {61, 50, 19}};
  const Atoms atoms = atoms_around(lattice, 2, 40, 20);
  const Settings settings{.cutoff = 4};
  const Map whole = solve(atoms, lattice, settings);
  SolverOptions options = GetParam().options;
  // Each worker has half of this, which is too little for a layer of regions.
  options.device_memory = 14 * lattice.plane_points() * value_size(options.precision);
  Pipeline capped(GetParam().devices, options);
  EXPECT_TRUE(same_bits(solve_poisoned(capped, atoms, lattice, settings).slab(), whole));
}

TEST_P(Kernels, WorkGroupFitsTheDevice) {
  const char* imposed = std::getenv("POCL_MAX_WORK_GROUP_SIZE");
  ASSERT_EQ(pipeline().devices().size(), GetParam().devices.size());
  for (const MapDevice& device : pipeline().devices()) {
    EXPECT_LE(device.regions.shape().work_group().size, device.compute.device().max_work_group);
    if (imposed != nullptr && device.compute.device().platform == "Portable Computing Language") {
      EXPECT_LE(device.regions.shape().work_group().size, std::stoi(imposed));
    }
  }
}

TEST_P(Kernels, LocalMemoryIsWhatTheTableSays) {
  for (MapDevice& device : pipeline().devices()) expect_the_tables_local_memory(device);
}

INSTANTIATE_TEST_SUITE_P(Every, Kernels, testing::ValuesIn(all_variants()),
                         [](const auto& test) { return test.param.name(); });

// ---- Small enough for a simulator ----

using Tiny = Kernels;

TEST_P(Tiny, ActiveIdleAndOverhangingRegions) {
  const Lattice lattice{{0, 0, 0}, {3, 6, 26}};
  const Settings settings{.cutoff = 1.5, .exclusion = 0.5};
  // More than a bin holds.
  const Atoms atoms = random_atoms(11, {{0, 0, 0}, {2, 3, 3}}, 21);
  EXPECT_TRUE(solves(atoms, lattice, settings));
}

INSTANTIATE_TEST_SUITE_P(Every, Tiny, testing::ValuesIn(all_variants()),
                         [](const auto& test) { return test.param.name(); });

TEST(TinyBatches, PassThroughTheLeastCapacity) {
  const Lattice lattice{{0, 0, 0}, {5, 3, 5}};
  const Settings settings{.cutoff = 4, .exclusion = 0.5};
  const Atoms atoms = random_atoms(270, {{-2, -2, 1.5}, {5, 5, 5}}, 22);
  for (const Device& device : devices()) {
    for (const Kernel kernel : {Kernel::tiled, Kernel::vector}) {
      SolverOptions options{.kernel = kernel};
      if (kernel == Kernel::tiled) options.parameters = {{"capacity", 128}};
      Pipeline pipeline({device}, options);
      EXPECT_TRUE(is_right(solve_poisoned(pipeline, atoms, lattice, settings), atoms, settings))
          << to_string(kernel) << " on " << device.name;
    }
  }
}

}  // namespace
}  // namespace cutcp::test
