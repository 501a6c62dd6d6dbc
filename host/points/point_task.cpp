#include "points/point_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"

namespace cutcp {

void PointTask::validate() const {
  Settings without_exclusion = settings;
  without_exclusion.exclusion = 0;
  without_exclusion.validate();
  if (settings.cell) {
    for (const Vec3& normal : reciprocal_edges(*settings.cell)) {
      require_range("each width of the periodic `cell`", 1 / length(normal), 0.5, max_coordinate);
    }
  }
  for (std::size_t n = 0; n < atoms.size(); ++n) require_valid(atoms[n], n);
  for (std::size_t n = 0; n < points.size(); ++n) {
    if (std::ranges::all_of(points[n], [](double x) { return std::abs(x) <= max_coordinate; })) {
      continue;
    }
    throw InputError(fmt::format("point {} is at ({}, {}, {}); the limit is ±{} Å", n + 1,
                                 points[n][0], points[n][1], points[n][2], max_coordinate));
  }
  if (groups.of_atoms.empty() && groups.of_points.empty()) return;
  if (groups.of_atoms.size() != atoms.size() || groups.of_points.size() != points.size()) {
    throw InputError(
        fmt::format("there are groups for {} atoms and {} points, but {} atoms and {} points",
                    groups.of_atoms.size(), groups.of_points.size(), atoms.size(), points.size()));
  }
}

}  // namespace cutcp
