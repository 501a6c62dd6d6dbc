#include "formats/table/cells.hpp"

#include <algorithm>

#include "formats/table/words.hpp"
#include "formats/text/ascii.hpp"
#include "support/text.hpp"

namespace cutcp::table {
namespace {

// Three fields of one width, as their decimal points show: -120.0001150.000-160.000.
std::optional<Cells> split_by_width(std::string_view line) {
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  if (std::ranges::count(line, '.') != 3) return std::nullopt;
  const std::size_t first = line.find('.');
  const std::size_t width = line.find('.', first + 1) - first;
  if (line.rfind('.') != first + 2 * width) return std::nullopt;
  const std::size_t end = line.size() - 2 * width;
  if (end < width) return std::nullopt;  // The line is cut short.
  Cells cells;
  for (const std::string_view field :
       {line.substr(0, end), line.substr(end, width), line.substr(end + width)}) {
    if (field.starts_with('.') || !number_in(cells.emplace_back(trim(field)))) return std::nullopt;
  }
  return cells;
}

// Such as #N/A, #VALUE! and #NAME?. It stands for a number, and is neither a comment nor a title.
bool starts_with_spreadsheet_error(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(separators));
  return cell.starts_with("#N/") ||
         (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')));
}

// A number, perhaps with a unit, or what programs print in place of a number.
bool resembles_number(std::string_view word) {
  word = columns(word, word.find_first_not_of("+-."));
  if (word.empty()) return false;
  if (is_digit(word[0])) return contains(word, '.') || std::ranges::count_if(word, is_letter) <= 2;
  return word.starts_with("****") || same_word(word, "nan") || same_word(word, "na") ||
         same_word(word, "inf");
}

// Whatever stands between them: (1, 2, 3), 1|2|3, 1 nm 2 nm 3 nm, 1.02.03.0.
bool has_only_numbers(std::string_view line) {
  std::string text(line);
  std::ranges::replace_if(
      text, [](char c) { return !is_letter(c) && !is_digit(c) && !contains("+-.:/*", c); }, ' ');
  std::ptrdiff_t numbers = 0;
  for (const std::string& word : split(text, ' ')) {
    if (resembles_number(word)) {
      // Without a decimal point, a word such as 2024-01-05 is a date.
      const std::ptrdiff_t points = std::ranges::count(word, '.');
      numbers +=
          points == 0 ? 1 : std::max(points, 1 + std::count(word.begin() + 1, word.end(), '-'));
    } else if (!unit_named(word)) {
      return false;
    }
  }
  return numbers >= 3;
}

}  // namespace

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

Cells split_touching(std::string_view line) {
  if (std::optional<Cells> cells = split_by_width(line)) return *cells;
  // A minus sign starts a number only if a decimal point follows: Fortran writes 1.5e-100 as
  // 1.5-100.
  std::string spaced;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (i > 0 && line[i] == '-' && is_digit(line[i - 1]) &&
        columns(line, line.find_first_not_of("0123456789", i + 1), 1) == ".") {
      spaced += ' ';
    }
    spaced += line[i];
  }
  return split(spaced, ' ');
}

std::optional<double> number_in(std::string cell) {
  if (constexpr std::string_view minus = "−"; cell.starts_with(minus))
    cell.replace(0, minus.size(), "-");
  std::ranges::replace(cell, ',', '.');
  std::ranges::replace_if(
      cell, [](char c) { return to_upper(c) == 'D'; }, 'e');
  return parse_number(cell);
}

bool is_number(const std::string& cell) {
  return number_in(cell).has_value();
}

bool has_open_quote(std::string_view line) {
  return std::ranges::count(line, '"') % 2 == 1;
}

bool is_empty(std::string_view line) {
  return std::ranges::all_of(line, [](char c) { return is_blank(c) || contains(",;\"", c); });
}

bool is_comment(std::string_view line) {
  return trim(line).starts_with('#') && !starts_with_spreadsheet_error(line);
}

bool is_row(std::string_view line) {
  // A quote that is never closed must not hide the numbers.
  std::string text(line);
  if (has_open_quote(line)) std::erase(text, '"');
  const auto has_numbers = [&](char separator) {
    const Cells cells = separator == ' ' ? split_touching(text) : split(text, separator);
    if (cells.empty()) return false;
    // A title may start with a PDB code such as 1D66.
    if (is_number(cells[0]) && cells[0].find_first_of("dD") == std::string::npos) return true;
    return std::ranges::count_if(cells, is_number) >= (separator == ' ' ? 3 : 2);
  };
  return starts_with_spreadsheet_error(line) || std::ranges::any_of(separators, has_numbers) ||
         has_only_numbers(line);
}

}  // namespace cutcp::table
