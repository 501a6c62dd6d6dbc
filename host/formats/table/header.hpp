// The lines above a table's first row: which columns hold x, y and z, and in what unit.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/table/words.hpp"

namespace cutcp::table {

struct Line {
  std::int64_t number = 0;
  std::string text;
};

/// What is wrong with a line. The reader makes it an InputError that names the file.
struct LineError {
  std::int64_t line;
  std::string cause;
};

using LineWarning = std::function<void(std::int64_t line, const std::string& text)>;

struct Columns {
  char separator = ' ';
  std::array<std::size_t, 3> of_axis{0, 1, 2};
  std::size_t count = 3;
};

struct Header {
  std::optional<Columns> columns;
  Length unit = length_of(LengthUnit::angstrom);
  bool unit_is_known = false;  ///< from the file or from the caller
};

/// Whether the line names the columns of x, y and z.
bool names_columns(std::string_view line);

/// Reads titles and comments, and warns of all in them that it does not honour. Throws LineError.
Header read_header(std::span<const Line> lines, const Line& first_row,
                   std::optional<LengthUnit> given_unit, const LineWarning& warn);

/// Warns if the text speaks of another unit than the one that the points are read in.
void check_unit_mentions(const Line& line, const Length& used, const LineWarning& warn);

}  // namespace cutcp::table
