#include "formats/picture/slice_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cutcp {
namespace {

// In pixels.
constexpr int preferred_side = 800;
constexpr int min_legend_height = 200;
constexpr int legend_width = 20;
constexpr int margin = 20;
constexpr int line_height = 24;
constexpr int tick_length = 5;
constexpr int label_gap = 10;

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

// The least of `digits` times a power of ten that is no less than `value`.
double round_up(double value, std::initializer_list<double> digits) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  for (const double digit : digits) {
    if (digit * power >= value) return digit * power;
  }
  return 10 * power;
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

struct Tick {
  int offset;  ///< in pixels along the axis
  std::string label;
};

// Round positions, far enough apart for their labels.
std::vector<Tick> ticks_of(const PictureAxis& axis, double step, int zoom) {
  const double pixel = step / zoom;
  const double start = axis.first - step / 2;  // a sample is the centre of its square
  const double end = start + axis.samples * step;
  const int widest = Canvas::text_width(fmt::format("{:.2f}", -std::max(-start, end)));
  const double interval = round_up(std::max(80, widest + label_gap) * pixel, {1, 2, 5});
  std::vector<Tick> ticks;
  for (auto n = std::llround(std::ceil(start / interval));; ++n) {
    const double position = static_cast<double>(n) * interval;
    if (position >= end) break;
    ticks.push_back(
        {static_cast<int>((position - start) / pixel), fmt::format("{:.9g}", position)});
  }
  if (ticks.empty()) ticks.push_back({zoom / 2, fmt::format("{:.9g}", axis.first)});
  return ticks;
}

int widest_label(const std::vector<Tick>& ticks) {
  int width = 0;
  for (const Tick& tick : ticks) width = std::max(width, Canvas::text_width(tick.label));
  return width;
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
  canvas.outline(plot);
}

void draw_axes(Canvas& canvas, const Box& plot, const std::vector<Tick>& across,
               const std::vector<Tick>& up) {
  for (const auto& [offset, label] : across) {
    canvas.fill({plot.left + offset, plot.bottom(), 1, tick_length}, Canvas::ink);
    canvas.write(plot.left + offset, plot.bottom() + 2 * label_gap, Anchor::centre, label);
  }
  for (const auto& [offset, label] : up) {
    const int y = plot.bottom() - 1 - offset;
    canvas.fill({plot.left - tick_length, y, tick_length, 1}, Canvas::ink);
    canvas.write(plot.left - label_gap, y, Anchor::right, label);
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
  const std::vector<Tick> across = ticks_of(axes[0], step, zoom);
  const std::vector<Tick> up = ticks_of(axes[1], step, zoom);
  const Box plot{margin + std::max(widest_label(up), widest_label(across) / 2) + label_gap,
                 margin + 5 * line_height / 2, axes[0].samples * zoom, axes[1].samples * zoom};

  const double limit = colour_limit(values);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const Box bar{std::max(plot.right(), 120) + 2 * margin, plot.top, legend_width,
                std::max(plot.height, min_legend_height)};
  const std::vector<Tick> legend = legend_ticks(limit, lowest, highest, bar.height);

  std::vector<std::string> footer = notes;
  footer.insert(footer.begin(),
                fmt::format("this slice spans {:.3g} to {:.3g} {}", lowest, highest, unit));
  const int footer_top = bar.bottom() + 7 * line_height / 2;
  int right = std::max({bar.right() + label_gap + widest_label(legend),
                        bar.left + Canvas::text_width(unit), margin + Canvas::text_width(title)});
  for (const std::string& line : footer) right = std::max(right, margin + Canvas::text_width(line));

  Canvas canvas(right + margin, footer_top + static_cast<int>(footer.size()) * line_height);
  canvas.write(margin, margin, Anchor::left, title);
  draw_samples(canvas, plot, *this, limit);
  draw_axes(canvas, plot, across, up);
  canvas.write(plot.left + plot.width / 2, plot.bottom() + 2 * label_gap + line_height,
               Anchor::centre, fmt::format("{} (Å)", axes[0].name));
  canvas.write(margin, plot.top - line_height, Anchor::left, fmt::format("{} (Å)", axes[1].name));
  draw_legend(canvas, bar, legend);
  canvas.write(bar.left, bar.top - line_height, Anchor::left, unit);
  for (int i = 0; i < std::ssize(footer); ++i) {
    canvas.write(margin, footer_top + i * line_height, Anchor::left, footer[i]);
  }
  return canvas;
}

}  // namespace cutcp
