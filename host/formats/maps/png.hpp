// The part of a lattice that a .png file shows.
#pragma once

#include <span>
#include <string>

#include "cutcp/map_file.hpp"

namespace cutcp {

/// The points that must be computed to write these files. If all are pictures, that is one plane,
/// and of a wide one only the points that are shown. Otherwise it is the whole lattice.
Lattice lattice_for_files(const Lattice& lattice, std::span<const std::string> paths,
                          const MapFileOptions& options);

}  // namespace cutcp
