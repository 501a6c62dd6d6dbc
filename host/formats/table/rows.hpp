// The rows of each layout of a points file: how they are known, and the point that they hold.
#pragma once

#include <optional>
#include <string_view>

#include "cutcp/atoms.hpp"
#include "formats/table/header.hpp"

namespace cutcp::table {

enum class Layout { table, xyz, msms };

/// The number of points, alone on its line.
std::optional<double> count_in(std::string_view line);

/// A symbol, x, y and z, and perhaps more. An atomic number in front could as well be x, so it is
/// taken only in a file that is named .xyz.
bool is_xyz_row(std::string_view line, bool named_xyz);

/// x, y and z, a normal, three integers, and perhaps an atom's name.
bool is_msms_row(std::string_view line);

/// The number of vertices, from a line that goes on with spheres, density and the probe's radius.
std::optional<double> msms_count_in(std::string_view line);

/// In Å. Throws LineError.
Vec3 point_in(const Line& row, Layout layout, const Header& header);

}  // namespace cutcp::table
