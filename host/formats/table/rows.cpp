#include "formats/table/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/table/cells.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp::table {
namespace {

bool has_point(const Cells& cells, const Columns& columns) {
  return cells.size() == columns.count &&
         std::ranges::all_of(columns.of_axis,
                             [&](std::size_t column) { return is_number(cells[column]); });
}

// The cells of a row, by the first separator that gives a point in these columns.
std::optional<Cells> cells_with_point(std::string_view line, const Columns& columns) {
  for (const char separator : separators) {
    if (Cells cells = split(line, separator); has_point(cells, columns)) return cells;
  }
  if (Cells cells = split_touching(line); has_point(cells, columns)) return cells;
  return std::nullopt;
}

// A header may have been typed above rows that have another separator. But "site 7, 1, 2" lacks a
// cell, and must not be split at its blanks.
bool may_have_other_separator(std::string_view row, char of_header) {
  return of_header == ' ' || !contains(row, of_header) ||
         (of_header == ',' && row.find_first_of(";\t") != std::string_view::npos);
}

Cells table_cells(const Line& row, const std::optional<Columns>& columns) {
  if (columns) {
    Cells cells = split(row.text, columns->separator);
    if (has_point(cells, *columns)) return cells;
    if (may_have_other_separator(row.text, columns->separator)) {
      if (std::optional<Cells> others = cells_with_point(row.text, *columns)) return *others;
    }
    if (cells.size() <= std::ranges::max(columns->of_axis) && has_open_quote(row.text))
      throw LineError{row.number, "a quote is not closed; a cell cannot have a line break"};
    // A missing cell between blanks, like an extra one anywhere, would shift the others.
    const bool lacks_last =
        columns->separator != ' ' && cells.size() > 1 && cells.size() < columns->count;
    if (cells.size() == columns->count || lacks_last) return cells;
    if (columns->of_axis != Columns{}.of_axis || cells.size() > columns->count) {
      throw LineError{row.number, fmt::format("the row has {} cells, and the header {}",
                                              cells.size(), columns->count)};
    }
  }
  if (std::optional<Cells> cells = cells_with_point(row.text, {})) return *cells;
  // With three cells, the message can name the one that is wrong.
  for (const char separator : separators) {
    if (Cells cells = split(row.text, separator); cells.size() == 3) return cells;
  }
  throw LineError{
      row.number,
      "a row must be x, y and z; for more columns, add a header that names these three"};
}

}  // namespace

std::optional<double> count_in(std::string_view line) {
  const Cells cells = split(line.substr(0, line.find_last_not_of(",; \t\r") + 1), ' ');
  if (cells.size() != 1 || !is_digit(cells[0][0]) || !is_whole_number(cells[0]))
    return std::nullopt;
  return number_in(cells[0]);
}

bool is_xyz_row(std::string_view line, bool named_xyz) {
  const Cells cells = split_touching(line);
  return cells.size() >= 4 &&
         (is_letter(cells[0][0]) || (named_xyz && is_whole_number(cells[0]))) &&
         std::all_of(cells.begin() + 1, cells.begin() + 4, is_number);
}

bool is_msms_row(std::string_view line) {
  const Cells cells = split_touching(line);
  if (cells.size() != 9 && cells.size() != 10) return false;
  for (std::size_t i = 0; i < 6; ++i) {
    const std::optional<double> value = number_in(cells[i]);
    if (!value || !contains(cells[i], '.') || (i >= 3 && std::abs(*value) > 1.1)) return false;
  }
  return std::all_of(cells.begin() + 6, cells.begin() + 9, is_whole_number);
}

std::optional<double> msms_count_in(std::string_view line) {
  const Cells cells = split(line, ' ');
  if (cells.size() != 4 || !is_whole_number(cells[1])) return std::nullopt;
  return count_in(cells[0]);
}

Vec3 point_in(const Line& row, Layout layout, const Header& header) {
  const bool is_table = layout == Layout::table;
  Cells cells = is_table ? table_cells(row, header.columns) : split_touching(row.text);
  if (layout == Layout::msms && cells.size() < 9)
    throw LineError{row.number, "a row of an MSMS file must have nine numbers"};
  if (layout == Layout::xyz) {
    if (cells.size() < 4)
      throw LineError{row.number, "a row of an XYZ file must be a symbol, x, y and z"};
    cells.erase(cells.begin());
  }
  const Columns columns = is_table ? header.columns.value_or(Columns{}) : Columns{};
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t column = columns.of_axis[axis];
    const std::string cell = column < cells.size() ? cells[column] : "";
    const std::optional<double> value = number_in(cell);
    point[axis] = value.value_or(0) * header.unit.angstroms;
    if (value && std::abs(point[axis]) <= max_coordinate) continue;
    throw LineError{row.number, fmt::format("{} is '{}', and must be a number within ±{} Å",
                                            "xyz"[axis], safe_ascii(cell, 40), max_coordinate)};
  }
  return point;
}

}  // namespace cutcp::table
