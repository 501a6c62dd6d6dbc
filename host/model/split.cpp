#include "model/split.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "model/cell.hpp"
#include "model/charges.hpp"
#include "model/vec3.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

struct Grade {
  double tolerance;
  double spacings;  // of the mesh, in the radius
  int degree;
};

// Each is at least three times as accurate as it must be on water, the hardest of the usual inputs.
constexpr auto grades = std::to_array<Grade>({{1e-2, 3.0, 3},
                                              {1e-3, 4.3, 4},
                                              {1e-4, 5.6, 5},
                                              {1e-5, 8.0, 7},
                                              {1e-6, 9.6, 8},
                                              {1e-7, 12.8, 9},
                                              {1e-8, 17.5, 10}});

Grade grade_of(const Settings& settings) {
  return *std::ranges::find_if(
      grades, [&](const Grade& candidate) { return candidate.tolerance <= settings.tolerance; });
}

// In Å. A finer mesh would outgrow the map, and gain little.
constexpr double finest_mesh = 1.25;
// Radii come in steps, so that a trajectory's frames mostly share one.
constexpr double radius_step = 1.08;

// Estimates the time of both parts, in pairs of the near part.
class Work {
 public:
  Work(const Extent& charges, double atoms, const Lattice& lattice, const Settings& settings)
      : charges_(charges), atoms_(atoms), lattice_(lattice), cell_(settings.cell) {}

  double near(double radius) const {
    // Atoms are culled for small tiles of points, not for single ones.
    const double sphere = 4 * std::numbers::pi / 3 * std::pow(radius + 2 * lattice_.spacing, 3);
    const auto points = static_cast<double>(lattice_.points());
    if (cell_) return points * sphere * atoms_ / volume_of(*cell_);
    double volume = 1;
    for (int axis = 0; axis < 3; ++axis) volume *= charges_.high[axis] - charges_.low[axis] + 1;
    return std::min(points * atoms_ * std::min(sphere / volume, 1.0),
                    atoms_ * sphere / std::pow(lattice_.spacing, 3));
  }

  double mesh(double spacing) const {
    constexpr double pairs_per_multiply_add = 0.25;
    const Extent points = lattice_.extent();
    Vec3 period{};
    for (int axis = 0; axis < 3; ++axis) {
      const double farthest =
          std::max(charges_.high[axis] - points.low[axis], points.high[axis] - charges_.low[axis]);
      period[axis] =
          cell_ ? length(cell_->edges[axis]) / spacing : 2 * (farthest / spacing + spline_width);
    }
    // With open boundaries, most of the period is padding that the transforms pass over.
    const double passes = cell_ ? 2 : 0.6;
    return pairs_per_multiply_add * passes * period[0] * period[1] * period[2] *
           (period[0] + period[1] + period[2]);
  }

 private:
  Extent charges_;
  double atoms_;
  Lattice lattice_;
  std::optional<Cell> cell_;
};

}  // namespace

NearDegrees near_degrees(const Settings& settings) {
  settings.validate();
  const int offset = grade_of(settings).degree;
  if (settings.potential != Potential::screened) return {0, offset};
  return {offset >= 5 ? 2 : 1, offset};
}

// The screened near part is a difference of terms that grow as exp(r / λ).
double longest_split(const Settings& settings) {
  return settings.potential == Potential::screened ? std::min(2 * settings.debye_length, 100.0)
                                                   : 100;
}

Split choose_split(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings) {
  lattice.validate();
  settings.validate();
  const Charges found = charges_of(atoms);
  const Extent charges =
      found.count > 0 ? found.bounds.box : Extent{lattice.origin, lattice.origin};
  const auto count = static_cast<double>(found.count);
  const Grade grade = grade_of(settings);
  const Work work(charges, count, lattice, settings);
  const double longest = longest_split(settings);
  const double shortest = std::max(settings.exclusion, finest_mesh * grade.spacings);
  Split best{.charges = charges};
  double least = std::numeric_limits<double>::infinity();
  for (double wanted = shortest, radius = 0; radius < longest; wanted *= radius_step) {
    radius = std::min(wanted, longest);
    const double total = work.near(radius) + work.mesh(radius / grade.spacings);
    if (total < least) {
      least = total;
      best.radius = radius;
    }
  }
  best.mesh_spacing = best.radius / grade.spacings;
  return best;
}

}  // namespace cutcp
