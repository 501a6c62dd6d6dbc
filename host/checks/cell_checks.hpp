// Notices atoms and cells that do not go together, and that would give a wrong result in silence.
// Each function returns a warning, or nothing.
#pragma once

#include <string>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// Atoms that overlap the periodic images of others.
std::string find_overlap(std::span<const Atom> atoms, const Cell& cell);

/// A molecule that the cell's faces have cut in two.
std::string find_cut_molecule(std::span<const Atom> atoms, const Cell& cell);

/// A net charge, for which a periodic Coulomb sum has to add a uniform background.
std::string background_note(std::span<const Atom> atoms, const Settings& settings);

}  // namespace cutcp
