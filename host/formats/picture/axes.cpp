#include "formats/picture/axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cutcp::picture {

double round_up(double value, std::initializer_list<double> digits) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  for (const double digit : digits) {
    if (digit * power >= value) return digit * power;
  }
  return 10 * power;
}

std::vector<Tick> round_ticks(double start, double end, double pixel, int apart) {
  const double interval = round_up(apart * pixel, {1, 2, 5});
  std::vector<Tick> ticks;
  for (auto n = std::llround(std::ceil(start / interval));; ++n) {
    const double position = static_cast<double>(n) * interval;
    if (position >= end) break;
    ticks.push_back(
        {static_cast<int>((position - start) / pixel), fmt::format("{:.9g}", position)});
  }
  return ticks;
}

std::vector<Tick> position_ticks(double start, double end, double pixel) {
  const int widest = Canvas::text_width(fmt::format("{:.2f}", -std::max(-start, end)));
  return round_ticks(start, end, pixel, std::max(80, widest + label_gap));
}

int widest_label(const std::vector<Tick>& ticks) {
  int width = 0;
  for (const Tick& tick : ticks) width = std::max(width, Canvas::text_width(tick.label));
  return width;
}

int Axes::left() const {
  return margin + std::max(widest_label(up), widest_label(across) / 2) + label_gap;
}

void Axes::draw(Canvas& canvas, const Box& plot) const {
  canvas.outline(plot);
  for (const auto& [offset, label] : across) {
    canvas.fill({plot.left + offset, plot.bottom(), 1, tick_length}, Canvas::ink);
    canvas.write(plot.left + offset, plot.bottom() + 2 * label_gap, Anchor::centre, label);
  }
  for (const auto& [offset, label] : up) {
    const int y = plot.bottom() - 1 - offset;
    canvas.fill({plot.left - tick_length, y, tick_length, 1}, Canvas::ink);
    canvas.write(plot.left - label_gap, y, Anchor::right, label);
  }
  canvas.write(plot.left + plot.width / 2, plot.bottom() + 2 * label_gap + line_height,
               Anchor::centre, across_name);
  canvas.write(margin, plot.top - line_height, Anchor::left, up_name);
}

Canvas canvas_with_notes(int right, int bottom, const std::vector<std::string>& notes) {
  const int top = bottom + 7 * line_height / 2;
  for (const std::string& line : notes) right = std::max(right, margin + Canvas::text_width(line));
  Canvas canvas(right + margin, top + static_cast<int>(notes.size()) * line_height);
  for (int i = 0; i < std::ssize(notes); ++i) {
    canvas.write(margin, top + i * line_height, Anchor::left, notes[i]);
  }
  return canvas;
}

}  // namespace cutcp::picture
