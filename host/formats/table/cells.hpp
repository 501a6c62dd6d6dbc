// One line of a table: its cells and its numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cutcp::table {

using Cells = std::vector<std::string>;

/// In the order in which they are tried. A space stands for any run of blanks.
inline constexpr std::string_view separators = ";,\t ";

/// Without quotes, the blanks around each cell, and empty cells at the end.
Cells split(std::string_view line, char separator);

/// Splits at blanks, and also between numbers of a fixed width that touch.
Cells split_touching(std::string_view line);

/// Takes a decimal comma, a typeset minus sign, and Fortran's exponent D.
std::optional<double> number_in(std::string cell);
bool is_number(const std::string& cell);

bool has_open_quote(std::string_view line);

/// Whether the line has nothing but blanks, separators and quotes.
bool is_empty(std::string_view line);

bool is_comment(std::string_view line);

/// Whether the line is a row of numbers, perhaps a damaged one, and so cannot be a title.
bool is_row(std::string_view line);

}  // namespace cutcp::table
