#include "formats/table/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "formats/table/cells.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp::table {
namespace {

// How well a column's name fits an axis. The best comes first.
enum class Fit {
  bare,      // x
  unit,      // x (nm)
  position,  // pos_x, xcoord, rx
  prefix,    // x_error
  suffix,    // field_x
  none,
};

struct AxisName {
  Fit fit = Fit::none;
  std::size_t column = 0;
  std::optional<Length> unit;
};

AxisName as_axis(const std::string& name, char axis) {
  AxisName result;
  std::vector<std::string> words;
  for (const std::string& word : words_of(name)) {
    // In a_x, the first word is no unit.
    const std::optional<Length> unit = words.empty() ? std::nullopt : unit_named(word);
    if (unit) result.unit = unit;
    if (!unit && word != "in") words.push_back(word);
  }
  const auto is_position = [](std::string_view word) {
    return means_position(word) || word == "r" || word == "p";
  };
  const std::string letter(1, axis);
  const std::string joined = fmt::format("{}", fmt::join(words, ""));
  if (joined == letter) {
    result.fit = result.unit ? Fit::unit : Fit::bare;
  } else if ((joined.starts_with(axis) && means_position(joined.substr(1))) ||
             (joined.ends_with(axis) && is_position(joined.substr(0, joined.size() - 1)))) {
    result.fit = Fit::position;
  } else if (!words.empty() && words.front() == letter) {
    result.fit = Fit::prefix;
  } else if (!words.empty() && words.back() == letter &&
             !contains(name.substr(0, name.find('(')), ' ')) {
    result.fit = Fit::suffix;
  }
  return result;
}

// A line, read as the names of columns.
struct Names {
  Cells cells;
  char separator = ' ';
  std::array<AxisName, 3> axes;

  // NumPy writes its header as a comment, and a person may add "columns:".
  Names(std::string_view line, char by) : separator(by) {
    if (is_comment(line)) line = trim(line).substr(1);
    if (starts_with_word(trim(line), "columns:")) line.remove_prefix(line.find(':') + 1);
    for (std::string& cell : split(line, separator)) {
      // Between blanks, a unit in brackets is no column of its own.
      const bool is_unit = separator == ' ' && cell.find_first_of("([") == 0;
      if (!is_unit)
        cells.push_back(std::move(cell));
      else if (!cells.empty())
        cells.back() += cell;
    }
    for (std::size_t column = 0; column < cells.size(); ++column) {
      for (int axis = 0; axis < 3; ++axis) {
        AxisName name = as_axis(cells[column], "xyz"[axis]);
        name.column = column;
        if (name.fit < axes[axis].fit) axes[axis] = name;
      }
    }
  }

  std::ptrdiff_t count(Fit fit) const { return std::ranges::count(axes, fit, &AxisName::fit); }

  // site_x, site_y and site_z are a point, but x, y and field_z are not.
  bool is_complete() const { return count(Fit::none) == 0 && count(Fit::suffix) % 3 == 0; }

  Columns columns() const {
    return {separator, {axes[0].column, axes[1].column, axes[2].column}, cells.size()};
  }

  bool has_as_many_cells_as(std::string_view row) const {
    return split_touching(row).size() == cells.size() ||
           std::ranges::any_of(separators,
                               [&](char by) { return split(row, by).size() == cells.size(); });
  }
};

std::optional<Names> find_names(std::string_view line) {
  for (const char separator : separators) {
    if (Names names(line, separator); names.is_complete()) return names;
  }
  return std::nullopt;
}

// Such as "loop over z, then y, then x", above rows of three numbers. Under a plain header such as
// "id x y z", those rows lack a cell.
bool is_only_a_title(const Names& names, std::string_view row) {
  const auto is_plain = [&](const AxisName& axis) {
    return axis.fit == Fit::unit || names.cells[axis.column].size() == 1;
  };
  return !std::ranges::all_of(names.axes, is_plain) && !names.has_as_many_cells_as(row) &&
         std::ranges::any_of(separators, [&](char by) { return split(row, by).size() == 3; });
}

// The rows under id,x,y are three numbers, but they are not x, y and z. Words between blanks may
// be a title, such as "Plane x y", and get only a warning.
void refuse_missing_axis(const Line& line) {
  for (const char separator : separators) {
    const Names names(line.text, separator);
    if (separator == ' ' || names.cells.size() != 3) continue;
    int named = 0;
    bool in_place = true;
    char missing = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const bool is_named = names.axes[axis].fit <= Fit::position;
      named += is_named;
      in_place &= !is_named || names.axes[axis].column == axis;
      if (!is_named) missing = "xyz"[axis];
    }
    if (named != 2 || in_place) continue;
    throw LineError{line.number,
                    fmt::format("the header has no column {}; it must name x, y and z", missing)};
  }
}

// The one unit that those of the axes that have any agree on.
std::optional<Length> common_unit(const std::array<std::optional<Length>, 3>& units,
                                  const Line& line) {
  std::optional<Length> common;
  for (const std::optional<Length>& unit : units) {
    if (unit && common && unit != common) {
      throw LineError{line.number, fmt::format("x, y and z must have one unit, not {} and {}",
                                               common->symbol, unit->symbol)};
    }
    if (unit) common = unit;
  }
  return common;
}

// A second row of the header, such as -,nm,nm,nm,e.
std::optional<Length> unit_row(const Line& line, const Columns& columns) {
  const Cells cells = split(line.text, columns.separator);
  std::array<std::optional<Length>, 3> units;
  for (int axis = 0; axis < 3; ++axis) {
    if (columns.of_axis[axis] < cells.size())
      units[axis] = unit_named(cells[columns.of_axis[axis]]);
    if (!units[axis]) return std::nullopt;
  }
  return common_unit(units, line);
}

class HeaderReader {
 public:
  HeaderReader(std::span<const Line> lines, const LineWarning& warn) : lines_(lines), warn_(warn) {}

  // The last line that names the columns counts.
  void find_columns(const Line& first_row) {
    for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) {
      const std::optional<Names> names = find_names(line->text);
      if (!names || is_only_a_title(*names, first_row.text)) continue;
      return take_names(*line, *names, first_row);
    }
    for (const Line& line : lines_) {
      if (!is_comment(line.text)) refuse_missing_axis(line);
    }
  }

  void find_unit(std::optional<LengthUnit> given) {
    for (const Line& line : lines_) {
      if (&line == names_line_) continue;
      const bool below_names = names_line_ != nullptr && &line > names_line_;
      if (const auto unit = below_names ? unit_row(line, *header_.columns) : std::nullopt) {
        state_unit(line, unit);
      } else {
        state_unit(line, unit_stated(line.text));
      }
    }
    if (stated_ && stated_->angstroms > 0) header_.unit = *stated_;
    if (given) header_.unit = length_of(*given);
    header_.unit_is_known = given || stated_;
    if (stated_ && stated_ != header_.unit) {
      warn_(unit_lines_[0]->number,
            fmt::format("the file says that the points are in {}, but they are read in {}{}",
                        stated_->symbol, header_.unit.symbol,
                        given ? ", as `at_units` says" : "; convert them to Å, bohr or nm"));
    }
  }

  void tell_of_the_rest(bool unit_is_given) const {
    if (!unit_is_given) check_unit_mentions(unit_cell_, header_.unit, warn_);
    std::vector<const Line*> titles;
    for (const Line& line : lines_) {
      const bool gave_unit = std::ranges::count(unit_lines_, &line) > 0;
      // With a unit for the axes, the unit of another column raises no doubt.
      const bool is_settled = gave_unit || (&line == names_line_ && stated_);
      if (!unit_is_given && !is_settled) check_unit_mentions(line, header_.unit, warn_);
      if (&line == names_line_) continue;
      if (names_line_ == nullptr && mentions_other_axes(line.text)) {
        warn_(line.number,
              "the line speaks of axes, but the numbers are read as x, y and z; a "
              "header such as z,y,x gives another order");
      }
      if (!gave_unit && !is_comment(line.text)) titles.push_back(&line);
    }
    constexpr std::size_t most_named = 5;
    for (std::size_t i = 0; i < std::min(titles.size(), most_named); ++i) {
      const bool more = i + 1 == most_named && titles.size() > most_named;
      warn_(titles[i]->number,
            fmt::format("'{}' is passed over as a title{}", safe_ascii(trim(titles[i]->text), 60),
                        more ? fmt::format(", as are the other titles down to line {}",
                                           titles.back()->number)
                             : ""));
    }
  }

  const Header& header() const { return header_; }

 private:
  void take_names(const Line& line, const Names& names, const Line& first_row) {
    names_line_ = &line;
    header_.columns = names.columns();
    const auto& [x, y, z] = names.axes;
    state_unit(line, common_unit({x.unit, y.unit, z.unit}, line));
    // In "x y z in nm", the last words are no columns.
    if (!names.has_as_many_cells_as(first_row.text)) state_unit(line, unit_stated(line.text));
    // A column of units may be that of another quantity, so it gets only a warning.
    const Cells row = split(first_row.text, names.separator);
    for (std::size_t i = 0; i < std::min(row.size(), names.cells.size()); ++i) {
      if (starts_with_word(names.cells[i], "unit")) unit_cell_ = {first_row.number, row[i]};
    }
    if (names.count(Fit::prefix) + names.count(Fit::suffix) == 0) return;
    const auto shown = [&](const AxisName& axis) {
      return safe_ascii(names.cells[axis.column], 40);
    };
    warn_(line.number, fmt::format("the columns '{}', '{}' and '{}' are read as x, y and z",
                                   shown(x), shown(y), shown(z)));
  }

  // The first statement counts, and the names of the columns come first.
  void state_unit(const Line& line, const std::optional<Length>& unit) {
    if (!unit || (stated_ && stated_ != unit)) return;
    stated_ = unit;
    unit_lines_.push_back(&line);
  }

  std::span<const Line> lines_;
  const LineWarning& warn_;
  Header header_;
  const Line* names_line_ = nullptr;
  std::optional<Length> stated_;
  std::vector<const Line*> unit_lines_;  // those that agree with stated_
  Line unit_cell_;
};

}  // namespace

bool names_columns(std::string_view line) {
  return find_names(line).has_value();
}

Header read_header(std::span<const Line> lines, const Line& first_row,
                   std::optional<LengthUnit> given_unit, const LineWarning& warn) {
  HeaderReader reader(lines, warn);
  reader.find_columns(first_row);
  reader.find_unit(given_unit);
  reader.tell_of_the_rest(given_unit.has_value());
  return reader.header();
}

void check_unit_mentions(const Line& line, const Length& used, const LineWarning& warn) {
  const std::optional<Length> other = other_unit_mentioned(line.text, used);
  if (!other) return;
  warn(line.number,
       fmt::format(
           "the line speaks of {}, but the points are read in {}; `at_units` sets their unit",
           other->symbol, used.symbol));
}

}  // namespace cutcp::table
