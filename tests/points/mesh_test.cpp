// The mesh at points, against the sums in float64.
#include <gmock/gmock.h>

#include "compute/sources.hpp"
#include "cutcp/workload.hpp"
#include "mesh/molecules.hpp"
#include "points/point_pipeline.hpp"

namespace cutcp::test {
namespace {

const Settings screened{.potential = Potential::screened};

Settings in_cell(Settings settings, const std::optional<Cell>& cell) {
  settings.cell = cell;
  return settings;
}

// Random points in a box, and some on and right next to atoms.
std::vector<Vec3> points_among(const Atoms& atoms, const Extent& box) {
  std::vector<Vec3> points = positions_of(random_atoms(150, box, 9));
  for (std::size_t n = 0; n < std::min<std::size_t>(atoms.size(), 40); ++n) {
    constexpr std::array steps{0.0, 0.0005, 0.002, 0.05};
    points.push_back(moved({atoms[n]}, {steps[n % 4], 0, 0})[0].position);
  }
  return points;
}

class PointMesh : public testing::TestWithParam<SolverOptions> {
 protected:
  void SetUp() override {
    if (precision() == Precision::float64 && !default_device().has_float64) {
      GTEST_SKIP() << "no float64";
    }
    SolverOptions options = GetParam();
    options.poison = true;
    pipeline.emplace(std::vector{default_device()}, options);
  }

  static Precision precision() { return GetParam().precision; }

  // Small inputs would often be summed directly, so these tests insist on the mesh.
  testing::AssertionResult is_accurate(const Atoms& atoms, const std::vector<Vec3>& points,
                                       const Settings& settings, const Groups& groups = {},
                                       Methods methods = Methods::with_mesh) {
    const PointValues values = pipeline->solve({atoms, points, settings, groups}, {}, methods);
    const PointVerification outcome =
        verify_points(atoms, points, values, settings, groups, precision(), Coverage::all);
    if (outcome.passed() && std::max(outcome.potential_l2_error, outcome.field_l2_error) <=
                                settings.at_points().relative_tolerance()) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << settings.description() << (settings.cell ? ", periodic" : "") << ": point "
           << outcome.worst_point << " is at " << outcome.worst_share_of_bound
           << " times the bound; the L2 errors are " << outcome.potential_l2_error << " and "
           << outcome.field_l2_error;
  }

  std::optional<PointPipeline> pipeline;
};

TEST_P(PointMesh, HoldsTheBoundAndTheTolerance) {
  const Frame water = make_workload("water:18");
  const Cell slanted = Cell::from_parameters({26, 24, 29}, {70, 105, 62});
  const Cell turned{{Vec3{18, 14, -8}, {-12, 20, 6}, {10, -2, 26}}};
  const std::vector<std::tuple<const char*, Atoms, Cell>> inputs{
      {"water", water.atoms, *water.cell},
      {"a protein", protein_like(), slanted},
      {"a net charge", random_atoms(200, grown({}, 8), 4, 0.1), turned},
      {"one ion", {{{0.3, 0.1, 0.2}, 1}}, cube(7)},
      {"far from the origin", moved(water.atoms, {9000, -9000, 9000}), *water.cell}};
  for (Settings settings : {Settings{}, screened}) {
    settings.tolerance = precision() == Precision::float32 ? 1e-5 : 1e-8;
    for (const auto& [name, atoms, cell] : inputs) {
      const std::vector<Vec3> points = points_among(atoms, grown(extent_of(atoms), 6));
      EXPECT_TRUE(is_accurate(atoms, points, settings)) << name;
      EXPECT_TRUE(is_accurate(atoms, points, in_cell(settings, cell))) << name;
      // The large terms next to atoms would hide the others' errors.
      EXPECT_TRUE(
          is_accurate(atoms, {points.begin(), points.begin() + 150}, in_cell(settings, cell)))
          << name;
    }
  }
}

TEST_P(PointMesh, ReachesPointsFarOutside) {
  const Atoms atoms = protein_like();
  for (const Settings& settings : {Settings{}, screened}) {
    const std::vector<Vec3> far = positions_of(random_atoms(99, grown({}, 3000), 5));
    EXPECT_TRUE(is_accurate(atoms, far, in_cell(settings, cube(27))));
    const std::vector<Vec3> aside =
        positions_of(moved(random_atoms(99, grown({}, 9), 5), {150, 0, 0}));
    EXPECT_TRUE(is_accurate(atoms, aside, settings, {}, Methods::all));
  }
  EXPECT_TRUE(is_accurate(atoms, points_among(atoms, grown({}, 3000)), Settings{}));
}

// The groups are scattered, so their atoms lie both within the near part and beyond it.
TEST_P(PointMesh, LeavesOutGroups) {
  const Frame water = make_workload("water:18");
  std::vector<std::int32_t> of_atoms(water.atoms.size());
  for (std::int32_t n = 0; n < std::ssize(of_atoms); ++n) of_atoms[n] = (n / 3 % 41 - 1) * 4099;
  const std::vector<Vec3> points = positions_of({water.atoms.begin(), water.atoms.begin() + 30});
  const Groups groups{of_atoms, std::span(of_atoms).first(30)};
  const Cell thin = Cell::from_parameters({5, 19, 23}, {80, 100, 70});
  for (const std::optional<Cell>& cell : {std::optional<Cell>(), water.cell, {thin}}) {
    for (const Settings& settings : {Settings{}, screened}) {
      EXPECT_TRUE(is_accurate(water.atoms, points, in_cell(settings, cell), groups));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, PointMesh,
                         testing::Values(SolverOptions{Kernel::vector},
                                         SolverOptions{Kernel::tiled},
                                         SolverOptions{Kernel::automatic, Precision::float64}),
                         [](const auto& test) {
                           return test.param.precision == Precision::float64
                                      ? "double"
                                      : std::string(to_string(test.param.kernel));
                         });

using OnePointMesh = PointMesh;

// With one atom no errors cancel, so this measures each grade of the split.
TEST_P(OnePointMesh, EveryGradeHoldsTheBoundForOneAtom) {
  const Atoms ion{{{0.3, 0.1, 0.2}, 1}};
  const std::vector<Vec3> points = positions_of(random_atoms(3000, grown({}, 20), 2));
  for (const double tolerance : {1e-2, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8}) {
    if (precision() == Precision::float32 && tolerance < 1e-5) continue;
    for (Settings settings : {Settings{}, smeared_settings(2)}) {
      settings.tolerance = tolerance;
      EXPECT_TRUE(is_accurate(ion, points, in_cell(settings, cube(40))));
    }
  }
}

// The cheapest mesh for these is so fine that float32's rounding would break the bound far away.
TEST(SinglePrecisionMesh, HoldsTheBoundWhereNoChargesCancel) {
  PointSolver solver(default_device());
  Atoms clusters = random_atoms(5000, grown({}, 3), 1, 0.9);
  for (Atom atom : moved(clusters, {30, 35, 40})) clusters.push_back({atom.position, -atom.charge});
  const std::vector<Vec3> points = positions_of(random_atoms(100'000, {{}, {60, 60, 60}}, 2));
  for (const std::optional<Cell>& cell : {std::optional<Cell>(), {cube(60)}}) {
    const Settings settings{.potential = Potential::coulomb, .tolerance = 1e-5, .cell = cell};
    const PointValues values = solver.solve(clusters, points, settings);
    EXPECT_TRUE(verify_points(clusters, points, values, settings).passed());
  }
}

bool keeps_the_tolerance(const Atoms& atoms, const Settings& settings, bool has_float64) {
  const std::vector<Vec3> points = positions_of(random_atoms(50'000, extent_of(atoms), 2));
  Device device = default_device();
  device.has_float64 = has_float64;
  const PointValues values = PointSolver(device).solve(atoms, points, settings);
  return verify_points(atoms, points, values, settings, {}, Precision::float32, Coverage::sample)
      .passed();
}

// Unlike water's, these charges are not neutral once each is rounded to the nearest float.
Atoms like_methanol(Atoms atoms) {
  for (std::size_t n = 0; n < atoms.size(); ++n)
    atoms[n].charge = std::array{-0.683, 0.418, 0.265}[n % 3];
  return atoms;
}

TEST(SinglePrecisionMesh, GivesAnOpenLiquidNoNetCharge) {
  const Atoms water = make_workload("water:100").atoms;
  EXPECT_TRUE(keeps_the_tolerance(water, smeared_settings(2), false));
  EXPECT_TRUE(keeps_the_tolerance(like_methanol(water), smeared_settings(2), false));
  EXPECT_TRUE(keeps_the_tolerance(like_methanol(water), {}, false));
}

// The mesh rounds each plane's atoms alike.
TEST(SinglePrecisionMesh, KeepsTheToleranceOrSaysWhyNotInAnOpenCrystal) {
  Atoms crystal;
  for (int n = 0; n < 40 * 40 * 40; ++n) {
    const int i = n % 40, j = n / 40 % 40, k = n / 40 / 40;
    for (const int side : {-1, 0, 1})
      crystal.push_back({{2.5 * i + side, 2.5 * j, 2.5 * k}, side == 0 ? 2.0 : -1.0});
  }
  if (default_device().has_float64) {
    EXPECT_TRUE(keeps_the_tolerance(crystal, smeared_settings(2), true));
  }
  EXPECT_THAT([&] { EXPECT_TRUE(keeps_the_tolerance(crystal, smeared_settings(2), false)); },
              fails_with("has no float64"));
}

TEST(SinglePrecisionMesh, IsNotNeededForFewPointsAmongManyAtoms) {
  const Atoms water = like_methanol(make_workload("water:100").atoms);
  const std::vector<Vec3> points = positions_of(random_atoms(5, {{}, {100, 100, 100}}, 2));
  const Settings settings{.potential = Potential::coulomb};
  Device device = default_device();
  device.has_float64 = false;
  for (const Kernel kernel : {Kernel::tiled, Kernel::vector}) {
    const PointValues values =
        PointSolver(device, {.kernel = kernel}).solve(water, points, settings);
    EXPECT_TRUE(verify_points(water, points, values, settings).passed());
  }
}

TEST_P(OnePointMesh, SumsSmearedChargesAndLeavesOutTheirGroups) {
  const Atoms atoms = protein_like();
  const std::vector<Vec3> points = points_among(atoms, grown({}, 15));
  const std::vector<std::int32_t> of_points(points.size(), 1);
  std::vector<std::int32_t> of_atoms(atoms.size());
  std::fill_n(of_atoms.begin(), 9, 1);
  for (const double smear : {0.5, 3.0}) {
    for (const std::optional<Cell>& cell : {std::optional<Cell>(), {cube(31)}}) {
      EXPECT_TRUE(is_accurate(atoms, points, in_cell(smeared_settings(smear), cell)));
    }
    EXPECT_TRUE(is_accurate(atoms, points, smeared_settings(smear), {of_atoms, of_points}));
  }
}

TEST_P(OnePointMesh, SumsAVastCell) {
  const Atoms atoms{{{0, 0, 0}, 1}, {{3, 0, 0}, -0.5}, {{9999, 9999, 9999}, 1}};
  for (const Settings& settings : {Settings{}, screened, Settings{}}) {
    EXPECT_TRUE(is_accurate(atoms, points_among(atoms, grown({}, 9)),
                            in_cell(settings, cube(500'000)), {}, Methods::all));
  }
}

INSTANTIATE_TEST_SUITE_P(Every, OnePointMesh,
                         testing::Values(SolverOptions{},
                                         SolverOptions{.precision = Precision::float64}),
                         [](const auto& test) { return test.index == 0 ? "single" : "double"; });

// An input large enough for the solver to choose the mesh by itself.
class ManyPoints : public testing::Test {
 protected:
  const Frame water = make_workload("water:50");
  const std::vector<Vec3> points = positions_of(water.atoms);
};

TEST_F(ManyPoints, GetTheMeshAndAFewGetTheDirectSum) {
  PointPipeline pipeline({default_device()}, {});
  pipeline.solve({water.atoms, points, Settings{}}, {});
  EXPECT_TRUE(pipeline.split().has_mesh());
  pipeline.solve({water.atoms, std::span(points).first(5), Settings{}}, {});
  EXPECT_FALSE(pipeline.split().has_mesh());
}

TEST_F(ManyPoints, AFarIonKeepsTheMeshAsItWas) {
  for (const Settings& settings :
       {Settings{}, Settings{.potential = Potential::screened, .debye_length = 100}}) {
    PointPipeline pipeline({default_device()}, {});
    pipeline.solve({water.atoms, points, settings}, {});
    const Split usual = pipeline.split();
    for (const double distance : {130.0, 1000.0}) {
      Atoms atoms = water.atoms;
      atoms.insert(atoms.begin(), {{distance, 9, 9}, 50});
      const std::vector<Vec3> all = positions_of(atoms);
      const PointValues values = pipeline.solve({atoms, all, settings}, {});
      EXPECT_EQ(pipeline.split(), usual);
      EXPECT_TRUE(verify_points(atoms, all, values, settings, {}, Precision::float32, Coverage::all)
                      .passed());
    }
  }
}

// Without its own molecule, an atom's field is a fifth as large, and the mesh's error the same.
TEST_F(ManyPoints, SmallValuesGetAFinerMesh) {
  std::vector<std::int32_t> molecules(points.size());
  for (std::int32_t n = 0; n < std::ssize(molecules); ++n) molecules[n] = n / 3;
  const Settings settings = in_cell({}, water.cell);
  const Groups groups{molecules, molecules};
  const PointValues values =
      PointSolver(default_device()).solve(water.atoms, points, settings, groups);
  EXPECT_LT(verify_points(water.atoms, points, values, settings, groups).field_l2_error, 1e-5);
}

TEST_F(ManyPoints, DevicesChangeNoBit) {
  PointSolver one(default_device());
  PointSolver two({default_device(), default_device()});
  for (const Settings& settings : {Settings{}, in_cell(Settings{}, water.cell)}) {
    const PointValues alone = one.solve(water.atoms, points, settings);
    const PointValues shared = two.solve(water.atoms, points, settings);
    EXPECT_EQ(alone.potential, shared.potential);
    EXPECT_EQ(alone.field, shared.field);
  }
}

TEST_F(ManyPoints, LittleDeviceMemoryGetsACoarserMeshOrNone) {
  PointSolver cramped(default_device(), {.device_memory = 1'500'000});
  const PointValues values = cramped.solve(water.atoms, points);
  EXPECT_TRUE(verify_points(water.atoms, points, values).passed());
}

TEST_F(ManyPoints, VerifyingCatchesAMissingMeshAndADroppedAtom) {
  const TempFolder folder;
  std::string source = embedded_sources().at("convolve.cl");
  const std::string line = "v *= spectrum[entry];";
  folder.write("convolve.cl", source.replace(source.find(line), line.size(), "v = 0;"));
  PointSolver faulty(default_device(), {.kernel_folder = folder.path()});
  PointSolver solver(default_device());
  std::optional<PointSolver> in_double;
  if (default_device().has_float64)
    in_double.emplace(default_device(), SolverOptions{.precision = Precision::float64});
  Atoms fewer = water.atoms;
  fewer.erase(fewer.begin() + 6001);
  for (const Settings& open : {Settings{}, screened}) {
    for (const Settings& settings : {open, in_cell(open, water.cell)}) {
      const auto wrong = [&](PointSolver& with, const Atoms& atoms, const Settings& asked,
                             Precision precision = Precision::float32) {
        return verify_points(water.atoms, points, with.solve(atoms, points, asked), asked, {},
                             precision, Coverage::sample)
            .points_wrong;
      };
      EXPECT_EQ(wrong(solver, water.atoms, settings), 0);
      EXPECT_GT(wrong(faulty, water.atoms, settings), 90);
      EXPECT_GT(wrong(solver, fewer, settings), 0);
      if (!in_double) continue;
      // The bounds shrink with the tolerance, and then catch it farther away.
      Settings finer = settings;
      finer.tolerance = 1e-6;
      EXPECT_EQ(wrong(*in_double, water.atoms, finer, Precision::float64), 0);
      EXPECT_GT(wrong(*in_double, fewer, finer, Precision::float64), 10);
    }
  }
}

}  // namespace
}  // namespace cutcp::test
