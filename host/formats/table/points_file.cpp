// A table of points as people save it. Lines above the first row of numbers are titles, and one of
// them may name the columns.
#include "cutcp/points_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "cutcp/error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/line_reader.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

using Cells = std::vector<std::string>;

// In the order in which they are tried. A space stands for any run of blanks.
constexpr std::string_view separators = ";,\t ";

// Without quotes, the blanks around each cell, and empty cells at the end.
Cells split(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted || (separator == ' ' ? !is_blank(c) : c != separator)) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// A comma that is left in a cell is a decimal point.
std::optional<double> number_in(std::string cell) {
  if (constexpr std::string_view minus = "−"; cell.starts_with(minus))
    cell.replace(0, minus.size(), "-");
  std::ranges::replace(cell, ',', '.');
  return parse_number(cell);
}

struct Columns {
  char separator;
  std::array<std::size_t, 3> of_axis;
  std::size_t count;
};

// What follows the axis in a title such as "X (nm)" or "x_angstrom"; absent for another title.
std::optional<std::string> unit_in(const std::string& title, char axis) {
  if (title.empty() || to_upper(title[0]) != axis) return std::nullopt;
  if (title.size() > 1 && !contains(" _([/", title[1])) return std::nullopt;
  std::string unit = lower_case(title.substr(1));
  std::erase_if(unit, [](char c) { return contains(" _()[]/", c); });
  return unit;
}

std::optional<Columns> as_header(std::string_view line, char separator) {
  Cells titles = split(line, separator);
  // Between blanks, a unit in brackets is no column of its own.
  if (separator == ' ')
    std::erase_if(titles, [](const std::string& title) { return title.find_first_of("([") == 0; });
  Columns columns{separator, {}, titles.size()};
  for (int axis = 0; axis < 3; ++axis) {
    const auto names_axis = [&](const std::string& title) {
      return unit_in(title, "XYZ"[axis]).has_value();
    };
    // A bare "x" comes before "x_error".
    auto found = std::ranges::find(titles, std::string(1, "xyz"[axis]), lower_case);
    if (found == titles.end()) found = std::ranges::find_if(titles, names_axis);
    if (found == titles.end()) return std::nullopt;
    columns.of_axis[axis] = found - titles.begin();
  }
  return columns;
}

std::optional<Columns> find_columns(std::string_view line) {
  for (const char separator : separators) {
    const std::optional<Columns> columns = as_header(line, separator);
    if (!columns) continue;
    for (const char* unit : {"nm", "bohr", "pm"}) {
      for (const std::string& title : split(line, separator)) {
        if (unit_in(title, 'X') != unit && lower_case(title) != fmt::format("({})", unit)) continue;
        throw InputError(fmt::format("the points are in {}, and must be in Å", unit));
      }
    }
    return columns;
  }
  return std::nullopt;
}

bool is_title(std::string_view line) {
  return std::ranges::none_of(separators, [&](char separator) {
    const Cells cells = split(line, separator);
    if (cells.empty()) return false;
    return number_in(cells[0]) || std::ranges::count_if(cells, [](const std::string& cell) {
                                    return number_in(cell).has_value();
                                  }) >= (separator == ' ' ? 3 : 2);
  });
}

// Such as #N/A, #VALUE! and #NAME?. It stands for a number, and is neither a comment nor a title.
bool starts_with_spreadsheet_error(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(separators));
  return cell.starts_with("#N/") ||
         (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')));
}

Vec3 point_in(const Cells& cells, const std::array<std::size_t, 3>& of_axis) {
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::string cell = of_axis[axis] < cells.size() ? cells[of_axis[axis]] : "";
    const std::optional<double> value = number_in(cell);
    if (!value || std::abs(*value) > max_coordinate) {
      throw InputError(fmt::format("{} is '{}', and must be a number within ±{} Å", "xyz"[axis],
                                   safe_ascii(cell, 40), max_coordinate));
    }
    point[axis] = *value;
  }
  return point;
}

Vec3 point_in(std::string_view line, const std::optional<Columns>& columns) {
  if (columns) {
    const Cells cells = split(line, columns->separator);
    const bool by_blanks = columns->separator == ' ';
    // A missing cell between blanks, like an extra one anywhere, would shift the others.
    if (cells.size() == columns->count || (cells.size() < columns->count && !by_blanks)) {
      return point_in(cells, columns->of_axis);
    }
    if (columns->of_axis != std::array<std::size_t, 3>{0, 1, 2} || cells.size() > columns->count) {
      throw InputError(
          fmt::format("the row has {} cells, and the header {}", cells.size(), columns->count));
    }
  }
  for (const char separator : separators) {
    const Cells cells = split(line, separator);
    if (cells.size() == 3) return point_in(cells, {0, 1, 2});
  }
  throw InputError(
      "a row must be x, y and z; for more columns, add a header that names these three");
}

}  // namespace

std::vector<Vec3> read_points(const std::filesystem::path& path) {
  LineReader lines(path);
  std::vector<Vec3> points;
  std::optional<Columns> columns;
  for (std::string_view line; lines.next(line);) try {
      if (constexpr std::string_view mark = "\xEF\xBB\xBF"; line.starts_with(mark))
        line.remove_prefix(mark.size());
      if (line.find_first_not_of(" \t\r,;\"") == std::string_view::npos) continue;
      const bool is_row = starts_with_spreadsheet_error(line);
      const bool is_comment = !is_row && trim(line).starts_with('#');
      if (!points.empty() && is_comment) continue;
      if (points.empty() && !is_row && (is_comment || is_title(line))) {
        // NumPy writes its header as a comment.
        if (auto named = find_columns(is_comment ? trim(line).substr(1) : line)) columns = named;
      } else {
        points.push_back(point_in(line, columns));
      }
    } catch (const InputError& error) {
      throw InputError(lines.at_line(lines.number(), error.what()));
    }
  if (points.empty()) throw InputError(lines.name() + ": no points; a row must be x, y and z");
  return points;
}

}  // namespace cutcp
