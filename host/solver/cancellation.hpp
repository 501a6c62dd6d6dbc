// A mesh's error follows the charges, and not the potential that they make. Where that potential
// all but cancels, as beside a crystal, the usual mesh would miss the tolerance. A few planes of
// the map show this, and the map is then summed again on a finer mesh.
//
// The planes follow from the lattice alone, so slabs, devices and ranks all decide alike.
#pragma once

#include <functional>
#include <optional>

#include "cutcp/map.hpp"
#include "model/charges.hpp"

namespace cutcp {

/// Returns a z-plane of the map, as the usual mesh sums it.
using PlaneSource = std::function<Slab(int plane)>;

/// The tolerance to choose the mesh by, if the settings' own is too loose for this map. Most maps
/// are cleared by their first plane.
std::optional<double> tighter_tolerance(const Charges& charges, const Lattice& lattice,
                                        const Settings& settings, Precision precision,
                                        const PlaneSource& plane_of);

}  // namespace cutcp
