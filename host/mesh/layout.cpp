#include "mesh/layout.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

constexpr int longest_period = 4096;

// Counts past the limit need only stay past it.
int whole(double count) {
  return static_cast<int>(std::clamp<double>(std::floor(count), -longest_period, longest_period));
}

MeshAxis along_edge(const Cell& cell, int edge, double spacing) {
  const int period = MeshAxis::whole_segments(whole(length(cell.edges[edge]) / spacing) + 1);
  MeshAxis axis{reciprocal_edges(cell)[edge], period, 0, period, period};
  for (double& x : axis.gradient) x *= period;
  return axis;
}

MeshAxis along_axis(const Split& split, const Lattice& lattice, int index) {
  MeshAxis axis;
  const double scale = axis.gradient[index] = 1 / split.mesh_spacing;
  axis.source_first = whole((split.charges.low[index] - lattice.origin[index]) * scale);
  const int source_end = whole((split.charges.high[index] - lattice.origin[index]) * scale) + 1;
  axis.source_intervals = source_end - axis.source_first;
  // The 1e-6 keeps rounding from carrying the last point into one more interval.
  axis.target_intervals = whole((lattice.counts[index] - 1) * lattice.spacing * scale + 1e-6) + 1;
  const int farthest =
      std::max(axis.target_intervals - axis.source_first, source_end) + spline_width - 2;
  axis.period = MeshAxis::whole_segments(2 * farthest);
  return axis;
}

}  // namespace

MeshLayout::MeshLayout(const Split& split, const Lattice& lattice, const Settings& settings)
    : periodic(settings.cell.has_value()) {
  for (int index = 0; index < 3; ++index) {
    axes[index] = settings.cell ? along_edge(*settings.cell, index, split.mesh_spacing)
                                : along_axis(split, lattice, index);
  }
}

bool MeshLayout::is_manageable() const {
  return std::ranges::all_of(axes,
                             [](const MeshAxis& axis) { return axis.period <= longest_period; });
}

MeshSizes MeshLayout::sizes(std::size_t atoms, Precision precision) const {
  const std::size_t real = value_size(precision);
  const auto bytes = [&](int a, int b, int c) { return real * a * b * c; };
  const auto& [x, y, z] = axes;
  // OpenCL has no empty buffers.
  atoms = std::max<std::size_t>(atoms, 1);
  MeshSizes sizes{
      .first_atom =
          sizeof(std::uint32_t) * (std::size_t{1} * x.source() / 8 * y.source() * z.source() + 1),
      .atoms = 4 * real * atoms,
      .weights = 4 * real * spline_width * atoms,
      .spectrum = 4 * bytes(x.waves(), y.waves(), z.waves()),
      .points = std::max(
          {bytes(x.source(), y.source(), z.source()), bytes(x.source(), y.period, z.period),
           bytes(x.period, y.period, z.target()), bytes(x.target(), y.target(), z.target())}),
      .waves =
          std::max({bytes(x.source(), y.source(), z.period), bytes(x.period, y.period, z.period),
                    bytes(x.period, y.target(), z.target())})};
  for (const MeshAxis& axis : axes)
    sizes.matrices += bytes(axis.period, axis.source() + axis.target(), 1);
  return sizes;
}

}  // namespace cutcp
