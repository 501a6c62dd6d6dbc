// Whether a map's mesh fits a device, and what would make it fit.
#pragma once

#include "mesh/layout.hpp"

namespace cutcp {

/// The layout of the split's mesh. Throws InputError, with a setting that would help, if it does
/// not fit the room.
MeshLayout fitting_layout(const Split& split, const Charges& charges, const Lattice& lattice,
                          const Settings& settings, Precision precision, MemoryLimits room);

}  // namespace cutcp
