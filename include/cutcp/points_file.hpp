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
  /// The unit of the file's numbers. If absent, it is the unit that the file states, or else Å.
  std::optional<LengthUnit> at_units;
  /// Gets the lines that are passed over, and doubts about units and columns.
  WarningHandler warn;
};

/// Returns the points in Å. "-" is standard input.
CUTCP_API std::vector<Vec3> read_points_file(const std::filesystem::path& path,
                                             const PointsFileOptions& options = {});

/// As read_points_file with no options, so its warnings are lost.
CUTCP_API std::vector<Vec3> read_points(const std::filesystem::path& path);

}  // namespace cutcp
