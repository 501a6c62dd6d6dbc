// A picture in memory, with rectangles and text.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace cutcp {

using Colour = std::array<std::uint8_t, 3>;  ///< sRGB

/// In pixels; y runs down from the top.
struct Box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  int right() const { return left + width; }
  int bottom() const { return top + height; }
};

enum class Anchor { left, centre, right };

/// Starts white. Whatever falls outside it is clipped.
class Canvas {
 public:
  static constexpr Colour ink{40, 40, 40};

  Canvas(int width, int height);

  void fill(const Box& box, Colour colour);
  /// A line of ink just outside the box.
  void outline(const Box& box);
  /// One line of UTF-8, with its capitals centred on `y`.
  void write(int x, int y, Anchor align, std::string_view text);
  static int text_width(std::string_view text);

  std::vector<std::byte> png() const;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace cutcp
