#include "support/display/printable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace cutcp {
namespace {

// The first and the last of some characters. UTF-8 sorts as its code points do.
using CharacterRange = std::array<std::string_view, 2>;

// C0 and C1 controls, Unicode's line breaks and direction overrides, and what XML forbids.
constexpr auto unprintable = std::to_array<CharacterRange>({{std::string_view("\0", 1), "\x1F"},
                                                            {"\x7F", "\x7F"},
                                                            {"\xC2\x80", "\xC2\x9F"},
                                                            {"\xE2\x80\xA8", "\xE2\x80\xAE"},
                                                            {"\xE2\x81\xA6", "\xE2\x81\xA9"},
                                                            {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}});

std::string valid_utf8(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line = valid_utf8(text);
  std::ranges::replace_if(
      line, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  for (std::size_t at = 0; at < line.size(); ++at) {
    for (const auto& [first, last] : unprintable) {
      const std::string_view here = std::string_view(line).substr(at, first.size());
      if (first <= here && here <= last) line.replace(at, first.size(), "\uFFFD");
    }
  }
  return line;
}

// fmt pads by columns, so they are what its padding leaves of a field.
std::size_t display_width(std::string_view text) {
  const std::size_t field = 2 * text.size();
  return field - (fmt::format("{:{}}", text, field).size() - text.size());
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

}  // namespace cutcp
