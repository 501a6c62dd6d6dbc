#include "formats/canvas.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "formats/font.hpp"

namespace cutcp {
namespace {

constexpr int dot_size = 2;  // pixels to a dot of the font
constexpr int advance = (glyph_width + 1) * dot_size;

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

void Canvas::write(int x, int y, Align align, std::string_view text) {
  if (align == Align::centre) x -= text_width(text) / 2;
  if (align == Align::right) x -= text_width(text);
  const int top = y - capital_height * dot_size / 2;
  for (const Glyph& glyph : glyphs_of(text)) {
    for (int row = 0; row < glyph_height; ++row) {
      for (int column = 0; column < glyph_width; ++column) {
        if (!glyph.has_dot(column, row)) continue;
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
