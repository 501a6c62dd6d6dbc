// Whether a map's mesh fits a device, and what would make it fit.
#pragma once

#include "mesh/layout.hpp"

namespace cutcp {

/// Throws InputError, with a setting that would help, if the split's mesh does not fit the room.
void require_mesh_to_fit(const Split& split, const Charges& charges, const Lattice& lattice,
                         const Settings& settings, Precision precision, MemoryLimits room);

}  // namespace cutcp
