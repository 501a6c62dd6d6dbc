// The potential and field at points, on the default device and in the reference.
#include "cutcp/points.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "mesh/molecules.hpp"

namespace cutcp::test {
namespace {

const Cell triclinic = Cell::from_parameters({15, 14, 17}, {80, 70, 100});

std::vector<Settings> all_settings() {
  std::vector<Settings> all;
  for (const Potential potential :
       {Potential::short_range, Potential::coulomb, Potential::screened}) {
    all.push_back({.potential = potential});
    all.push_back({.potential = potential, .cell = triclinic});
  }
  all.push_back(smeared_settings(2));
  all.emplace_back(smeared_settings(2)).cell = triclinic;
  return all;
}

class Points : public testing::Test {
 protected:
  static PointSolver reference() { return PointSolver(std::vector<Device>{}, {Kernel::reference}); }

  testing::AssertionResult is_right(PointSolver& solver, const Settings& settings,
                                    const Groups& groups = {},
                                    Precision precision = Precision::float32) const {
    const PointVerification outcome =
        verify_points(atoms, points, solver.solve(atoms, points, settings, groups), settings,
                      groups, precision, Coverage::all);
    if (outcome.passed() && outcome.field_l2_error < 1e-4) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << settings.description() << (settings.cell ? ", periodic" : "") << ": point "
           << outcome.worst_point << " is at " << outcome.worst_share_of_bound
           << " times the bound";
  }

  Atoms atoms = atoms_around(small, 6, 700, 1);
  std::vector<Vec3> points = positions_of(atoms_around(small, 9, 37, 2));
};

TEST_F(Points, OneChargeGivesCoulombsLaw) {
  const PointValues values =
      PointSolver(default_device())
          .solve(Atoms{{{1, 2, 3}, 2}}, std::vector<Vec3>{{4, 2, 7}, {1, 2, 3}});
  EXPECT_NEAR(values.potential[0], 0.4, 1e-6);
  EXPECT_THAT(values.field[0],
              testing::Pointwise(testing::DoubleNear(1e-7), Vec3{0.048, 0, 0.064}));
  EXPECT_EQ(values.potential[1], 0);
  EXPECT_EQ(values.field[1], Vec3{});
}

TEST_F(Points, TheReferencesFieldIsItsGradient) {
  constexpr double step = 1e-4;
  std::vector<Vec3> cross(7, points[0]);
  for (int n = 0; n < 6; ++n) cross[n][n / 2] += n % 2 == 0 ? -step : step;
  for (const Settings& settings : all_settings()) {
    const PointValues values = reference().solve(atoms, cross, settings);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(values.field[6][axis],
                  (values.potential[2 * axis] - values.potential[2 * axis + 1]) / (2 * step), 1e-6);
    }
  }
}

TEST_F(Points, GiveMadelungsConstantOnAnIon) {
  Atoms salt;
  for_each_point({.counts = {2, 2, 2}}, [&](int i, int j, int k) {
    salt.push_back({{3.0 * i, 3.0 * j, 3.0 * k}, (i + j + k) % 2 == 0 ? 1.0 : -1.0});
  });
  Settings settings = Settings{};
  settings.cell = Cell::from_parameters({6, 6, 6}, {90, 90, 90});
  for (const Kernel kernel : {Kernel::reference, Kernel::automatic}) {
    const PointValues values =
        PointSolver(default_device(), {kernel}).solve(salt, std::vector<Vec3>(1), settings);
    EXPECT_NEAR(3 * values.potential[0], -1.747565, 1e-5);
  }
}

TEST_F(Points, BothKernelsMeetTheBound) {
  for (const Kernel kernel : {Kernel::tiled, Kernel::vector}) {
    PointSolver solver(default_device(), {kernel});
    for (const Settings& settings : all_settings()) EXPECT_TRUE(is_right(solver, settings));
  }
}

// Many points have one work-item each, and a few points share theirs.
TEST_F(Points, CountEachAtomOfALongRowOnce) {
  PointSolver solver(default_device());
  atoms = random_atoms(6001, {{-14, -3, -3}, {14, 3, 3}}, 4);
  for (const int count : {1, 5, 100}) {
    points = positions_of(random_atoms(count, {{-5, -5, -5}, {5, 5, 5}}, 5));
    EXPECT_TRUE(is_right(solver, {.potential = Potential::short_range})) << count;
  }
}

TEST_F(Points, MeetTheBoundInDoublePrecision) {
  if (!default_device().has_float64) GTEST_SKIP() << "no float64";
  PointSolver solver(default_device(), {.precision = Precision::float64});
  EXPECT_TRUE(is_right(solver, Settings{}, {}, Precision::float64));
  EXPECT_TRUE(is_right(solver,
                       {.potential = Potential::screened, .tolerance = 1e-8, .cell = triclinic}, {},
                       Precision::float64));
}

TEST_F(Points, LeaveOutTheirGroups) {
  std::vector<std::int32_t> of_atoms(atoms.size());
  for (std::size_t n = 0; n < atoms.size(); ++n) of_atoms[n] = static_cast<int>(n / 5) - 1;
  points = positions_of({atoms.begin(), atoms.begin() + 12});
  const Groups groups{of_atoms, std::span(of_atoms).first(12)};
  PointSolver solver(default_device());
  EXPECT_TRUE(is_right(solver, Settings{}, groups));
  EXPECT_TRUE(is_right(solver, {.potential = Potential::coulomb, .cell = triclinic}, groups));

  const double without = solver.solve(atoms, points, Settings{}, groups).potential[7];
  atoms.erase(atoms.begin() + 5, atoms.begin() + 10);
  EXPECT_NEAR(without, reference().solve(atoms, points).potential[7], 1e-5);
}

TEST_F(Points, KeepTheirAccuracyFarFromTheOrigin) {
  for (Atom& atom : atoms) atom.position[1] += 900'000;
  for (Vec3& point : points) point[1] += 900'000;
  PointSolver solver(default_device());
  EXPECT_TRUE(is_right(solver, Settings{}));
}

TEST_F(Points, SplittingTheWorkChangesNoBit) {
  points = positions_of(atoms_around(small, 9, 3001, 3));
  const PointValues whole = PointSolver(default_device()).solve(atoms, points);
  const PointValues split =
      PointSolver({default_device(), default_device()}, {.device_memory = 60'000})
          .solve(atoms, points);
  EXPECT_EQ(whole.potential, split.potential);
  EXPECT_EQ(whole.field, split.field);
}

TEST_F(Points, VerifyingCatchesADroppedAtomAWrongFieldAndNoNumber) {
  const PointValues right = reference().solve(atoms, points);
  EXPECT_TRUE(verify_points(atoms, points, right).passed());
  EXPECT_FALSE(verify_points(std::span(atoms).subspan(1), points, right).passed());
  for (const double factor : {1.001, std::nan("")}) {
    PointValues wrong = right;
    for (double& part : wrong.field[5]) part *= factor;
    EXPECT_EQ(verify_points(atoms, points, wrong).points_wrong, 1);
  }
}

TEST_F(Points, BadInputIsRefused) {
  PointSolver solver(default_device());
  const std::vector<std::int32_t> one(1);
  EXPECT_THAT(
      [&] {
        solver.solve(atoms, points, {}, {one, one});
      },
      fails_with("groups for 1 atoms"));
  EXPECT_THROW(solver.solve(atoms, points, Settings{}, {}, {.cancelled = [] { return true; }}),
               Cancelled);
  EXPECT_EQ(solver.solve({}, points).potential[0], 0);
  points[3][2] = std::nan("");
  EXPECT_THAT([&] { solver.solve(atoms, points); }, fails_with("point 4 is at"));
}

}  // namespace
}  // namespace cutcp::test
