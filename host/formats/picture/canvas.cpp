#include "formats/picture/canvas.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

// A small dot font, so that pictures need no font files.
constexpr int glyph_width = 5;
constexpr int glyph_height = 9;
constexpr int capital_height = 7;  // the rows below are for descenders
constexpr int dot_size = 2;        // pixels to a dot of the font
constexpr int advance = (glyph_width + 1) * dot_size;

// The characters in the order of the sheet, where Å comes last.
constexpr std::string_view characters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 .,:-+=/()_<>?%";
constexpr std::string_view angstrom_sign = "Å";

constexpr int glyphs_per_band = 13;
constexpr int cell_width = glyph_width + 1;

constexpr std::string_view sheet =
    ".###. ####. .###. ####. ##### ##### .###. #...# .###. ....# #...# #.... #...# "
    "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.## "
    "#...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# "
    "##### ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ##... #.... #.#.# "
    "#...# #...# #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# "
    "#...# #...# #...# #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# "
    "#...# ####. .###. ####. ##### #.... .#### #...# .###. .###. #...# ##### #...# "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... "

    "#...# .###. ####. .###. ####. .###. ##### #...# #...# #...# #...# #...# ##### "
    "##..# #...# #...# #...# #...# #...# ..#.. #...# #...# #...# #...# #...# ....# "
    "##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#. "
    "#.#.# #...# ####. #...# ####. .###. ..#.. #...# .#.#. #.#.# ..#.. ..#.. ..#.. "
    "#..## #...# #.... #...# #..#. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#... "
    "#..## #...# #.... #.#.# #...# #...# ..#.. #...# ..#.. ##.## #...# ..#.. #.... "
    "#...# .###. #.... .###. #...# .###. ..#.. .###. ..#.. #...# #...# ..#.. ##### "
    "..... ..... ..... ...## ..... ..... ..... ..... ..... ..... ..... ..... ..... "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... "

    "..... #.... ..... ....# ..... ..### ..... #.... ..#.. ...#. #.... .##.. ..... "
    "..... #.... ..... ....# ..... .#... ..... #.... ..... ..... #.... ..#.. ..... "
    ".###. ####. .#### .#### .###. ####. .#### ####. .##.. ..##. #...# ..#.. ####. "
    "....# #...# #.... #...# #...# .#... #...# #...# ..#.. ...#. #..#. ..#.. #.#.# "
    ".#### #...# #.... #...# ##### .#... #...# #...# ..#.. ...#. ###.. ..#.. #.#.# "
    "#...# #...# #.... #...# #.... .#... #...# #...# ..#.. ...#. #..#. ..#.. #.#.# "
    ".#### ####. .#### .#### .#### .#... .#### #...# .###. ...#. #...# ...## #.#.# "
    "..... ..... ..... ..... ..... ..... ....# ..... ..... ...#. ..... ..... ..... "
    "..... ..... ..... ..... ..... ..... .###. ..... ..... .##.. ..... ..... ..... "

    "..... ..... ..... ..... ..... ..... .#... ..... ..... ..... ..... ..... ..... "
    "..... ..... ..... ..... ..... ..... .#... ..... ..... ..... ..... ..... ..... "
    "####. .###. ####. .#### #.### .#### ####. #...# #...# #...# #...# #...# ##### "
    "#...# #...# #...# #...# ##... #.... .#... #...# #...# #...# .#.#. #...# ...#. "
    "#...# #...# #...# #...# #.... .###. .#... #...# .#.#. #.#.# ..#.. #...# ..#.. "
    "#...# #...# #...# #...# #.... ....# .#... #...# .#.#. #.#.# .#.#. #...# .#... "
    "#...# .###. ####. .#### #.... ####. ..### .#### ..#.. .#.#. #...# .#### ##### "
    "..... ..... #.... ....# ..... ..... ..... ..... ..... ..... ..... ....# ..... "
    "..... ..... #.... ....# ..... ..... ..... ..... ..... ..... ..... .###. ..... "

    ".###. ..#.. .###. .###. ...#. ##### .###. ##### .###. .###. ..... ..... ..... "
    "#...# .##.. #...# #...# ..##. #.... #.... ....# #...# #...# ..... ..... ..... "
    "#...# #.#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... ..... ..... "
    "#.#.# ..#.. ...#. ..##. #..#. ....# ####. ...#. .###. .#### ..... ..... ..... "
    "#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# ..... ..... ..... "
    "#...# ..#.. .#... #...# ...#. #...# #...# ..#.. #...# ....# ..... ..... ..... "
    ".###. ##### ##### .###. ...#. .###. .###. ..#.. .###. .###. ..... ..#.. ..#.. "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..#.. "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .#... "

    "..... ..... ..... ..... ....# ...#. .#... ..... ..... ..... .###. ##..# ..#.. "
    "..... ..... ..#.. ..... ...#. ..#.. ..#.. ..... ...## ##... #...# ##.#. .#.#. "
    "..#.. ..... ..#.. ##### ...#. .#... ...#. ..... .##.. ..##. ....# ...#. ..#.. "
    "..... ##### ##### ..... ..#.. .#... ...#. ..... #.... ....# ..##. ..#.. .###. "
    "..... ..... ..#.. ##### .#... .#... ...#. ..... .##.. ..##. ..#.. .#... #...# "
    "..... ..... ..#.. ..... .#... .#... ...#. ..... ...## ##... ..... .#.## ##### "
    "..#.. ..... ..... ..... #.... ..#.. ..#.. ..... ..... ..... ..#.. #..## #...# "
    "..... ..... ..... ..... ..... ...#. .#... ##### ..... ..... ..... ..... ..... "
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ";

static_assert(sheet.size() == (characters.size() + 1) * cell_width * glyph_height);

bool has_dot(int glyph, int column, int row) {
  const int y = glyph / glyphs_per_band * glyph_height + row;
  const int x = glyph % glyphs_per_band * cell_width + column;
  return sheet[y * glyphs_per_band * cell_width + x] == '#';
}

// One glyph for each character of UTF-8 text; a question mark for those that the font lacks.
std::vector<int> glyphs_of(std::string_view text) {
  std::vector<int> glyphs;
  for (; !text.empty(); text.remove_prefix(1)) {
    const bool continues_character = (text[0] & 0xC0) == 0x80;
    if (continues_character) continue;
    std::size_t index =
        text.starts_with(angstrom_sign) ? characters.size() : characters.find(text[0]);
    if (index == std::string_view::npos) index = characters.find('?');
    glyphs.push_back(static_cast<int>(index));
  }
  return glyphs;
}

}  // namespace

Canvas::Canvas(int width, int height)
    : width_(width),
      height_(height),
      pixels_(static_cast<std::size_t>(width) * height, Colour{255, 255, 255}) {}

void Canvas::fill(const Box& box, Colour colour) {
  for (int y = std::max(box.top, 0); y < std::min(box.bottom(), height_); ++y) {
    for (int x = std::max(box.left, 0); x < std::min(box.right(), width_); ++x) {
      pixels_[y * width_ + x] = colour;
    }
  }
}

void Canvas::outline(const Box& box) {
  fill({box.left - 1, box.top - 1, box.width + 2, 1}, ink);
  fill({box.left - 1, box.bottom(), box.width + 2, 1}, ink);
  fill({box.left - 1, box.top, 1, box.height}, ink);
  fill({box.right(), box.top, 1, box.height}, ink);
}

void Canvas::write(int x, int y, Anchor align, std::string_view text) {
  if (align == Anchor::centre) x -= text_width(text) / 2;
  if (align == Anchor::right) x -= text_width(text);
  const int top = y - capital_height * dot_size / 2;
  for (const int glyph : glyphs_of(text)) {
    for (int row = 0; row < glyph_height; ++row) {
      for (int column = 0; column < glyph_width; ++column) {
        if (!has_dot(glyph, column, row)) continue;
        fill({x + column * dot_size, top + row * dot_size, dot_size, dot_size}, ink);
      }
    }
    x += advance;
  }
}

int Canvas::text_width(std::string_view text) {
  return static_cast<int>(glyphs_of(text).size()) * advance - dot_size;
}

std::vector<std::byte> Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  // Twice the pixels' size is more than any overhead of the format.
  png_alloc_size_t size = 2 * sizeof(Colour) * pixels_.size() + 1024;
  std::vector<std::byte> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw SystemError(fmt::format("libpng failed: {}", +image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace cutcp
