// Reading a list of points. docs/formats.md lists the layouts that are understood.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"

namespace cutcp {

enum class LengthUnit { angstrom, bohr, nanometer };

struct PointsFileOptions {
  /// The unit of the file's numbers. If absent, it is the unit of the file's columns, or else Å.
  std::optional<LengthUnit> at_units;
};

/// Returns the points in Å. "-" is standard input. Throws InputError for a line that might be
/// either a point or something else, and for a unit that is in doubt.
CUTCP_API std::vector<Vec3> read_points_file(const std::filesystem::path& path,
                                             const PointsFileOptions& options = {});

}  // namespace cutcp
