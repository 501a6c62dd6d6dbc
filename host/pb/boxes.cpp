#include "pb/boxes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/charges.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

// In Å. A coarser box would not resolve the surface.
constexpr double widest_spacing = 1;
// In Å, from the atoms' spheres to the faces of the finest box. Here a coarser box is right to 1%.
constexpr double least_margin = 6;
constexpr int coarsening = 3;
// The most by which an outer box widens the margin.
constexpr int margin_in_spacings = 18;
constexpr int slots_per_group = 1024;

// The kernels count slots with 32 bits.
void require_countable(const Vec3& counts) {
  if ((counts[0] + 1) * (counts[1] + 1) * (counts[2] + 4) < 2e9) return;
  throw InputError(fmt::format(
      "a box around the atoms and the lattice would have {:.0f} × {:.0f} × {:.0f} nodes; look for "
      "stray atoms, check `origin` and `padding`, or use a `spacing` nearer to 1",
      counts[0], counts[1], counts[2]));
}

// The box that covers an extent, and has a node at `anchor`.
Lattice box_over(const Extent& extent, const Vec3& anchor, double spacing) {
  Lattice box{.spacing = spacing};
  Vec3 counts{};
  for (int axis = 0; axis < 3; ++axis) {
    const double first = std::floor((extent.low[axis] - anchor[axis]) / spacing + 1e-6);
    box.origin[axis] = anchor[axis] + first * spacing;
    counts[axis] = std::ceil((extent.high[axis] - box.origin[axis]) / spacing - 1e-6) + 1;
  }
  require_countable(counts);
  for (int axis = 0; axis < 3; ++axis) box.counts[axis] = static_cast<int>(counts[axis]);
  return box;
}

double margin_around(const Extent& inner, const Extent& outer) {
  return std::min(std::ranges::min(difference(inner.low, outer.low)),
                  std::ranges::min(difference(outer.high, inner.high)));
}

int whole_groups(int slots) {
  return (slots + slots_per_group - 1) / slots_per_group * slots_per_group;
}

}  // namespace

void PbTask::validate() const {
  settings.validate();
  if (settings.potential != Potential::poisson_boltzmann)
    throw InputError("this solver needs `potential` pb");
  charges_of(atoms);  // for its checks
  if (atoms.empty() || radii.size() != atoms.size()) {
    throw InputError(fmt::format("`potential` pb needs atoms and their `radii`, and has {} and {}",
                                 atoms.size(), radii.size()));
  }
  for (const double radius : radii) require_range("each of the `radii`", radius, 0, 100);
  if (std::ranges::max(radii) == 0) throw InputError("all `radii` are 0, which leaves no molecule");
}

Extent PbTask::extent() const {
  Bounds bounds;
  for (std::size_t n = 0; n < atoms.size(); ++n)
    bounds.add(Bounds{grown({atoms[n].position, atoms[n].position}, radii[n])});
  return bounds.box;
}

double PbTask::debye_length() const {
  return settings.debye_length * std::sqrt(settings.dielectric_constant() / water_dielectric);
}

Settings PbTask::far_settings() const {
  const bool has_salt = debye_length() < HUGE_VAL;
  return {.potential = has_salt ? Potential::screened : Potential::coulomb,
          .tolerance = 1e-3,
          .debye_length = std::clamp(debye_length(), 1.0, 1e4),
          .dielectric = settings.dielectric_constant()};
}

Medium PbTask::medium(double spacing) const {
  constexpr double kelvin_per_e2_per_angstrom = 2.307077552e-18 / 1.380649e-23;
  const Solvation& solvation = settings.solvation;
  const double solvent = settings.dielectric_constant();
  const double screening = solvent * std::pow(spacing / debye_length(), 2);
  return {.base = solvation.solute_dielectric,
          .slope = (solvent - solvation.solute_dielectric) / +WHOLE_SHARE,
          .screening = screening / +WHOLE_SHARE,
          .beta = solvation.linear || screening == 0
                      ? 0
                      : kelvin_per_e2_per_angstrom / solvation.temperature};
}

std::vector<Lattice> boxes_for(const PbTask& task, const Lattice& lattice) {
  const Extent molecule = task.extent();
  const Solvation& solvation = task.settings.solvation;
  const double margin =
      std::max({least_margin, 2 * solvation.probe_radius + 2, solvation.ion_radius + 2});
  Bounds finest{grown(molecule, margin)};
  finest.add(Bounds{lattice.extent()});
  const double stride = std::ceil(lattice.spacing / widest_spacing - 1e-6);
  std::vector boxes{box_over(finest.box, lattice.origin, lattice.spacing / stride)};

  // The screened sum lacks the solute, and the ions' crowding. Salt hides that from the molecule,
  // and so does distance, but only distance mends the lattice's outer points.
  const double size = length(difference(molecule.high, molecule.low));
  const bool crowds = task.medium(1).beta != 0;
  const double far = std::min(4 * task.debye_length(), crowds ? HUGE_VAL : 2 * size + 20);
  for (double reached = 0; reached < far;) {
    const Lattice& inner = boxes.back();
    const double spacing = coarsening * inner.spacing;
    reached = std::min(far, margin_around(molecule, inner.extent()) + margin_in_spacings * spacing);
    Bounds outer{grown(molecule, reached)};
    outer.add(Bounds{grown(inner.extent(), 3 * spacing)});
    boxes.push_back(box_over(outer.box, inner.origin, spacing));
  }
  // The screened sum is smooth on the faces, so every third node is enough for it.
  Lattice& outermost = boxes.back();
  Lattice summed{outermost.origin, {}, coarsening * outermost.spacing};
  for (int axis = 0; axis < 3; ++axis) {
    summed.counts[axis] = (outermost.counts[axis] + coarsening - 2) / coarsening + 1;
    outermost.counts[axis] = coarsening * (summed.counts[axis] - 1) + 1;
  }
  boxes.push_back(summed);
  std::ranges::reverse(boxes);
  return boxes;
}

std::array<int, 4> place_of(const Lattice& lattice, const Lattice& box) {
  const auto in_spacings = [&](double length) {
    return static_cast<int>(std::lround(length / box.spacing));
  };
  const Vec3 first = difference(lattice.origin, box.origin);
  return {in_spacings(first[0]), in_spacings(first[1]), in_spacings(first[2]),
          in_spacings(lattice.spacing)};
}

Nodes nodes_of(const std::array<int, 3>& counts) {
  const int row = counts[0] | 1;
  const int plane = row * (counts[1] | 1);
  const int margin = whole_groups(plane / 2 + 1);
  const int colour = whole_groups(plane * counts[2] / 2 + 1);
  return {{counts[0], counts[1], counts[2]},
          row,
          plane,
          {margin, 2 * margin + colour},
          3 * margin + 2 * colour};
}

int colour_slots(const Nodes& nodes) {
  return nodes.first[1] - 2 * nodes.first[0];
}

}  // namespace cutcp
