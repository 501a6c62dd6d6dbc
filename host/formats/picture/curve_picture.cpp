#include "formats/picture/curve_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cutcp {
namespace {

// The values that the plot spans: all that are finite, with some room around them.
std::pair<double, double> plotted_range(const std::vector<double>& values) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high || (low == 0 && high == 0)) return {-1, 1};
  const double room = std::max(0.05 * (high - low), 1e-6 * std::abs(high));
  return {low - room, high + room};
}

// In pixels.
void draw_line(Canvas& canvas, std::array<double, 2> from, std::array<double, 2> to) {
  constexpr Colour blue{20, 65, 150};
  const int dots = static_cast<int>(std::hypot(to[0] - from[0], to[1] - from[1])) + 1;
  for (int dot = 0; dot <= dots; ++dot) {
    const auto along = [&](int axis) {
      return static_cast<int>(std::lerp(from[axis], to[axis], 1.0 * dot / dots));
    };
    canvas.fill({along(0) - 1, along(1) - 1, 3, 3}, blue);
  }
}

}  // namespace

Canvas CurvePicture::draw() const {
  constexpr int width = 800;
  constexpr int height = 440;
  constexpr Colour grid{225, 225, 225};
  const double start = axis.first - step / 2;
  const double span = axis.samples * step;
  const auto [low, high] = plotted_range(values);
  const double pixel = (high - low) / height;
  const picture::Axes axes{picture::position_ticks(start, start + span, span / width),
                           picture::round_ticks(low, high, pixel, 40),
                           fmt::format("{} (Å)", axis.name), label};
  const Box plot{axes.left(), picture::margin + picture::line_height, width, height};

  Canvas canvas = picture::canvas_with_notes(plot.right() + picture::widest_label(axes.across) / 2,
                                             plot.bottom(), notes);
  for (const picture::Tick& tick : axes.up) {
    canvas.fill({plot.left, plot.bottom() - 1 - tick.offset, width, 1}, grid);
  }
  axes.draw(canvas, plot);
  const auto place_of = [&, bottom = low](int n) {
    return std::array{plot.left + (n + 0.5) * width / axis.samples,
                      plot.bottom() - (values[n] - bottom) / pixel};
  };
  for (int n = 0; n < axis.samples; ++n) {
    if (!std::isfinite(values[n])) continue;
    draw_line(canvas, place_of(n > 0 && std::isfinite(values[n - 1]) ? n - 1 : n), place_of(n));
  }
  return canvas;
}

}  // namespace cutcp
