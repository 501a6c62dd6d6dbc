// Whether positions belong to a topology, as its bonds show. Virtual sites, Drude particles and
// beads have no element, and bonds of any usual length.
#pragma once

#include "cutcp/topology.hpp"

namespace cutcp {

using Bonds = std::vector<std::array<std::int32_t, 2>>;

/// For a file that lists none.
Bonds bonds_by_distance(std::span<const std::uint8_t> elements, std::span<const Atom> atoms,
                        const std::optional<Cell>& cell);
/// Only those of hydrogens within their residues, which takes far less time. From here on, the
/// atoms are all those of the topology.
Bonds hydrogens_bonds(const Topology& topology, std::span<const Atom> atoms);

/// Throws InputError if bonds are torn, as when the atoms are in another order, or if the positions
/// seem to be in nm.
void check_bonds(const Topology& topology, const Bonds& bonds, std::span<const Atom> atoms,
                 const std::optional<Cell>& cell);
/// For a file with its own positions and no bonds. Throws InputError if they seem to be in nm, or
/// if an atom is there twice.
void check_own_positions(const Topology& topology, std::span<const Atom> atoms);

}  // namespace cutcp
