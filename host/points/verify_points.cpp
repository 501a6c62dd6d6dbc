// Holds values at points against the reference. docs/points.md states the bound.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cutcp/points.hpp"
#include "model/tolerance.hpp"
#include "model/vec3.hpp"
#include "points/point_reference.hpp"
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

std::vector<ReferenceSum> sums_for(const std::vector<std::size_t>& sample, PointTask task,
                                   const Callbacks& callbacks) {
  std::vector<Vec3> points;
  std::vector<std::int32_t> groups;
  for (const std::size_t index : sample) {
    points.push_back(task.points[index]);
    if (task.has_groups()) groups.push_back(task.groups.of_points[index]);
  }
  task.points = points;
  task.groups.of_points = groups;
  return reference_sums(task, callbacks);
}

struct Errors {
  double potential = 0;
  double field = 0;
};

// Far from the atoms, such a sum is held to more than the bound, which would let anything pass.
bool is_screened_direct_sum(const PointTask& task, Precision precision) {
  if (task.settings.potential != Potential::screened || task.settings.cell) return false;
  const Charges charges = charges_of(task.atoms);
  const PointTargets targets = PointPlaces(task, charges).targets();
  return !point_splits(charges, targets, task.settings, precision).front().has_mesh();
}

Errors bound_at(const Vec3& magnitudes, const PointTask& task, Precision precision) {
  const bool single = precision == Precision::float32;
  const double relative =
      (single ? 5e-6 : 1e-10) + (task.is_ewald() ? task.settings.tolerance / 50 : 0);
  const double position = single ? 2e-6 : 1e-9;  // in Å
  constexpr double underflow = 1e-25;
  const auto [first, second, third] = magnitudes;
  return {relative * first + position * second + underflow,
          relative * second + 2 * position * third + underflow};
}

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
  const std::vector<ReferenceSum> sums = sums_for(sample, task, callbacks);
  const bool is_damped = is_screened_direct_sum(task, precision);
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
    const Errors bound =
        bound_at(is_damped ? sum.damped_magnitudes : sum.magnitudes, task, precision);
    note(point, std::max(error.potential / bound.potential, error.field / bound.field));
    potentials.add({error.potential * error.potential, sum.potential * sum.potential, 1});
    fields.add({error.field * error.field, dot(sum.field, sum.field), 1});
  }
  outcome.potential_l2_error = potentials.relative_l2_error();
  outcome.field_l2_error = fields.relative_l2_error();
  outcome.meets_tolerance = potentials.meets_tolerance(settings, precision) &&
                            fields.meets_tolerance(settings, precision);
  return outcome;
}

}  // namespace cutcp
