// Notices atoms and cells that do not go together, and that would give a wrong map in silence.
#pragma once

#include <string>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// A warning, or nothing. If the cell is used, it looks for atoms that overlap the images of
/// others. If it is not, it looks for molecules that its faces have cut in two.
std::string cell_warning(const Frame& frame, bool periodic);

/// A note if Ewald's sum has to add a background charge, or nothing.
std::string background_note(std::span<const Atom> atoms, Potential potential, bool periodic);

}  // namespace cutcp
