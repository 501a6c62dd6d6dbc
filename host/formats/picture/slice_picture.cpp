#include "formats/picture/slice_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cutcp {
namespace {

using namespace picture;

// In pixels.
constexpr int preferred_side = 800;
constexpr int min_legend_height = 200;
constexpr int legend_width = 20;

// `share` runs from -1 to 1; beyond that, the colours stay the same.
Colour colour_of(double share) {
  constexpr std::array<Colour, 5> stops{
      {{150, 15, 35}, {240, 135, 105}, {255, 255, 255}, {105, 170, 215}, {20, 65, 150}}};
  if (std::isnan(share)) return Canvas::ink;
  const double place = 2 * (std::clamp(share, -1.0, 1.0) + 1);
  const int below = std::min(static_cast<int>(place), 3);
  Colour colour{};
  for (int i = 0; i < 3; ++i) {
    colour[i] = static_cast<std::uint8_t>(
        std::lround(std::lerp(stops[below][i], stops[below + 1][i], place - below)));
  }
  return colour;
}

// Where the colours end. The few points next to atoms would leave the rest white, so the largest
// 2% are let go past it. Zeros do not count: most of a slice may be out of the atoms' reach.
double colour_limit(const std::vector<float>& values) {
  std::vector<float> sizes;
  for (const float value : values) {
    if (value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 1;
  const auto percentile = sizes.begin() + std::ssize(sizes) * 98 / 100;
  std::nth_element(sizes.begin(), percentile, sizes.end());
  return round_up(*percentile, {1, 1.5, 2, 3, 4, 5, 6, 8});
}

std::vector<Tick> ticks_of(const PictureAxis& axis, double step, int zoom) {
  const double start = axis.first - step / 2;  // a sample is the centre of its square
  std::vector<Tick> ticks = position_ticks(start, start + axis.samples * step, step / zoom);
  if (ticks.empty()) ticks.push_back({zoom / 2, fmt::format("{:.9g}", axis.first)});
  return ticks;
}

std::vector<Tick> legend_ticks(double limit, double lowest, double highest, int height) {
  std::vector<Tick> ticks;
  for (int i = 0; i <= 4; ++i) {
    ticks.push_back({i * (height - 1) / 4, fmt::format("{:.3g}", limit * (i - 2) / 2)});
  }
  if (lowest < -limit) ticks.front().label.insert(0, "< ");
  if (highest > limit) ticks.back().label.insert(0, "> ");
  return ticks;
}

void draw_samples(Canvas& canvas, const Box& plot, const SlicePicture& picture, double limit) {
  const int columns = picture.axes[0].samples;
  const int zoom = plot.width / columns;
  for (int row = 0; row < picture.axes[1].samples; ++row) {
    for (int column = 0; column < columns; ++column) {
      canvas.fill({plot.left + column * zoom, plot.bottom() - (row + 1) * zoom, zoom, zoom},
                  colour_of(picture.values[row * columns + column] / limit));
    }
  }
}

void draw_legend(Canvas& canvas, const Box& bar, const std::vector<Tick>& ticks) {
  for (int row = 0; row < bar.height; ++row) {
    canvas.fill({bar.left, bar.top + row, bar.width, 1},
                colour_of(1 - 2.0 * row / (bar.height - 1)));
  }
  canvas.outline(bar);
  for (const auto& [offset, label] : ticks) {
    const int y = bar.bottom() - 1 - offset;
    canvas.fill({bar.right(), y, tick_length, 1}, Canvas::ink);
    canvas.write(bar.right() + label_gap, y, Anchor::left, label);
  }
}

}  // namespace

Canvas SlicePicture::draw() const {
  const int zoom = std::max(1, preferred_side / std::max(axes[0].samples, axes[1].samples));
  const Axes frame{ticks_of(axes[0], step, zoom), ticks_of(axes[1], step, zoom),
                   fmt::format("{} (Å)", axes[0].name), fmt::format("{} (Å)", axes[1].name)};
  const Box plot{frame.left(), margin + 5 * line_height / 2, axes[0].samples * zoom,
                 axes[1].samples * zoom};

  const double limit = colour_limit(values);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const Box bar{std::max(plot.right(), 120) + 2 * margin, plot.top, legend_width,
                std::max(plot.height, min_legend_height)};
  const std::vector<Tick> legend = legend_ticks(limit, lowest, highest, bar.height);

  std::vector<std::string> footer = notes;
  footer.insert(footer.begin(),
                fmt::format("this slice spans {:.3g} to {:.3g} {}", lowest, highest, unit));
  const int right =
      std::max({bar.right() + label_gap + widest_label(legend), bar.left + Canvas::text_width(unit),
                margin + Canvas::text_width(title)});

  Canvas canvas = canvas_with_notes(right, bar.bottom(), footer);
  canvas.write(margin, margin, Anchor::left, title);
  draw_samples(canvas, plot, *this, limit);
  frame.draw(canvas, plot);
  draw_legend(canvas, bar, legend);
  canvas.write(bar.left, bar.top - line_height, Anchor::left, unit);
  return canvas;
}

}  // namespace cutcp
