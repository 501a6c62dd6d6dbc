// What the words of a title or a comment say about units and axes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/points_file.hpp"

namespace cutcp::table {

struct Length {
  std::string_view symbol;
  double angstroms;  ///< 0 for a unit that is never converted
  bool operator==(const Length&) const = default;
};

Length length_of(LengthUnit unit);

/// The runs of letters and digits, in lower case. "a.u." and "atomic units" are the word "au".
std::vector<std::string> words_of(std::string_view line);

/// The unit that is all of the text, perhaps in brackets.
std::optional<Length> unit_named(std::string_view text);

/// The unit, if the text says nothing but that the points are in it: "coordinates in bohr".
std::optional<Length> unit_stated(std::string_view text);

/// A unit other than `used` that stands anywhere in the text: "spacing 0.1 nm".
std::optional<Length> other_unit_mentioned(std::string_view text, const Length& used);

/// Whether the text names axes, other than as x, y, z: "z, y, x", "id x y", "r theta phi".
bool mentions_other_axes(std::string_view text);

/// Whether it has the label of a spreadsheet's last row, such as "Total" or "Mean".
bool mentions_total(std::string_view text);

/// Such as "pos" or "coordinates".
bool means_position(std::string_view word);

}  // namespace cutcp::table
