#include "pb/device_surface.hpp"

#include <bit>
#include <numbers>

#include "cutcp/error.hpp"
#include "model/vec3.hpp"

namespace cutcp {

void DeviceSurface::set_atoms(const PbTask& task) {
  largest_radius_ = std::ranges::max(task.radii);
  cell_edge_ = std::max(largest_radius_ + task.settings.solvation.probe_radius, 3.0);
  const Extent box = grown(task.extent(), 2.1 * cell_edge_);
  corner_ = box.low;
  const auto cell_along = [&](const Vec3& position, int axis) {
    return static_cast<int>((position[axis] - corner_[axis]) / cell_edge_);
  };
  for (int axis = 0; axis < 3; ++axis) cells_[axis] = cell_along(box.high, axis) + 1;
  sort_.collect(task.atoms.size(), std::size_t{1} * cells_[0] * cells_[1] * cells_[2],
                [&](std::size_t first, std::size_t end, auto add) {
                  for (std::size_t n = first; n < end; ++n) {
                    if (task.radii[n] == 0) continue;
                    const Vec3& place = task.atoms[n].position;
                    const auto [x, y, z] = difference(place, corner_);
                    add((cell_along(place, 2) * cells_[1] + cell_along(place, 1)) * cells_[0] +
                            cell_along(place, 0),
                        {x, y, z, task.radii[n]});
                  }
                });
  count_ = sort_.count();
  std::vector<double> values(4 * count_);
  sort_.place(
      [&](std::size_t slot, const auto& atom) { std::ranges::copy(atom, &values[4 * slot]); });

  const RealTable atoms = make_table(values, kernels_.device().precision());
  const auto first_atom = std::as_bytes(sort_.first_row());
  CommandQueue& queue = kernels_.queue();
  DeviceArray::reserve({{first_atom_, first_atom.size()}, {atoms_, atoms->size()}},
                       kernels_.device().room(), queue);
  queue.upload(first_atom_.buffer(), first_atom);
  queue.upload(atoms_.buffer(), *atoms);
  kernels_.finish();
}

// Each dot is a golden angle from the one before.
void DeviceSurface::hold_turns(std::size_t dots) {
  const Precision precision = kernels_.device().precision();
  if (!turn_table_ || turn_table_->size() < 2 * dots * value_size(precision)) {
    std::vector<double> values;
    for (std::size_t n = 0; n < dots; ++n) {
      const double angle = 2 * std::numbers::pi * std::numbers::phi * static_cast<double>(n);
      values.insert(values.end(), {std::cos(angle), std::sin(angle)});
    }
    kernels_.queue().wait_for_uploads();
    turn_table_ = make_table(values, precision);
  }
  kernels_.reserve(turns_, turn_table_->size());
  turns_.hold(turn_table_, kernels_.queue());
}

void DeviceSurface::draw(const PbTask& task, const Lattice& box, Level& level, DeviceArray& gaps,
                         DeviceArray& probes) {
  const Solvation& solvation = task.settings.solvation;
  const double probe = solvation.probe_radius;
  const double spacing = box.spacing;
  const Vec3 origin = difference(box.origin, corner_);
  const Surface surface{
      .origin = {origin[0], origin[1], origin[2]},
      .spacing = spacing,
      .cell_edge = cell_edge_,
      .probe = probe,
      .ion = solvation.ion_radius,
      .far = std::max(probe + spacing, solvation.ion_radius + spacing / 2) + spacing / 50,
      .dots_per_area = std::pow(dot_spacing(box), -2),
      .solute = solvation.solute_dielectric,
      .solvent = task.settings.dielectric_constant(),
      .smooth = solvation.smooth ? 1.0 : 0.0};
  const Reals constants{reals_of(surface)};
  const Nodes& nodes = level.nodes;
  const auto fill = [&](DeviceArray& array, double value) {
    kernels_.fill(array, nodes.size * sizeof(float),
                  std::bit_cast<cl_uint>(static_cast<float>(value)));
  };
  const double probe_reach = probe / spacing + 1;
  fill(gaps, surface.far + spacing);
  fill(probes, probe_reach * probe_reach);

  const auto atoms = static_cast<double>(count_);
  const auto planes = static_cast<cl_int>(2 * (largest_radius_ + surface.far) / spacing + 2);
  kernels_.in_parts("mark_atoms", count_ * planes, 50 * atoms * std::pow(planes, 3), nodes,
                    constants, planes, atoms_.buffer(), gaps.buffer());
  const double area = 4 * std::numbers::pi * std::pow(largest_radius_ + probe, 2);
  const auto dots = static_cast<cl_uint>(area * surface.dots_per_area + 16);
  if (atoms * dots > UINT32_MAX)
    throw InputError("the atoms are too many for their radii and this `spacing`");
  if (probe > 0) {
    hold_turns(dots);
    kernels_.in_parts("mark_probes", count_ * dots,
                      atoms * dots * (1000 + 10 * std::pow(probe_reach, 3)), nodes, constants, dots,
                      turns_.buffer(), cells_, first_atom_.buffer(), atoms_.buffer(), gaps.buffer(),
                      probes.buffer());
  }
  kernels_.on_rows("set_shares", nodes.count, nodes, constants, gaps.buffer(), probes.buffer(),
                   level.shares.buffer(), level.inverse.buffer());
}

}  // namespace cutcp
