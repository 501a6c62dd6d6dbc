// An atom's term depends only on the step from the atom to the point, in a periodic cell too. So
// one solve, for a unit charge at the origin and with all these steps as its points, gives them
// all.
#include "cutcp/contributions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/charges.hpp"
#include "points/point_task.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

constexpr std::size_t most_steps_in_a_solve = 1 << 20;

void validate(const Parts& parts, std::size_t atoms, std::size_t points) {
  const auto is_a_part = [&](std::int32_t part) { return part >= 0 && part < parts.count; };
  if (parts.count < 0 || parts.of_atoms.size() != atoms ||
      !std::ranges::all_of(parts.of_atoms, is_a_part)) {
    throw InputError(fmt::format("`parts` needs a number from 0 to {} for each of the {} atoms",
                                 std::int64_t{parts.count} - 1, atoms));
  }
  require_host_memory(4.0 * sizeof(double) * parts.count * static_cast<double>(points),
                      "the contributions");
}

}  // namespace

PointValues contributions(PointSolver& solver, std::span<const Atom> atoms, const Parts& parts,
                          std::span<const Vec3> points, const Settings& settings,
                          const Groups& groups, const Callbacks& callbacks) {
  const PointTask task{atoms, points, settings, groups};
  task.validate();
  charges_of(atoms);  // for its checks
  validate(parts, atoms.size(), points.size());
  PointValues values;
  values.potential.resize(points.size() * parts.count);
  values.field.resize(values.potential.size());

  constexpr std::array unit_charge{Atom{{}, 1}};
  constexpr std::array its_group{std::int32_t{0}};
  std::vector<Vec3> steps;
  std::vector<std::int32_t> groups_of_steps;
  const std::size_t batch = most_steps_in_a_solve / (atoms.size() + 1) + 1;
  for (std::size_t first = 0; first < points.size() && !atoms.empty(); first += batch) {
    const std::size_t end = std::min(first + batch, points.size());
    steps.clear();
    groups_of_steps.clear();
    for (std::size_t point = first; point < end; ++point) {
      const std::int32_t own = task.has_groups() ? groups.of_points[point] : -1;
      for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        steps.push_back(difference(points[point], atoms[atom].position));
        groups_of_steps.push_back(own >= 0 && groups.of_atoms[atom] == own ? its_group[0] : -1);
      }
      if (groups.others.empty()) continue;
      for (const std::int32_t other : groups.others[point])
        groups_of_steps[(point - first) * atoms.size() + other] = its_group[0];
    }
    const PointValues unit = solver.solve(unit_charge, steps, settings,
                                          task.has_groups() || !groups.others.empty()
                                              ? Groups{its_group, groups_of_steps, groups.as_given}
                                              : Groups{},
                                          callbacks);

    for (std::size_t point = first, step = 0; point < end; ++point) {
      for (std::size_t atom = 0; atom < atoms.size(); ++atom, ++step) {
        const std::size_t slot = point * parts.count + parts.of_atoms[atom];
        const double charge = atoms[atom].charge;
        values.potential[slot] += charge * unit.potential[step];
        for (int axis = 0; axis < 3; ++axis) {
          values.field[slot][axis] += charge * unit.field[step][axis];
        }
      }
    }
  }
  return values;
}

}  // namespace cutcp
