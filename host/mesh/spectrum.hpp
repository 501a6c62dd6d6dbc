// What each wave of the mesh is multiplied by: the transform of the smooth part, less the blur of
// the splines.
#pragma once

#include "mesh/layout.hpp"
#include "mesh/near_part.hpp"
#include "mesh/reals.hpp"

namespace cutcp {

/// Four values for each (x, y, z) up to half the period, with x fastest: those of the waves
/// (x, y, z), (-x, y, z), (x, -y, z) and (-x, -y, z). They differ only in a skewed cell. In a cell
/// the wave 0 is left out, since rounding would show in it.
Reals make_spectrum(const MeshLayout& layout, const NearPart& near, double radius,
                    const Settings& settings, Precision precision);

}  // namespace cutcp
