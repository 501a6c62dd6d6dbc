// Holds values at points against the reference. docs/accuracy.md states the bound.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cutcp/points.hpp"
#include "model/tolerance.hpp"
#include "model/vec3.hpp"
#include "points/point_reference.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// Every point is checked up to this many terms: a few seconds of one core.
constexpr double full_check_terms = 4e8;
constexpr double least_sample = 100;

// A point drawn from each of some equal runs of them.
std::vector<std::size_t> sample_of(const PointTask& task, Coverage coverage) {
  const auto atoms = static_cast<double>(task.atoms.size());
  const double terms = task.settings.cell ? 10 * atoms + 10'000 : atoms + 10;
  const std::size_t points = task.points.size();
  std::size_t count = points;
  if (coverage != Coverage::all) {
    const double affordable = coverage == Coverage::sample ? 0 : full_check_terms / terms;
    count = std::min(points, static_cast<std::size_t>(std::max(affordable, least_sample)));
  }
  Random random(0);
  std::vector<std::size_t> sample(count);
  for (std::size_t n = 0; n < count; ++n) {
    const std::size_t first = n * points / count;
    sample[n] = first + random.bits() % ((n + 1) * points / count - first);
  }
  return sample;
}

struct Errors {
  double potential = 0;
  double field = 0;
};

// The bound at each point of one task.
class PointBound {
 public:
  PointBound(const PointTask& task, Precision precision) : task_(task), precision_(precision) {
    if (!task.settings.is_full_range()) return;
    const Charges charges = charges_of(task.atoms);
    std::vector<Vec3> images;
    const PointTargets targets = PointPlaces(task, charges, images).targets();
    const auto best = [&](Methods methods) {
      return point_splits(charges, targets, task.settings, precision, methods).front();
    };
    // Far from the atoms, such a sum is held to more than the bound, which would let anything pass.
    is_damped_ = task.settings.potential == Potential::screened && !task.settings.cell &&
                 !best(Methods::all).has_mesh() && targets.gap > 0;
    if (is_damped_) return;
    // Any other direct sum is held to the bound of the mesh that it replaces.
    const Split split = best(Methods::with_mesh);
    radius_ = split.is_mesh_alone ? 4 * task.settings.smear : split.radius;
  }

  Errors at(const Vec3& point, const ReferenceSum& sum) const {
    const bool single = precision_ == Precision::float32;
    const double tolerance = radius_ > 0 ? task_.settings.relative_tolerance() : 0;
    const double relative = (single ? 5e-6 : 1e-10) + tolerance / 10;
    const double position = single ? 2e-6 : 1e-9;  // in Å
    constexpr double underflow = 1e-25;
    const auto [first, second, third] = is_damped_ ? sum.damped_magnitudes : sum.magnitudes;
    const double near = radius_ > 0 ? tolerance * charge_near(point) / radius_ : 0;
    return {
        relative * first + position * second + near + underflow,
        relative * second + 2 * position * third + (near > 0 ? 5 * near / radius_ : 0) + underflow};
  }

 private:
  // The sum of |q| within two radii.
  double charge_near(const Vec3& point) const {
    std::optional<Periodicity> cell;
    if (task_.settings.cell) cell.emplace(*task_.settings.cell);
    const Periodicity::Window window =
        cell ? cell->window(grown({}, 2 * radius_)) : Periodicity::Window();
    double sum = 0;
    for (const Atom& atom : task_.atoms) {
      const auto add = [&](const Vec3& step) {
        sum += dot(step, step) < 4 * radius_ * radius_ ? std::abs(atom.charge) : 0;
      };
      const Vec3 step = difference(atom.position, point);
      cell ? cell->for_each_image(step, window, add) : add(step);
    }
    return sum / task_.settings.dielectric_constant();
  }

  const PointTask& task_;
  Precision precision_;
  bool is_damped_ = false;
  double radius_ = 0;  // of the split; 0 if the tolerance does not apply
};

}  // namespace

PointVerification verify_points(std::span<const Atom> atoms, std::span<const Vec3> points,
                                const PointValues& values, const Settings& settings,
                                const Groups& groups, Precision precision, Coverage coverage,
                                const Callbacks& callbacks) {
  const PointTask task{atoms, points, settings, groups};
  task.validate();
  if (values.potential.size() != points.size() || values.field.size() != points.size()) {
    throw InputError("the values are not those of the points that are being verified");
  }
  PointVerification outcome{.points = std::ssize(points)};
  const auto note = [&](std::size_t point, double share) {
    ++outcome.points_checked;
    if (share > 1) ++outcome.points_wrong;
    if (share <= outcome.worst_share_of_bound) return;
    outcome.worst_share_of_bound = share;
    outcome.worst_point = static_cast<std::int64_t>(point);
  };
  const auto is_finite = [&](std::size_t point) {
    return std::isfinite(values.potential[point] + length(values.field[point]));
  };
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (!is_finite(point)) note(point, std::numeric_limits<double>::infinity());
  }
  if (points.empty()) return outcome;

  const std::vector<std::size_t> sample = sample_of(task, coverage);
  const std::vector<ReferenceSum> sums = reference_sums(PartOfTask(task, sample).task(), callbacks);
  const PointBound point_bound(task, precision);
  std::vector<Errors> bounds(sample.size());
  parallel_for(std::ssize(sample),
               [&](std::size_t n) { bounds[n] = point_bound.at(points[sample[n]], sums[n]); });
  ErrorSquares potentials;
  ErrorSquares fields;
  for (std::size_t n = 0; n < sample.size(); ++n) {
    const std::size_t point = sample[n];
    const ReferenceSum& sum = sums[n];
    if (!is_finite(point)) continue;
    const auto [x, y, z] = values.field[point];
    const Errors error =
        sum.is_tie ? Errors{}
                   : Errors{std::abs(values.potential[point] - sum.potential),
                            length({x - sum.field[0], y - sum.field[1], z - sum.field[2]})};
    const Errors& bound = bounds[n];
    note(point, std::max(error.potential / bound.potential, error.field / bound.field));
    potentials.add({error.potential * error.potential, sum.potential * sum.potential, 1});
    fields.add({error.field * error.field, dot(sum.field, sum.field), 1});
  }
  outcome.potential_l2_error = potentials.relative_l2_error();
  outcome.field_l2_error = fields.relative_l2_error();
  outcome.meets_tolerance = potentials.meets_tolerance(task.settings, precision) &&
                            fields.meets_tolerance(task.settings, precision);
  return outcome;
}

}  // namespace cutcp
