// A small dot font, so that pictures need no font files.
#pragma once

#include <string_view>
#include <vector>

namespace cutcp {

inline constexpr int glyph_width = 5;
inline constexpr int glyph_height = 9;
inline constexpr int capital_height = 7;  ///< the rows below are for descenders

struct Glyph {
  int index = 0;

  bool has_dot(int column, int row) const;
};

/// One glyph for each character of UTF-8 text; a question mark for those that the font lacks.
std::vector<Glyph> glyphs_of(std::string_view text);

}  // namespace cutcp
