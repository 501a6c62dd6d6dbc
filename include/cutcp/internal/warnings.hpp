// Warnings that the program and the Python package give as the jobs do. Like all headers of this
// folder, it is not installed, and changes freely.
#pragma once

#include <string>
#include <vector>

#include "cutcp/map.hpp"

namespace cutcp {

/// The warning for atoms whose charges are all zero. Empty for others.
CUTCP_API std::string no_charge_warning(std::span<const Atom> atoms);

/// The warning for a map whose values are all zero, although the atoms have charges. Empty for
/// others.
CUTCP_API std::string zero_map_warning(const Values& values, std::span<const Atom> atoms);

/// The warning for a CSV table that is written under a map's extension. Empty for other names.
CUTCP_API std::string csv_name_warning(const std::string& path);

/// A message for each driver that failed when asked for its devices. The others work on.
CUTCP_API std::vector<std::string> broken_platforms();

/// A message for each driver that offers no device, which is usual where its hardware is absent.
CUTCP_API std::vector<std::string> empty_platforms();

}  // namespace cutcp
