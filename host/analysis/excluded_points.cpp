#include "analysis/excluded_points.hpp"

#include <algorithm>

#include "model/periodicity.hpp"

namespace cutcp {

ExcludedPoints::ExcludedPoints(std::span<const Atom> atoms, const Lattice& lattice,
                               const Settings& settings)
    : lattice_(lattice) {
  // A kernel may decide either way this near to the radius. The map's value shows which it did.
  const double reach = settings.exclusion_radius() + 1e-4;
  radius_ = reach / lattice.spacing;
  if (settings.exclusion_radius() == 0) return;
  Atoms images;
  if (settings.cell) {
    images =
        periodic_images(atoms, *settings.cell, lattice, {.cutoff = std::clamp(reach, 1.0, 100.0)});
    atoms = images;
  }
  for (const auto& [position, charge] : atoms) {
    if (charge == 0) continue;
    Vec3& center = centers_.emplace_back(difference(position, lattice.origin));
    for (double& along : center) along /= lattice.spacing;
  }
}

std::vector<std::uint32_t> ExcludedPoints::counts(const Slab& slab) const {
  const std::int64_t nx = lattice_.counts[0];
  const std::int64_t ny = lattice_.counts[1];
  std::vector<std::uint32_t> counts(nx * ny * slab.planes.count, 1);
  // Calls visit(index, left) for the indices from `low` up to `end` whose squared distance from
  // `middle` is at most `room`, and is `left` less than that.
  const auto within = [](double middle, double room, std::int64_t low, std::int64_t end,
                         const auto& visit) {
    const double reach = std::sqrt(std::max(room, 0.0));
    end = std::min(end, floor_of(middle + reach) + 1);
    for (std::int64_t index = std::max(low, -floor_of(reach - middle)); index < end; ++index) {
      const double step = static_cast<double>(index) - middle;
      visit(index, room - step * step);
    }
  };
  const auto mark = [&](auto values) {
    for (const Vec3& center : centers_) {
      within(center[2], radius_ * radius_, slab.planes.first, slab.planes.end(),
             [&](std::int64_t k, double in_plane) {
               within(center[1], in_plane, 0, ny, [&](std::int64_t j, double in_row) {
                 const std::int64_t row = ((k - slab.planes.first) * ny + j) * nx;
                 within(center[0], in_row, 0, nx, [&](std::int64_t i, double) {
                   counts[row + i] = values[row + i] != 0 ? 1 : 0;
                 });
               });
             });
    }
  };
  std::visit(mark, slab.values);
  return counts;
}

}  // namespace cutcp
