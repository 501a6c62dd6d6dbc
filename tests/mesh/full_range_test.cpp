// The Coulomb and screened potentials, on the default device.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "compute/sources.hpp"
#include "cutcp/statistics.hpp"
#include "cutcp/workload.hpp"
#include "mesh/layout.hpp"
#include "solver/fixtures.hpp"

namespace cutcp::test {
namespace {

using std::numbers::pi;

class FullRange : public testing::Test {
 protected:
  static void SetUpTestSuite() { solver = std::make_unique<Solver>(default_device()); }
  static void TearDownTestSuite() { solver.reset(); }

  static testing::AssertionResult is_accurate(const Atoms& atoms, const Lattice& lattice,
                                              const Settings& settings, Solver& by = *solver) {
    const Coverage coverage =
        settings.cell && lattice.points() > 20'000 ? Coverage::automatic : Coverage::all;
    const Verification outcome =
        verify(atoms, by.solve(atoms, lattice, settings), settings, coverage);
    if (!outcome.passed()) return passed(outcome);
    if (outcome.relative_l2_error <= settings.tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the L2 error is " << outcome.relative_l2_error;
  }

  static inline std::unique_ptr<Solver> solver;
  const Settings coulomb{.potential = Potential::coulomb};
};

Atoms moved(Atoms atoms, const Vec3& by) {
  for (Atom& atom : atoms) {
    for (int axis = 0; axis < 3; ++axis) atom.position[axis] += by[axis];
  }
  return atoms;
}

// A dense ball of partial charges in neutral pairs, with a few ions at its surface.
Atoms protein_like() {
  Atoms atoms;
  const Atoms bonds = random_atoms(600, grown({}, 0.8), 2);
  const Atoms sites = random_atoms(600, grown({}, 11), 3);
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const double r2 = distance2(sites[n].position, {});
    if (r2 > 121) continue;
    atoms.push_back({sites[n].position, 0.6 * sites[n].charge +
                                            (r2 > 110 && n % 3 == 0 ? 1 - 2.0 * (n % 2 == 0) : 0)});
    atoms.push_back(moved({{sites[n].position, -0.6 * sites[n].charge}}, bonds[n].position)[0]);
  }
  return atoms;
}

Cell cube(double side) {
  return Cell::from_parameters({side, side, side}, {90, 90, 90});
}

// ---- The tolerance ----

TEST_F(FullRange, MeetsTheTolerance) {
  const Frame water = make_workload("water:18");
  const std::vector<std::tuple<const char*, Atoms, double>> inputs{
      {"water", water.atoms, 0.5},
      {"a protein", protein_like(), 2},
      {"one ion", {{{0.3, 0.1, 0.2}, 1}}, 9},
      {"one sign", random_atoms(200, grown({}, 8), 4, 0.1), 2},
      {"far from the origin", moved(water.atoms, {9000, -9000, 9000}), 0.5}};
  for (const Potential potential : {Potential::coulomb, Potential::screened}) {
    for (const double tolerance : {1e-2, 1e-4, 1e-5}) {
      Settings settings{.potential = potential, .tolerance = tolerance};
      SCOPED_TRACE(fmt::format("{} at {}", to_string(potential), tolerance));
      for (const auto& [name, atoms, padding] : inputs) {
        EXPECT_TRUE(is_accurate(atoms, Lattice::around(atoms, 0.7, padding), settings)) << name;
      }
      settings.cell = water.cell;
      EXPECT_TRUE(is_accurate(water.atoms, {{1, 2, 3}, {24, 15, 9}}, settings)) << "periodic water";
    }
  }
}

TEST_F(FullRange, GoesFurtherOnlyInDoublePrecision) {
  const Atoms atoms = protein_like();
  Settings settings{.potential = Potential::coulomb, .tolerance = 1e-8};
  EXPECT_THAT([&] { solver->solve(atoms, small, settings); }, fails_with("`precision` double"));
  if (!default_device().has_float64) GTEST_SKIP() << "no float64";
  Solver precise(default_device(), {.precision = Precision::float64});
  EXPECT_TRUE(is_accurate(atoms, Lattice::around(atoms, 1.3), settings, precise));
  settings.cell = cube(25);
  EXPECT_TRUE(is_accurate(atoms, small, settings, precise));
}

TEST_F(FullRange, ScreensFromAlmostNoSaltToBrine) {
  const Atoms atoms = atoms_in(small);
  for (const double strength : {1e-6, 0.01, 5.0}) {
    Settings settings{.potential = Potential::screened, .debye_length = debye_length_of(strength)};
    EXPECT_TRUE(is_accurate(atoms, small, settings)) << strength;
    settings.cell = cube(16);
    EXPECT_TRUE(is_accurate(atoms, small, settings)) << strength;
  }
  EXPECT_DOUBLE_EQ(Settings{}.debye_length, debye_length_of(default_ionic_strength));
  EXPECT_NEAR(Settings{}.debye_length, 7.8565, 1e-4);
  EXPECT_NEAR(debye_length_of(1, 4 * 298.15), 2 * 3.0428, 1e-12);
}

// ---- Known values, from the device and from the reference ----

// The potential of all else, at an ion of charge 1 at the origin. The point is `step` beside it.
constexpr double step = 0.05;
double at_ion(Solver& by, const Atoms& atoms, const Cell& cell) {
  const Settings settings{
      .exclusion = 0, .potential = Potential::coulomb, .tolerance = 1e-7, .cell = cell};
  return by.solve(atoms, {{step, 0, 0}, {1, 1, 1}}, settings).at(0, 0, 0) - 1 / step;
}

TEST_F(FullRange, GivesMadelungsConstants) {
  constexpr double side = 5.64;
  Atoms salt;
  for_each_point({.counts = {2, 2, 2}}, [&](int i, int j, int k) {
    salt.push_back({{i * side / 2, j * side / 2, k * side / 2}, (i + j + k) % 2 == 0 ? 1.0 : -1.0});
  });
  // The smallest cell of the same crystal is a rhombohedron, which no edge lines up with x.
  const Cell primitive{
      {Vec3{0, side / 2, side / 2}, {side / 2, 0, side / 2}, {side / 2, side / 2, 0}}};
  for (const Kernel kernel : {Kernel::reference, Kernel::automatic}) {
    if (kernel != Kernel::reference && !default_device().has_float64) GTEST_SKIP() << "no float64";
    Solver precise(default_device(), {kernel, Precision::float64});
    EXPECT_NEAR(at_ion(precise, salt, cube(side)) * side / 2, -1.747565, 2e-6);
    EXPECT_NEAR(at_ion(precise, {salt[0], salt[1]}, primitive) * side / 2, -1.747565, 2e-6);
    // The background's own parabola adds the second term.
    EXPECT_NEAR(at_ion(precise, {salt[0]}, cube(10)),
                -2.837297 / 10 + 2 * pi / 3 * step * step / 1000, 2e-7);
  }
}

TEST_F(FullRange, ASheetOfDipolesMakesItsStep) {
  // Dipoles of 0.5 e Å, 2 Å apart. The cell's mean field is zero, so the potential slopes back.
  Atoms sheet;
  for_each_point({.counts = {6, 6, 2}}, [&](int i, int j, int k) {
    sheet.push_back({{2.0 * i, 2.0 * j, k - 0.5}, k - 0.5});
  });
  Settings settings = coulomb;
  settings.cell = Cell::from_parameters({12, 12, 80}, {90, 90, 90});
  const Map map = solver->solve(sheet, {{0.3, 0.4, -10}, {1, 1, 41}}, settings);
  const double whole_step = 4 * pi * 0.5 / 4;
  EXPECT_NEAR(map.at(0, 0, 40) - map.at(0, 0, 0), whole_step * (1 - 20.0 / 80), 1e-4 * whole_step);
}

TEST_F(FullRange, ScreenedEwaldIsThePlainSumOverImages) {
  const Atoms atoms = atoms_around(small, 0, 5, 6);
  const Cell cell = Cell::from_parameters({9, 11, 10}, {75, 100, 65});
  const Lattice lattice{small.origin, {3, 2, 2}, 2};
  Settings settings{.potential = Potential::screened, .debye_length = 3};
  Solver host(std::vector<Device>{}, {Kernel::reference, Precision::float64});
  const Map plain =
      host.solve(periodic_images(atoms, cell, lattice, {.cutoff = 85}), lattice, settings);
  settings.cell = cell;
  EXPECT_TRUE(is_right(plain, atoms, settings));
  EXPECT_LT(verify(atoms, plain, settings).relative_l2_error, 1e-10);
}

// ---- Cells ----

TEST_F(FullRange, FollowsEwaldInAnyCell) {
  const Atoms atoms = atoms_around(small, 9, 80, 7);
  const Cell turned{{Vec3{9, 7, -4}, {-6, 10, 3}, {5, -1, 13}}};
  const Cell left_handed{{Vec3{12, 0, 0}, {0, 0, 14}, {0, 13, 0}}};
  for (const Cell& cell :
       {Cell::from_parameters({14, 14, 14}, {60, 60, 90}),
        Cell::from_parameters({30, 7, 12}, {109, 40, 115}), cube(4), turned, left_handed}) {
    Settings settings = coulomb;
    settings.cell = cell;
    EXPECT_TRUE(is_accurate(atoms, {small.origin, {19, 7, 9}, 0.9}, settings)) << cell.edges[0][0];
  }
}

TEST_F(FullRange, FollowsACellThatChangesFromFrameToFrame) {
  const Lattice lattice{small.origin, {12, 9, 20}};
  Settings settings = coulomb;
  FrameStatistics device({default_device()}, lattice, settings);
  FrameStatistics host({}, lattice, settings, {}, {Kernel::reference});
  for (int frame = 0; frame < 5; ++frame) {
    const Atoms atoms = atoms_around(lattice, 2, 30, frame);
    // The first cells share a mesh, and the last needs a larger one.
    const Cell cell = Cell::from_parameters({12 + 0.3 * frame * frame * frame, 13, 14.0 + frame},
                                            {90, 90.0 - frame, 90});
    device.add(atoms, cell);
    host.add(atoms, cell);
  }
  const Map ours = device.result(Statistic::mean);
  const Map exact = host.result(Statistic::mean);
  double errors = 0;
  double values = 0;
  for_each_point(lattice, [&](int i, int j, int k) {
    errors += std::pow(ours.at(i, j, k) - exact.at(i, j, k), 2);
    values += std::pow(exact.at(i, j, k), 2);
  });
  EXPECT_LT(std::sqrt(errors / values), settings.tolerance);
  EXPECT_TRUE(same_bits(device.result(Statistic::count).slab(), host.result(Statistic::count)));
}

// ---- Slabs, memory and distance ----

TEST_F(FullRange, SplittingTheWorkChangesNoBit) {
  const Atoms atoms = atoms_in(large);
  std::vector<Device> twins = devices();
  std::erase_if(twins, [](const Device& device) {
    return device.name != default_device().name ||
           device.platform_index != default_device().platform_index;
  });
  Solver cramped(twins, {.device_memory = 12 << 20});
  for (const std::optional<Cell>& cell : {std::optional<Cell>(), {cube(50)}}) {
    Settings settings = coulomb;
    settings.cell = cell;
    const Map whole = solver->solve(atoms, large, settings);
    EXPECT_TRUE(same_bits(cramped.solve(atoms, large, settings).slab(), whole));
    SlabChecker checker{whole};
    cramped.stream(atoms, large, settings, std::ref(checker));
    EXPECT_TRUE(checker.got_all_in_order() && checker.slabs > 2);
  }
}

TEST_F(FullRange, AMeshThatCannotFitNamesASettingThatDoes) {
  const Atoms atoms = make_workload("water:40").atoms;
  // A fine lattice gets the finest mesh at any tolerance, and a coarse one does not.
  for (const auto& [spacing, name] : {std::pair(0.5, "`spacing`"), {2.0, "`tolerance`"}}) {
    Lattice lattice = Lattice::around(atoms, spacing);
    Settings settings{.potential = Potential::coulomb, .tolerance = 1e-5};
    const MeshLayout layout(choose_split(atoms, lattice, settings), lattice, settings);
    // The mesh alone would fill it.
    Solver cramped(default_device(),
                   {.device_memory = layout.sizes(atoms.size(), Precision::float32).total()});
    try {
      cramped.solve(atoms, lattice, settings);
      FAIL() << "it was not refused";
    } catch (const InputError& error) {
      const std::string message = error.what();
      ASSERT_THAT(message, testing::HasSubstr(fmt::format("it would fit with {} ", name)));
      const double value = std::stod(message.substr(message.rfind(' ')));
      if (spacing < 1) lattice = Lattice::around(atoms, value);
      if (spacing > 1) settings.tolerance = value;
    }
    EXPECT_TRUE(passed(verify(atoms, cramped.solve(atoms, lattice, settings), settings)));
  }
}

TEST_F(FullRange, TheMeshTakesUnderThreeTimesTheMap) {
  for (const char* name : {"water:40", "water:100", "droplets:100"}) {
    const Atoms atoms = make_workload(name).atoms;
    const Lattice lattice = Lattice::around(atoms);
    const MeshLayout layout(choose_split(atoms, lattice, coulomb), lattice, coulomb);
    EXPECT_LT(layout.sizes(atoms.size(), Precision::float32).total(),
              3 * sizeof(float) * lattice.points())
        << name;
  }
}

TEST_F(FullRange, ReachesAcrossEmptySpaceOrRefuses) {
  const Atoms protein = protein_like();
  EXPECT_TRUE(is_accurate(protein, {{300, 200, -250}, {9, 9, 9}}, coulomb));
  Atoms both = moved(protein, {3000, 0, 0});
  both.insert(both.end(), protein.begin(), protein.end());
  EXPECT_TRUE(is_accurate(both, Lattice::around(both, 4), coulomb));
  EXPECT_THAT(
      [&] {
        solver->solve(moved(protein, {9e5, 9e5, 9e5}), small, coulomb);
      },
      fails_with("look for stray atoms, check `origin`"));
}

TEST_F(FullRange, NoChargeGivesZero) {
  const Map map = solver->solve(Atoms{{{1, 2, 13}, 0}}, small, coulomb);
  EXPECT_TRUE(same_bits(map.slab(), Map(small)));
}

// ---- Verifying ----

TEST_F(FullRange, VerifyingCatchesAMissingMesh) {
  const TempFolder folder;
  std::string source = embedded_sources().at("mesh.cl");
  const std::string line = "mesh[item] = total;";
  folder.write("mesh.cl", source.replace(source.find(line), line.size(), "mesh[item] = 0;"));
  Solver faulty(default_device(), {.kernel_folder = folder.path()});
  const Frame water = make_workload("water:30");
  for (Settings settings : {coulomb, {.potential = Potential::screened}}) {
    for (const std::optional<Cell>& cell : {std::optional<Cell>(), water.cell}) {
      settings.cell = cell;
      const Map map = faulty.solve(water.atoms, Lattice::around(water.atoms), settings);
      const Verification outcome = verify(water.atoms, map, settings, Coverage::sample);
      EXPECT_GT(outcome.points_wrong, outcome.points_checked / 10);
    }
  }
}

TEST_F(FullRange, VerifyingCatchesADroppedHydrogenInTheLargeBox) {
  const Atoms all = make_workload("water:100").atoms;
  Atoms fewer = all;
  fewer.erase(std::ranges::min_element(fewer, {}, [](const Atom& atom) {
    return atom.charge > 0 ? distance2(atom.position, {50, 50, 50}) : 1e9;
  }));
  // The bound is widest in the middle of the box.
  const Lattice middle{{30, 30, 30}, {80, 80, 80}};
  EXPECT_TRUE(passed(verify(all, solver->solve(all, middle, coulomb), coulomb)));
  EXPECT_GT(verify(all, solver->solve(fewer, middle, coulomb), coulomb).points_wrong, 3);
}

}  // namespace
}  // namespace cutcp::test
