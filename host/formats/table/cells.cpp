#include "formats/table/cells.hpp"

#include <algorithm>

#include "formats/text/ascii.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

// Parts -120.5-150.25 at its signs, and 1120.0001150.000 by the decimals of its last number.
Cells touching_numbers(std::string_view word) {
  if (std::ranges::count(word, '.') < 2) return {std::string(word)};
  const std::size_t decimals = word.size() - word.rfind('.') - 1;
  Cells numbers;
  for (std::string_view rest = word; !rest.empty(); rest.remove_prefix(numbers.back().size())) {
    const std::size_t point = rest.find('.');
    std::size_t end = 1;
    while (end < rest.size() && !(rest[end] == '-' && is_digit(rest[end - 1]))) ++end;
    if (std::ranges::count(rest.substr(0, end), '.') > 1 && decimals > 1)
      end = point + 1 + decimals;
    numbers.emplace_back(rest.substr(0, end));
    if (!contains(numbers.back(), '.') || !number_in(numbers.back())) return {std::string(word)};
  }
  return numbers;
}

}  // namespace

Cells split_cells(std::string_view line, char separator) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (separator == ' ' ? is_blank(c) : c == separator)) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  if (separator != ' ') return cells;

  Cells parted;
  for (const std::string& cell : cells) {
    if (!parted.empty() && (cell.starts_with('(') || cell.starts_with('[')) &&
        !number_in(parted.back())) {
      parted.back() += ' ' + cell;
    } else if (!cell.empty()) {
      std::ranges::move(touching_numbers(cell), std::back_inserter(parted));
    }
  }
  return parted;
}

std::optional<double> number_in(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  if (cell.ends_with(',')) return std::nullopt;
  std::string plain(cell);
  std::ranges::replace(plain, ',', '.');
  std::ranges::replace_if(
      plain, [](char c) { return to_upper(c) == 'D'; }, 'e');
  return parse_number(plain);
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : lower_case(text)) {
    if (is_letter(c) || is_digit(c) || (c & 0x80) != 0) {
      words.back() += c;
    } else if (!words.back().empty() && (c != '.' || words.back() != "a")) {  // a.u. is one word
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace cutcp
