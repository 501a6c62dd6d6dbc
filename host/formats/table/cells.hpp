// The cells of one line of a table, and the numbers in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutcp {

using Cells = std::vector<std::string>;

/// In the order in which they are tried. The last stands for any run of blanks.
inline constexpr std::string_view separators = ";\t, ";

/// Without the blanks and quotes around them. Between blanks, numbers of a fixed width may touch,
/// and a word in brackets belongs to the cell before it: "x (nm)".
Cells split_cells(std::string_view line, char separator);

/// It may have a decimal comma, or Fortran's D before its exponent.
std::optional<double> number_in(std::string_view cell);

/// The runs of letters and digits, in lower case. Other characters than ASCII count as letters.
std::vector<std::string> words_in(std::string_view text);

}  // namespace cutcp
