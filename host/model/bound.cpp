#include "model/bound.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/split.hpp"
#include "model/vec3.hpp"

namespace cutcp {

namespace {

// A direct sum is held to the bound of the mesh that it replaces.
double radius_of(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings) {
  const Split split = map_split(charges_of(atoms), lattice, settings, Methods::with_mesh);
  return split.is_mesh_alone ? 4 * settings.smear : split.radius;
}

}  // namespace

Bound::Bound(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings)
    : tolerance_(form_of(settings).tolerance),
      radius_(radius_of(atoms, lattice, settings)),
      dielectric_(settings.dielectric_constant()) {
  // float32 may move an atom by its rounding across a region of 8 points and a bin. A bin's least
  // length, 4 Å, is the stricter choice.
  if (settings.exclusion_radius() < 0.5 || lattice.spacing > 2 || radius_ > 40) {
    position_error_ = 0x1p-22 * (8 * lattice.spacing + 4);
  }
  if (tolerance_ > 0 && settings.cell) {
    const auto& [a, b, c] = settings.cell->edges;
    for (const Atom& atom : atoms) cell_magnitude_ += std::abs(atom.charge) / dielectric_;
    cell_magnitude_ *=
        std::pow(std::max({length(a), length(b), length(c)}), 2) / volume_of(*settings.cell);
  }
}

double Bound::at(const PointSum& sum, Precision precision) const {
  const bool single = precision == Precision::float32;
  const double magnitude = sum.magnitude + cell_magnitude_;
  // In a charged cell with little salt, the value dwarfs the terms of Ewald's sum.
  const double size = std::max(magnitude, std::abs(sum.value));
  const double rounding = single
                              ? 5e-6 * size + 1e-6 / dielectric_ + position_error_ * sum.steepness
                              : 1e-10 * size + 1e-12 / dielectric_;
  if (tolerance_ > 0) return rounding + tolerance_ * (2 * sum.charge / radius_ + magnitude / 10);
  // Near the cutoff a term is tiny, but its rounding is not tiny beside it. Only huge charges show
  // it.
  return std::max(rounding, (single ? 2e-7 : 0) * sum.charge / radius_);
}

}  // namespace cutcp
