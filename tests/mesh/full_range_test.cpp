// The Coulomb and screened potentials, on the default device.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "compute/sources.hpp"
#include "cutcp/statistics.hpp"
#include "cutcp/workload.hpp"
#include "mesh/molecules.hpp"
#include "mesh/window.hpp"
#include "solver/pipeline.hpp"
#include "solver/variants.hpp"

namespace cutcp::test {
namespace {

using std::numbers::pi;

class FullRange : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    solver = std::make_unique<Solver>(default_device());
    pipeline = std::make_unique<Pipeline>(std::vector{default_device()}, SolverOptions{});
  }
  static void TearDownTestSuite() {
    solver.reset();
    pipeline.reset();
  }

  // Small inputs would often be summed directly, so these tests insist on the mesh.
  static testing::AssertionResult is_accurate(const Atoms& atoms, const Lattice& lattice,
                                              const Settings& settings, Pipeline& by = *pipeline,
                                              Methods methods = Methods::with_mesh) {
    const Coverage coverage =
        settings.cell && lattice.points() > 20'000 ? Coverage::automatic : Coverage::all;
    const Map map = solve_poisoned(by, atoms, lattice, settings, methods);
    const Verification outcome = verify(atoms, map, settings, coverage);
    if (!outcome.passed()) return passed(outcome);
    if (outcome.relative_l2_error <= settings.relative_tolerance())
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the L2 error is " << outcome.relative_l2_error;
  }

  static inline std::unique_ptr<Solver> solver;
  static inline std::unique_ptr<Pipeline> pipeline;
  const Settings coulomb{.potential = Potential::coulomb};
};

std::size_t mesh_bytes(const Atoms& atoms, const Lattice& lattice, const Settings& settings) {
  const Charges charges = charges_of(atoms);
  return MeshLayout(map_split(charges, lattice, settings), form_of(settings), charges,
                    lattice.extent(), settings.cell)
      .sizes(atoms.size(), Precision::float32)
      .total();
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
  Pipeline precise({default_device()}, {.precision = Precision::float64});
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

TEST_F(FullRange, SmearedChargesMeetTheTolerance) {
  const Frame water = make_workload("water:18");
  for (const double smear : {0.5, 2.83, 10.0}) {
    for (const double tolerance : {1e-2, 1e-4, 1e-5}) {
      Settings settings = smeared_settings(smear);
      settings.tolerance = tolerance;
      SCOPED_TRACE(settings.description());
      const Atoms protein = protein_like();
      EXPECT_TRUE(is_accurate(protein, Lattice::around(protein, 1.9, 4), settings));
      EXPECT_TRUE(is_accurate(water.atoms, Lattice::around(water.atoms, 1.3), settings));
      // A cloud as wide as the cell leaves next to nothing.
      settings.cell = smear < 10 ? water.cell : Cell::from_parameters({60, 70, 65}, {80, 95, 110});
      EXPECT_TRUE(is_accurate(water.atoms, {{1, 2, 3}, {9, 6, 5}, 1.1}, settings));
    }
  }
}

TEST_F(FullRange, NarrowCloudsGetANearPartAndWideOnesOnlyTheMesh) {
  const Atoms atoms = random_atoms(300, grown({}, 40), 3);
  for (const double exclusion : {0.0, 4.0}) {
    for (const double smear : {0.5, 6.0}) {
      Settings settings = smeared_settings(smear);
      settings.exclusion = exclusion;
      settings.cell = cube(80);
      EXPECT_TRUE(is_accurate(atoms, {atoms[0].position, {12, 11, 10}, 1}, settings));
      EXPECT_EQ(pipeline->split().is_mesh_alone, smear > 1);
    }
  }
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

TEST_F(FullRange, ASmearedChargeIsFiniteOnItsAtomAndHasAMeanOfZeroInACell) {
  const Atoms ion{{{0, 0, 0}, 2}};
  for (const Kernel kernel : {Kernel::reference, Kernel::automatic}) {
    Solver by(default_device(), {kernel});
    Settings settings = smeared_settings(1.5);
    const Map open = by.solve(ion, {{}, {2, 1, 1}, 2}, settings);
    EXPECT_NEAR(open.at(0, 0, 0), 2 * std::sqrt(2 / pi) / 1.5, 1e-5);
    EXPECT_NEAR(open.at(1, 0, 0), 0.8175775, 1e-5);  // erf(2 / (1.5 √2))
    settings.cell = cube(10);
    const Map map = by.solve(ion, {{}, {10, 10, 10}, 1}, settings);
    EXPECT_NEAR(std::reduce(map.values().begin(), map.values().end(), 0.0) / 1000, 0, 1e-6);
    EXPECT_GT(map.at(0, 0, 0), 0.4);
  }
  Settings screened{.potential = Potential::screened, .smear = 2};
  EXPECT_THAT([&] { screened.validate(); }, fails_with("`smear` needs `potential` coulomb"));
  EXPECT_THAT([&] { smeared_settings(0.4).validate(); }, fails_with("`smear` must be from 0.5"));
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
  EXPECT_LT(std::sqrt(errors / values), settings.relative_tolerance());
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
  // At the loosest tolerance, only the spacing is left to change.
  for (const auto& [spacing, name] : {std::pair(0.5, "`spacing`"), {2.0, "`tolerance`"}}) {
    Lattice lattice = Lattice::around(atoms, spacing);
    Settings settings{.potential = Potential::coulomb, .tolerance = spacing < 1 ? 1e-2 : 1e-5};
    if (spacing > 1) settings.smear = 2;
    // The mesh alone would fill it.
    Solver cramped(default_device(), {.device_memory = mesh_bytes(atoms, lattice, settings)});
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
    EXPECT_LT(mesh_bytes(atoms, lattice, coulomb), 3 * sizeof(float) * lattice.points()) << name;
  }
}

TEST_F(FullRange, ReachesAcrossEmptySpace) {
  const Atoms protein = protein_like();
  EXPECT_TRUE(is_accurate(protein, {{300, 200, -250}, {9, 9, 9}}, coulomb));
  Atoms both = moved(protein, {3000, 0, 0});
  both.insert(both.end(), protein.begin(), protein.end());
  EXPECT_TRUE(is_accurate(both, Lattice::around(both, 4), coulomb));
  EXPECT_TRUE(is_accurate(moved(protein, {9e5, 9e5, 9e5}), small, coulomb));
}

TEST_F(FullRange, SparseAtomsAreSummedDirectly) {
  const Atoms stray{{{0, 0, 0}, 1}, {{3, 0, 0}, -1}, {{9999, 9999, 9999}, 1}};
  const Atoms far{stray[0], stray[1], {{300, 300, 300}, 1}};
  const Settings screened{.potential = Potential::screened};
  const Settings brine{.potential = Potential::screened, .debye_length = debye_length_of(1)};
  Settings in_a_vast_cell = screened;
  in_a_vast_cell.cell = cube(20'000);
  Settings wide_exclusion = coulomb;
  wide_exclusion.exclusion = 3.2;
  const Lattice corner{{}, {10, 10, 10}};
  for (const auto& [atoms, lattice, settings] :
       {std::tuple(stray, corner, coulomb),
        {stray, corner, wide_exclusion},
        {stray, corner, smeared_settings(1)},
        {stray, corner, in_a_vast_cell},
        {far, Lattice::around(far, 5), brine},
        {{stray[0]}, {{150, 0, 0}, {20, 20, 20}}, screened},
        {protein_like(), {{150, 0, 0}, {40, 40, 40}}, screened}}) {
    EXPECT_TRUE(is_accurate(atoms, lattice, settings, *pipeline, Methods::all))
        << settings.description();
    EXPECT_FALSE(pipeline->split().has_mesh()) << settings.description();
  }
}

// No atom is near the lattice's origin, from which the kernel measures positions.
TEST_F(FullRange, WhatFillsAPacketOfAtomsExcludesNoPoint) {
  const Lattice corner{{}, {10, 10, 10}};
  const Settings open{.exclusion = 1, .potential = Potential::screened};
  Settings periodic = open;
  periodic.cell = cube(20'000);
  for (int count = 1; count <= 17; ++count) {
    const Atoms atoms = random_atoms(count, {{2, 2, 2}, {9, 9, 9}}, count);
    for (const Settings& settings : {open, periodic})
      EXPECT_TRUE(is_accurate(atoms, corner, settings, *pipeline, Methods::without_mesh)) << count;
  }
}

TEST_F(FullRange, AVastCellGetsASmallMesh) {
  Settings settings = coulomb;
  settings.cell = Cell::from_parameters({30'000, 20'000, 40'000}, {90, 80, 90});
  const Atoms atoms{{{0, 0, 0}, 1}, {{3, 0, 0}, -0.5}, {{9999, 9999, 9999}, 1}};
  EXPECT_TRUE(is_accurate(atoms, small, settings, *pipeline, Methods::all));
  EXPECT_LT(mesh_bytes(atoms, small, settings), 1'000'000);
}

// It is cancelled at its first report, long before the mesh is done.
TEST_F(FullRange, ALargeMeshIsAnnouncedAndReportsItsProgress) {
  const Atoms atoms = random_atoms(100, grown({}, 79), 1);
  const Settings brine{.potential = Potential::screened, .debye_length = 1.2};
  if (default_device().max_buffer_bytes < 1'500'000'000) GTEST_SKIP() << "too little memory";
  Pipeline large_mesh({default_device()}, {});
  large_mesh.set_instruments({.methods = Methods::with_mesh});
  std::vector<std::string> warnings;
  std::vector<Progress> reports;
  const Callbacks callbacks{[&](const std::string& text) { warnings.push_back(text); },
                            [&](const Progress& progress) { reports.push_back(progress); },
                            [&] { return !reports.empty(); }};
  Map map(Lattice::around(atoms, 10));
  EXPECT_THROW(large_mesh.solve_into(atoms, map, brine, callbacks), Cancelled);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::ContainsRegex("the mesh has 5.. × .* GB")));
  ASSERT_EQ(reports.size(), 1);
  EXPECT_EQ(reports[0].what, "percent of the mesh");
  EXPECT_TRUE(is_accurate(atoms_in(small), small, coulomb, large_mesh));
}

TEST_F(FullRange, NoChargeGivesZero) {
  const Map map = solver->solve(Atoms{{{1, 2, 13}, 0}}, small, coulomb);
  EXPECT_TRUE(same_bits(map.slab(), Map(small)));
}

// ---- Verifying ----

TEST_F(FullRange, VerifyingCatchesAMissingMesh) {
  const TempFolder folder;
  std::string source = embedded_sources().at("interpolate.cl");
  const std::string line = "near + smooth;";
  folder.write("interpolate.cl", source.replace(source.find(line), line.size(), "near;"));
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

TEST(Strays, AFarIonKeepsAMapsMeshAsItWas) {
  Atoms atoms = make_workload("water:30").atoms;
  const Lattice lattice = Lattice::around(atoms);
  Pipeline pipeline({default_device()}, {});
  Map map(lattice);
  pipeline.solve_into(atoms, map, {});
  const Split usual = pipeline.split();
  atoms.push_back({{-60, 80, 1000}, 100});
  pipeline.solve_into(atoms, map, {});
  EXPECT_EQ(pipeline.split(), usual);
  EXPECT_TRUE(verify(atoms, map).passed());
}

// A window whose weights did not add up to 1 would give each atom a trace of charge.
TEST(Windows, AddUpToOneAtEveryPlace) {
  for (const Window window : {Window::kaiser, Window::spline}) {
    std::istringstream defines(window_defines(window));
    std::vector<long> sums;  // the unit, and then each power's coefficients
    for (std::string define; defines >> define;) {
      std::istringstream values(define.substr(define.find('=') + 1));
      sums.push_back(0);
      for (std::string value; std::getline(values, value, ',');) sums.back() += std::stol(value);
    }
    EXPECT_THAT(sums, testing::ElementsAre(testing::Gt(0), 0, 0, 0, 0, 0, 0, 0, sums.front()));
  }
}

}  // namespace
}  // namespace cutcp::test
