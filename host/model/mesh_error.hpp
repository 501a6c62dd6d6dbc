// How large a mesh's error is, whatever the values that it adds up to.
#pragma once

#include <algorithm>
#include <cmath>

#include "cutcp/map.hpp"
#include "model/charges.hpp"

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

}  // namespace cutcp
