#include "cutcp/pb.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "compute/sources.hpp"
#include "model/tolerance.hpp"
#include "model/vec3.hpp"

namespace cutcp::test {
namespace {

constexpr Vec3 center{0.13, 0.21, 0.07};
constexpr double kt = 1 / 560.459;  // in e/Å

Settings pb(Solvation solvation = {.linear = true}, double salt = 0.15) {
  return {.potential = Potential::poisson_boltzmann,
          .debye_length = debye_length_of(salt),
          .solvation = solvation};
}

Lattice cube(double half, double spacing = 0.5) {
  return Lattice::around(Extent{}, spacing, half);
}

// Over the points beyond a radius. `exact` takes the step from the centre.
double l2_error(const Map& map, double radius, const std::function<double(const Vec3&)>& exact) {
  ErrorSquares squares;
  for_each_point(map.lattice(), [&](int i, int j, int k) {
    const Vec3 step = difference(map.lattice().position(i, j, k), center);
    if (length(step) <= radius || (i + j + k) % 3 != 0) return;
    const double expected = exact(step);
    squares.add({std::pow(map.at(i, j, k) - expected, 2), expected * expected, 1});
  });
  return squares.relative_l2_error();
}

class Pb : public testing::Test {
 protected:
  static void SetUpTestSuite() { solver = std::make_unique<PbSolver>(default_device()); }
  static void TearDownTestSuite() { solver.reset(); }

  static inline std::unique_ptr<PbSolver> solver;
  const Atoms atoms = random_atoms(40, {{-4, -3, -2}, {4, 3, 2}}, 3);
  const std::vector<double> radii = std::vector(40, 1.7);
};

TEST_F(Pb, BornsIonIsRightAndBetterAtAFinerSpacing) {
  for (const double salt : {0.15, 0.0}) {
    const double kappa = 1 / debye_length_of(salt), a = 3 + 2;
    const auto born = [&](const Vec3& step) {
      const double r = length(step);
      return (r > a ? std::exp(-kappa * (r - a)) / (1 + kappa * a) / r
                    : 1 / r - kappa / (1 + kappa * a)) /
             78.54;
    };
    const auto error = [&](double spacing) {
      return l2_error(solver->solve(Atoms{{center, 1}}, std::vector{3.0}, cube(8, spacing),
                                    pb({.linear = true}, salt)),
                      3, born);
    };
    EXPECT_LT(error(0.5), 0.01);
    EXPECT_LT(error(0.25), 0.6 * error(0.5));
  }
}

TEST_F(Pb, KirkwoodsSphereIsRightAndBetterAtAFinerSpacing) {
  const Atoms inside{{{0.1, 0.2, 4}, 1}, {{2, -3, 0.3}, -1}, {{-1, 1, -2}, 1}};
  Atoms all{{center, 0}};
  for (const Atom& atom : inside) all.push_back({sum_of(center, atom.position), atom.charge});
  const auto kirkwood = [&](const Vec3& step) {
    double sum = 0;
    for (const auto& [position, charge] : inside) {
      const double r = length(step), b = length(position), cosine = dot(step, position) / r / b;
      double legendre = 1, before = 0;
      for (int n = 0; n < 20; ++n) {
        sum += charge * (2 * n + 1) / (2 * n + 78.54 * (n + 1)) * std::pow(b / r, n) / r * legendre;
        before = std::exchange(legendre, ((2 * n + 1) * cosine * legendre - n * before) / (n + 1));
      }
    }
    return sum;
  };
  const auto error = [&](double spacing) {
    return l2_error(
        solver->solve(all, std::vector{6.0, 0.0, 0.0, 0.0}, cube(9, spacing), pb({}, 0)), 6,
        kirkwood);
  };
  const double usual = error(0.5);
  EXPECT_LT(usual, 0.02);
  EXPECT_LT(error(0.3), 0.8 * usual);
}

// The radial equation, (r u)'' = r kappa^2 sinh(u), is shot inwards until it has the ion's charge.
TEST_F(Pb, TheFullEquationMatchesTheRadialOne) {
  for (const double salt : {0.15, 0.002}) {
    const double kappa = 1 / debye_length_of(salt), a = 6, charge = 12, step = 0.002;
    double low = 0, high = 1, at_contact = 0;
    for (int round = 0; round < 50; ++round) {
      double w = (low + high) / 2, slope = -kappa * w;
      const int steps = static_cast<int>(7 / kappa / step);
      for (int n = steps; n > 0; --n) {
        const double r = a + n * step;
        slope -= step * r * kappa * kappa * std::sinh(std::min(w / r, 50.0));
        w -= step * slope;
      }
      at_contact = w / a;
      const double middle = (low + high) / 2;
      ((w - a * slope) * 78.54 * kt > charge ? high : low) = middle;
    }
    const Lattice contact{{center[0] + a, center[1], center[2]}, {1, 1, 1}};
    const auto solve = [&](bool linear) {
      return solver
                 ->solve(Atoms{{center, charge}}, std::vector{4.0}, contact,
                         pb({.linear = linear}, salt))
                 .at(0, 0, 0) /
             kt;
    };
    EXPECT_NEAR(solve(false), at_contact, 0.02 * at_contact);
    EXPECT_GT(solve(true), 1.25 * at_contact);
  }
}

// A probe that touches both spheres has its centre 3.23 Å from their axis, so it leaves a neck of
// 1.83 Å. Between two opposite charges, the field in a solute is many times that in the solvent.
TEST_F(Pb, TheProbeFillsTheNeckBetweenTwoSpheres) {
  const Atoms pair{{{-3, 0, 0}, 1}, {{3, 0, 0}, -1}};
  const auto drop = [&](double probe, int j) {
    const Map map = solver->solve(pair, std::vector{3.0, 3.0}, {{-0.25, 0, 0}, {3, 12, 1}, 0.25},
                                  pb({.probe_radius = probe}, 0));
    return map.at(0, j, 0) - map.at(2, j, 0);
  };
  EXPECT_GT(drop(1.4, 5), 3 * drop(0, 5));
  EXPECT_GT(drop(1.4, 6), 2 * drop(1.4, 8));
  EXPECT_LT(drop(1.4, 8), 2 * drop(1.4, 10));
}

TEST_F(Pb, AnyLatticeGetsTheSamePotentialAndRunsRepeatTheirBits) {
  const Map usual = solver->solve(atoms, radii, cube(9), pb({}));
  const Map wide = solver->solve(atoms, radii, cube(24), pb({}));
  const Map coarse = solver->solve(atoms, radii, {{9, 0, 0}, {4, 1, 1}, 5}, pb({}));
  EXPECT_EQ(solver->steps().box.spacing, 1);
  EXPECT_NEAR(usual.at(36, 18, 18), wide.at(66, 48, 48), 0.02 * std::abs(wide.at(66, 48, 48)));
  EXPECT_NEAR(coarse.at(3, 0, 0), wide.at(96, 48, 48), 0.1 * std::abs(wide.at(96, 48, 48)));
  EXPECT_TRUE(same_bits(usual.slab(), solver->solve(atoms, radii, cube(9), pb({}))));
}

TEST_F(Pb, EachOptionIsVerified) {
  for (const Solvation& solvation : {Solvation{},
                                     {.solute_dielectric = 100},
                                     {.probe_radius = 0, .ion_radius = 0},
                                     {.probe_radius = 3, .smooth = false, .temperature = 350}}) {
    const Map map = solver->solve(atoms, radii, cube(5, 0.7), pb(solvation));
    const Verification outcome = solver->verify(atoms, radii, map, pb(solvation));
    EXPECT_TRUE(outcome.passed()) << pb(solvation).description();
    EXPECT_THAT(outcome.residual, testing::Optional(testing::Lt(3e-5)));
  }
}

TEST_F(Pb, VerifyingCatchesAChangedMap) {
  Map map = solver->solve(atoms, radii, cube(3), pb());
  map.values()[100] *= 1.001F;
  EXPECT_EQ(solver->verify(atoms, radii, map, pb()).points_wrong, 1);
}

TEST_F(Pb, VerifyingCatchesWrongKernelsSlowly) {
  const std::vector<std::array<std::string, 3>> faults{
      {"pb_newton.cl", "(down - up) / (2 * medium.beta)", "(down - up) / (2.01f * medium.beta)"},
      {"pb_newton.cl", "u[slot] = value;", "u[slot] = 0.99f * value;"},
      {"pb_surface.cl", "if (!is_free(", "if (true || !is_free("},
      {"pb_surface.cl", "- atom.w;", "- 0.9f * atom.w;"}};
  for (const auto& [file, right, wrong] : faults) {
    std::string text = embedded_sources().at(file);
    text.replace(text.find(right), right.size(), wrong);
    const TempFolder folder;
    folder.write(file, text);
    PbSolver faulty(default_device(), {.kernel_folder = folder.path()});
    EXPECT_FALSE(faulty.verify(atoms, radii, faulty.solve(atoms, radii, cube(3))).passed())
        << wrong;
  }
}

TEST_F(Pb, TheGpusKernelsAndFloat64AgreeSlowly) {
  const Map usual = solver->solve(atoms, radii, cube(9), pb({}));
  for (const SolverOptions& options :
       {SolverOptions{Kernel::tiled}, {.precision = Precision::float64}}) {
    if (options.precision == Precision::float64 && !default_device().has_float64) continue;
    PbSolver other(default_device(), options);
    const Map map = other.solve(atoms, radii, cube(9), pb({}));
    EXPECT_TRUE(other.verify(atoms, radii, map, pb({})).passed());
    EXPECT_NEAR(map.at(36, 18, 18), usual.at(36, 18, 18), 1e-3 * std::abs(usual.at(36, 18, 18)));
  }
}

TEST_F(Pb, RefusesWhatItCannotSolve) {
  EXPECT_THAT([&] { solver->solve(atoms, {}, cube(3)); },
              fails_with("needs atoms and their `radii`"));
  EXPECT_THAT([&] { solver->solve(atoms, std::vector(40, 0.0), cube(3)); },
              fails_with("all `radii` are 0"));
  EXPECT_THAT(
      [&] {
        solver->solve(atoms, radii, {{5000, 5000, 5000}, {1, 1, 1}});
      },
      fails_with("check `origin`"));
  EXPECT_THAT(
      [&] { PbSolver(default_device(), {.device_memory = 1 << 20}).solve(atoms, radii, cube(3)); },
      fails_with("use `spacing` 1"));
  EXPECT_THAT(
      [&] {
        solver->solve(Atoms{{{}, 0}, {{6, 0, 0}, 1e6}}, std::vector{1.0, 0.0}, cube(1, 1),
                      pb({.temperature = 100}, 1e-6));
      },
      fails_with("does not converge"));
  EXPECT_THAT([&] { verify(atoms, Map(cube(1)), pb()); }, fails_with("PbSolver"));
}

TEST(Radii, AreTheFramesOwnUnlessThoseArePlaceholders) {
  Frame frame{.atoms = Atoms(3), .elements = {8, 1, 0}, .radii = {1.6, 0.2, 0}};
  EXPECT_EQ(radii_of(frame), frame.radii);
  for (const auto& none : {std::vector<double>(), std::vector(3, 0.0), std::vector(3, 1.0)}) {
    frame.radii = none;
    EXPECT_THAT(radii_of(frame), testing::ElementsAre(1.52, 1.2, 0));
  }
  frame.elements = {0, 0, 16};
  EXPECT_THAT([&] { radii_of(frame); }, fails_with("coarse-grained"));
}

}  // namespace
}  // namespace cutcp::test
