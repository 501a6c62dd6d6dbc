// Reading a list of points.
#pragma once

#include <filesystem>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Reads rows of x, y and z in Å, in the layouts that docs/points.md lists. "-" is standard input.
CUTCP_API std::vector<Vec3> read_points(const std::filesystem::path& path);

}  // namespace cutcp
