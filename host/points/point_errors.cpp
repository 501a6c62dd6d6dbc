#include "points/point_errors.hpp"

#include <algorithm>
#include <cmath>

#include "model/mesh_error.hpp"
#include "model/tolerance.hpp"
#include "points/own_groups.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// The potentials of an open sum, atom by atom in float64.
PointValues exact_potentials(const PointTask& task) {
  const PotentialForm form = form_of(task.settings);
  const std::size_t count = task.points.size();
  PointValues values{std::vector<double>(count), std::vector<Vec3>(count)};
  for (std::size_t point = 0; point < count; ++point) {
    struct Total {
      double value = 0;
      void add(const Total& more) { value += more.value; }
    };
    const std::int32_t group = task.has_groups() ? task.groups.of_points[point] : -1;
    const auto add_atom = [&](std::size_t n, Total& total) {
      if (group >= 0 && task.groups.of_atoms[n] == group) return;
      const auto& [position, charge] = task.atoms[n];
      total.value += charge * form.term(length(difference(task.points[point], position))).potential;
    };
    values.potential[point] =
        form.charge_scale * reduce_in_chunks<Total>(task.atoms.size(), 1 << 12, add_atom).value;
  }
  leave_out_others(task, values);
  return values;
}

}  // namespace

AllowedErrors allowed_errors(const PointValues& values, const Settings& settings,
                             Precision precision) {
  struct Squares {
    double potential = 0, field = 0;
    void add(const Squares& more) {
      potential += more.potential;
      field += more.field;
    }
  };
  const std::size_t count = values.potential.size();
  const auto squares = reduce_in_chunks<Squares>(count, 1 << 12, [&](std::size_t n, Squares& own) {
    own.add({values.potential[n] * values.potential[n], dot(values.field[n], values.field[n])});
  });
  const auto allowed = [&](double sum) {
    return allowed_rms_error(std::sqrt(sum / static_cast<double>(count)), settings, precision);
  };
  return {allowed(squares.potential), allowed(squares.field)};
}

double needed_accuracy(AllowedErrors allowed, const Charges& charges, const Split& split,
                       const Settings& settings) {
  // The errors are waves about two spacings long.
  const double slope = 3 / std::min(split.mesh_spacing, 2.0);
  return std::min(allowed.potential, allowed.field / slope) / mesh_error_scale(charges, settings);
}

bool rounds_little(const PointTask& task, const PointValues& values, AllowedErrors allowed) {
  constexpr std::size_t count = 16;
  if (task.settings.cell || task.points.size() < 64 * count) return false;
  Random random(0);
  std::vector<std::size_t> sample(count);
  for (std::size_t& point : sample) point = random.bits() % task.points.size();
  const PointValues exact = exact_potentials(PartOfTask(task, sample).task());
  double squares = 0;
  for (std::size_t n = 0; n < count; ++n)
    squares += std::pow(values.potential[sample[n]] - exact.potential[n], 2);
  return std::sqrt(squares / count) < allowed.potential / 2;
}

void require_tolerance(const PointTask& task, const PointValues& values) {
  const PointVerification sample = verify_points(task.atoms, task.points, values, task.settings,
                                                 task.groups, Precision::float32, Coverage::sample);
  if (!sample.meets_tolerance)
    throw needs_float64(std::max(sample.potential_l2_error, sample.field_l2_error));
}

}  // namespace cutcp
