#include "mesh/layout.hpp"

#include <cmath>
#include <functional>
#include <numbers>

#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

// Counts past the limit need only stay past it.
int whole(double count) {
  return static_cast<int>(std::clamp<double>(std::floor(count), -longest_period, longest_period));
}

int period_of_at_least(int points) {
  return MeshAxis::whole_blocks(points + 1) - 1;
}

MeshAxis along_edge(const Cell& cell, int edge, double spacing) {
  const int period = period_of_at_least(whole(length(cell.edges[edge]) / spacing) + 1);
  MeshAxis axis{reciprocal_edges(cell)[edge], period, 0, period, period};
  for (double& x : axis.gradient) x *= period;
  return axis;
}

// In mesh points. Beyond it, the smooth part is the far field's Gaussians and nothing else.
int far_field_start(const Split& split, const PotentialForm& form) {
  const double decay = gaussian_decay(split.grade);
  const double own = split.is_mesh_alone ? form.smear * std::sqrt(2 * decay) : split.radius;
  return whole(std::max(own / split.mesh_spacing, 2 * decay / std::numbers::pi)) + 1;
}

MeshAxis along_axis(int index, const Extent& sources, const Extent& targets, double spacing,
                    int far_field) {
  MeshAxis axis;
  const double scale = axis.gradient[index] = 1 / spacing;
  const double origin = targets.low[index];
  axis.source_first = whole((sources.low[index] - origin) * scale);
  const int source_end = whole((sources.high[index] - origin) * scale) + 1;
  axis.source_intervals = source_end - axis.source_first;
  // The 1e-6 keeps rounding from carrying the last point into one more interval.
  axis.target_intervals = whole((targets.high[index] - origin) * scale + 1e-6) + 1;
  const int farthest =
      std::max(axis.target_intervals - axis.source_first, source_end) + window_width - 2;
  axis.period = period_of_at_least(farthest + std::max(farthest + 1, far_field));
  return axis;
}

MeshPlacing placing_in(const MeshLayout& layout, bool in_source) {
  MeshPlacing mesh{};
  for (int index = 0; index < 3; ++index) {
    const MeshAxis& axis = layout.axes[index];
    mesh.origin[index] = layout.origin[index];
    std::ranges::copy(axis.gradient, mesh.gradients[index]);
    mesh.first[index] = in_source ? axis.source_first : 0;
    mesh.period[index] = layout.periodic ? axis.period : 0;
    mesh.inverse_period[index] = layout.periodic ? 1.0 / axis.period : 0;
    mesh.last_interval[index] = (in_source ? axis.source_intervals : axis.target_intervals) - 1;
    mesh.points[index] = in_source ? axis.source() : axis.target();
  }
  return mesh;
}

// There are MeshPlaces::most items.
template <class Item, class Position>
[[gnu::always_inline]] inline void find_all(const MeshPlacing& __restrict mesh,
                                            const Item* __restrict items, Position position,
                                            MeshPlaces& __restrict places) {
  std::array<std::array<double, MeshPlaces::most>, 3> offsets;
  for (std::size_t n = 0; n < MeshPlaces::most; ++n) {
    for (int axis = 0; axis < 3; ++axis)
      offsets[axis][n] = std::invoke(position, items[n])[axis] - mesh.origin[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    const auto [x, y, z] = mesh.gradients[axis];
    const int last = mesh.last_interval[axis];
    for (std::size_t n = 0; n < MeshPlaces::most; ++n) {
      double along = x * offsets[0][n] + y * offsets[1][n] + z * offsets[2][n] - mesh.first[axis];
      along -= mesh.period[axis] * nearest_whole(along * mesh.inverse_period[axis] - 0.5);
      // Rounding can put a position just outside.
      const int interval = std::max(std::min(static_cast<int>(along), last), 0);
      places.interval[axis][n] = interval;
      places.fraction[axis][n] = along - interval;
    }
  }
}

template <class Item, class Position>
[[gnu::always_inline]] inline void find_some(const MeshPlacing& mesh, std::span<const Item> items,
                                             Position position, MeshPlaces& places) {
  if (items.size() >= MeshPlaces::most) return find_all(mesh, items.data(), position, places);
  std::array<Item, MeshPlaces::most> padded;
  padded.fill(items.front());
  std::ranges::copy(items, padded.begin());
  find_all(mesh, padded.data(), position, places);
}

CUTCP_WIDE_LOOPS void find_atoms(const MeshPlacing& mesh, std::span<const Atom> atoms,
                                 MeshPlaces& places) {
  find_some(mesh, atoms, &Atom::position, places);
}

CUTCP_WIDE_LOOPS void find_points(const MeshPlacing& mesh, std::span<const Vec3> points,
                                  MeshPlaces& places) {
  find_some(mesh, points, std::identity(), places);
}

}  // namespace

MeshLayout::MeshLayout(const Split& split, const PotentialForm& form, const Charges& charges,
                       const Extent& targets, const std::optional<Cell>& cell)
    : origin(targets.low), periodic(cell.has_value()) {
  for (int index = 0; index < 3; ++index) {
    axes[index] = cell ? along_edge(*cell, index, split.mesh_spacing)
                       : along_axis(index, charges.box_or(origin), targets, split.mesh_spacing,
                                    far_field_start(split, form));
  }
}

std::size_t MeshLayout::source_blocks() const {
  return std::size_t{1} * axes[0].source() * axes[1].source() * axes[2].source() / 512;
}

MeshPlacing MeshLayout::source_placing() const {
  return placing_in(*this, true);
}

MeshPlacing MeshLayout::target_placing() const {
  return placing_in(*this, false);
}

void find_places(const MeshPlacing& mesh, std::span<const Atom> atoms, MeshPlaces& places) {
  find_atoms(mesh, atoms, places);
}

void find_places(const MeshPlacing& mesh, std::span<const Vec3> points, MeshPlaces& places) {
  find_points(mesh, points, places);
}

bool MeshLayout::is_slanted() const {
  const auto& [x, y, z] = axes;
  return dot(x.gradient, y.gradient) != 0 || dot(y.gradient, z.gradient) != 0 ||
         dot(z.gradient, x.gradient) != 0;
}

std::array<MeshTransform, 6> MeshLayout::transforms() const {
  std::array<MeshTransform, 6> all{};
  std::size_t values = std::size_t{1} * axes[0].source() * axes[1].source() * axes[2].source();
  for (int n = 0; n < 6; ++n) {
    const MeshAxis& axis = axes[2 - n % 3];
    const std::size_t from = n < 3 ? axis.source() : axis.waves();
    const std::size_t to = n < 3 ? axis.waves() : axis.target();
    all[n] = {values / from, from, to, n == 0 ? 0 : all[n - 1].end_value()};
    values = values / from * to;
  }
  return all;
}

MeshSizes MeshLayout::sizes(std::size_t atoms, Precision precision) const {
  const std::size_t real = value_size(precision);
  const std::array<MeshTransform, 6> steps = transforms();
  const std::size_t source = steps.front().lines * steps.front().from;
  const auto& [x, y, z] = axes;
  const std::size_t axis_rows = x.wave_pairs() + y.wave_pairs() + z.wave_pairs();
  MeshSizes sizes{
      .first_atom = sizeof(std::uint32_t) * (source_blocks() + 1),
      .atoms = 4 * real * atoms,
      .tables = real * (steps.back().end_value() + axis_rows * (periodic ? 1 : 300) + 8192),
      .spectrum = real * (is_slanted() ? 4 : 1) * x.wave_pairs() * y.wave_pairs() * z.wave_pairs(),
      .points = real * source};
  for (int n = 0; n < 6; ++n) {
    std::size_t& out = n % 2 == 0 ? sizes.waves : sizes.points;
    out = std::max(out, real * steps[n].lines * steps[n].to);
  }
  return sizes;
}

bool MeshLayout::is_manageable() const {
  return std::ranges::all_of(axes,
                             [](const MeshAxis& axis) { return axis.period <= longest_period; });
}

bool MeshLayout::fits(std::size_t atoms, Precision precision, MemoryLimits room) const {
  const MeshSizes need = sizes(atoms, precision);
  // Kernels index the source and the target with 32 bits.
  const std::array<MeshTransform, 6> steps = transforms();
  const std::size_t window =
      std::max(steps.front().lines * steps.front().from, steps.back().lines * steps.back().to);
  return is_manageable() && window <= UINT32_MAX && need.total() <= room.total &&
         std::max({need.atoms, need.spectrum, need.points, need.waves}) <= room.buffer;
}

}  // namespace cutcp
