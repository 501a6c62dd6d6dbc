// How large a mesh's error and rounding's are, whatever the values that it adds up to.
#pragma once

#include <algorithm>
#include <cmath>

#include "cutcp/map.hpp"
#include "model/charges.hpp"
#include "model/split.hpp"

namespace cutcp {

/// In e/Å: the RMS error of the potential, for each unit of the grade's accuracy. The law is that
/// of molecules or ions that are neutral over a few Å, spread over this volume, but no denser than
/// a liquid. Its factor is above those measured on water, proteins and ionic crystals.
inline double mesh_error_scale(const Charges& charges, const Settings& settings,
                               double volume = 0) {
  constexpr double volume_per_atom = 10;
  const double factor = settings.smear > 0 ? 0.12 : 0.16;
  const double blur = std::max(settings.smear, 0.5);
  volume = std::max(volume, volume_per_atom * static_cast<double>(charges.count));
  return factor * std::sqrt(charges.squares / volume / blur) / settings.dielectric_constant();
}

/// In e/Å: the most RMS error to expect of rounding to float32, at points in this box. Each charge
/// seems a little larger or smaller at random. In a crystal, a mesh rounds whole planes of atoms
/// alike, which adds up with open boundaries.
inline double rounding_error(const Charges& charges, const Split& split, const Extent& targets,
                             const Settings& settings) {
  const Extent atoms = settings.cell ? settings.cell->extent() : charges.box_or(targets.low);
  const double distance = length(difference(atoms.high, atoms.low)) / 3 + 1 +
                          (settings.cell ? 0 : gap_between(atoms, targets));
  const double all_charge = std::sqrt(charges.squares * static_cast<double>(charges.count));
  const double alike = settings.cell || !split.has_mesh()
                           ? 0
                           : 3e-9 * all_charge * std::max(split.mesh_spacing / 2, 1.0);
  const double screening = settings.potential == Potential::screened
                               ? std::min(settings.debye_length / distance, 1.0)
                               : 1;
  return (3e-7 * std::sqrt(charges.squares * screening) + alike * screening * screening) /
         distance / settings.dielectric_constant();
}

}  // namespace cutcp
