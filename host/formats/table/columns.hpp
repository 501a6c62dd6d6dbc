// What a table's words say of its columns and their unit.
#pragma once

#include <array>

#include "formats/table/cells.hpp"

namespace cutcp {

struct NamedUnit {
  std::string_view name;
  double angstroms;

  bool operator==(const NamedUnit&) const = default;
};

/// The unit of length that is all of a cell, such as "nm" or "[Å]".
std::optional<NamedUnit> unit_in(std::string_view cell);
/// Those that a line of prose speaks of.
std::vector<NamedUnit> units_mentioned(std::string_view text);

struct Columns {
  std::size_t count = 3;
  std::array<std::size_t, 3> of_axis{0, 1, 2};
  std::optional<NamedUnit> unit;
};

/// Nothing unless the names have x, y and z. Throws InputError if they have one of those twice, or
/// with different units.
std::optional<Columns> columns_named(const Cells& names);

/// Whether a line that is no header might still say that the columns are other than x, y and z.
bool hints_at_other_columns(std::string_view line);

}  // namespace cutcp
