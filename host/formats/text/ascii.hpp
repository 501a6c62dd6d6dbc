// Small pieces of ASCII handling that do not depend on the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace cutcp {

/// Spaces, tabs and all other control characters.
constexpr bool is_blank(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr char to_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr bool is_letter(char c) {
  return to_upper(c) >= 'A' && to_upper(c) <= 'Z';
}

constexpr bool contains(std::string_view text, char c) {
  return std::ranges::find(text, c) != text.end();
}

/// Digits, perhaps after a minus sign.
constexpr bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// Equal in all but case.
constexpr bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_upper(x) == to_upper(y); });
}

constexpr bool starts_with_word(std::string_view text, std::string_view word) {
  return same_word(text.substr(0, word.size()), word);
}

constexpr bool ends_with_word(std::string_view text, std::string_view word) {
  return same_word(text.substr(text.size() - std::min(text.size(), word.size())), word);
}

constexpr std::string_view leading_letters(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_letter(text[size])) ++size;
  return text.substr(0, size);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// As substr(), but empty past the end of the line.
constexpr std::string_view columns(std::string_view line, std::size_t offset,
                                   std::size_t width = std::string_view::npos) {
  return line.substr(std::min(offset, line.size()), width);
}

/// At most `width` characters that can break neither a header nor a message: quotes and all that
/// is not printable ASCII become question marks.
inline std::string safe_ascii(std::string_view text, std::size_t width) {
  std::string safe(text.substr(0, width));
  std::replace_if(
      safe.begin(), safe.end(), [](char c) { return c < ' ' || c > '~' || c == '"'; }, '?');
  return safe;
}

}  // namespace cutcp
