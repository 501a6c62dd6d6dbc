// The atoms of a topology that are summed: not those of `skip_residues`, nor later locations.
#pragma once

#include "cutcp/pqr.hpp"

namespace cutcp {

/// Throws InputError if none is left. `warn` hears of each word that names no atom.
std::vector<AtomPlace> kept_atoms(const Topology& topology,
                                  const std::vector<std::string>& skip_residues,
                                  const std::string& file, const WarningHandler& warn);

/// Drops the others from a frame that has all positions, and gives the rest their charges,
/// elements and radii.
void keep_only(std::span<const AtomPlace> kept, const Topology& topology, Frame& frame);

}  // namespace cutcp
