#include "bench/results/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace cutcp::bench {
namespace {

struct CodeRange {
  char32_t first, last;
};

// C0 and C1 controls, Unicode's line breaks and direction overrides, and surrogates.
constexpr auto unprintable = std::to_array<CodeRange>(
    {{0x00, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xD800, 0xDFFF}});

// The common blocks only: wcwidth knows them all, but answers by the process's locale.
constexpr auto zero_width =
    std::to_array<CodeRange>({{0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}});
constexpr auto double_width = std::to_array<CodeRange>({{0x1100, 0x115F},
                                                        {0x2E80, 0xA4CF},
                                                        {0xAC00, 0xD7A3},
                                                        {0xF900, 0xFAFF},
                                                        {0xFF01, 0xFF60},
                                                        {0x1F300, 0x1FAFF},
                                                        {0x20000, 0x3FFFD}});

bool within(std::span<const CodeRange> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return range.first <= code && code <= range.last; });
}

constexpr char32_t replacement = 0xFFFD;

struct Character {
  char32_t code;
  std::size_t bytes;
};

// A lead byte of UTF-8 has as many leading ones as its character has bytes; the rest have one.
Character first_character(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const auto bytes = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (bytes == 0) return {byte(0), 1};

  constexpr Character stray{replacement, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return stray;
  char32_t code = byte(0) & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    if (std::countl_one(byte(i)) != 1) return stray;
    code = code << 6 | (byte(i) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least_code{0x80, 0x800, 0x10000};  // of 2, 3 and 4 bytes
  return code < least_code[bytes - 2] || code > 0x10FFFF ? stray : Character{code, bytes};
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code == '\t' || code == '\n' || code == '\r') {
      line += ' ';
    } else if (code == replacement || within(unprintable, code)) {
      line += "\uFFFD";
    } else {
      line += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return line;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (!within(zero_width, code)) width += within(double_width, code) ? 2 : 1;
    text.remove_prefix(bytes);
  }
  return width;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

}  // namespace cutcp::bench
