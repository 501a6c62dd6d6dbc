#include "formats/table/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cutcp/error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/bohr.hpp"

namespace cutcp {
namespace {

constexpr std::string_view axis_names = "xyz";

std::optional<NamedUnit> unit_called(std::string_view word) {
  const auto is_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, word) != names.end();
  };
  // The fifth is Å in Latin-1.
  if (is_any({"a", "Å", "å", "\u212B", "\xC5", "ang"}) || word.starts_with("angstr") ||
      word.starts_with("Ångstr") || word.starts_with("ångstr")) {
    return NamedUnit{"Å", 1};
  }
  if (is_any({"bohr", "bohrs", "au", "a0"})) return NamedUnit{"bohr", angstroms_per_bohr};
  if (word == "nm" || word.starts_with("nanomet")) return NamedUnit{"nm", 10};
  if (word == "pm" || word.starts_with("picomet")) return NamedUnit{"pm", 0.01};
  if (word == "cm") return NamedUnit{"cm", 1e8};
  if (is_any({"m", "metres", "meters"})) return NamedUnit{"m", 1e10};
  return std::nullopt;
}

bool means_position(std::string_view word) {
  constexpr std::array<std::string_view, 9> words{
      "", "r", "pos", "position", "coord", "coordinate", "cartn", "point", "site"};
  return std::ranges::find(words, word) != words.end();
}

// Such as x, posx or xcoord. npos for another word.
std::size_t axis_called(std::string_view word) {
  const std::size_t at_start = axis_names.find(word.front());
  if (at_start != std::string_view::npos && means_position(word.substr(1))) return at_start;
  return means_position(word.substr(0, word.size() - 1)) ? axis_names.find(word.back())
                                                         : std::string_view::npos;
}

}  // namespace

std::optional<NamedUnit> unit_in(std::string_view cell) {
  const std::vector<std::string> words = words_in(cell);
  return words.size() == 1 ? unit_called(words[0]) : std::nullopt;
}

std::vector<NamedUnit> units_mentioned(std::string_view text) {
  const bool has_gold = text.find("Au") != std::string_view::npos;
  std::vector<NamedUnit> units;
  std::string before;
  for (const std::string& word : words_in(text)) {
    const bool is_prose = word == "a" || word == "m" || (word == "au" && has_gold);
    const bool atomic = std::exchange(before, word) == "atomic" && word.starts_with("unit");
    const std::optional<NamedUnit> unit = unit_called(atomic ? "bohr" : word);
    if (unit && !is_prose) units.push_back(*unit);
  }
  return units;
}

std::optional<Columns> columns_named(const Cells& names) {
  std::array<std::vector<std::size_t>, 3> candidates;
  std::vector<std::optional<NamedUnit>> units(names.size());
  for (std::size_t column = 0; column < names.size(); ++column) {
    std::vector<std::size_t> axes;
    for (const std::string& word : words_in(names[column])) {
      if (const std::optional<NamedUnit> unit = unit_called(word)) {
        units[column] = unit;
      } else if (!means_position(word) && word != "in") {
        axes.push_back(axis_called(word));
      }
    }
    if (axes.size() == 1 && axes[0] < 3) candidates[axes[0]].push_back(column);
  }
  if (std::ranges::any_of(candidates, &std::vector<std::size_t>::empty)) return std::nullopt;

  const auto size_of = [](const std::optional<NamedUnit>& unit) {
    return unit ? unit->angstroms : 1;
  };
  Columns columns{.count = names.size(), .unit = units[candidates[0][0]]};
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t column = columns.of_axis[axis] = candidates[axis][0];
    if (candidates[axis].size() > 1) {
      throw InputError(fmt::format("both '{}' and '{}' could be {}; rename the one that is not",
                                   safe_ascii(names[column], 30),
                                   safe_ascii(names[candidates[axis][1]], 30), axis_names[axis]));
    }
    if (size_of(units[column]) != size_of(columns.unit)) {
      throw InputError("x, y and z must have one unit");
    }
  }
  return columns;
}

bool hints_at_other_columns(std::string_view line) {
  // Each word becomes a letter: its axis, or a blank.
  std::string axes;
  for (const std::string& word : words_in(line)) {
    if (word == "theta" || word == "phi") return true;
    if (unit_called(word) || means_position(word)) continue;
    axes += axis_called(word) < 3 ? axis_names[axis_called(word)] : ' ';
  }
  const auto has = [&](std::string_view run) { return axes.find(run) != std::string::npos; };
  return !has("xyz") && std::ranges::any_of(std::array{"xy", "xz", "yx", "yz", "zx", "zy"}, has);
}

}  // namespace cutcp
