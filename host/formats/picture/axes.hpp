// What all pictures have around their plot: axes with ticks, and lines of notes.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "formats/picture/canvas.hpp"

namespace cutcp {

/// The samples along one of a lattice's axes.
struct PictureAxis {
  char name = 'x';
  int samples = 0;
  double first = 0;  ///< where the first sample lies, in Å
};

namespace picture {

// In pixels.
inline constexpr int margin = 20;
inline constexpr int line_height = 24;
inline constexpr int tick_length = 5;
inline constexpr int label_gap = 10;

struct Tick {
  int offset;  ///< in pixels along the axis
  std::string label;
};

/// The least of `digits` times a power of ten that is no less than `value`.
double round_up(double value, std::initializer_list<double> digits);

/// Round values from `start` up to `end`, at least `apart` pixels from each other. One pixel spans
/// `pixel` of the values.
std::vector<Tick> round_ticks(double start, double end, double pixel, int apart);
/// The same for positions in Å, with room for their labels side by side.
std::vector<Tick> position_ticks(double start, double end, double pixel);
int widest_label(const std::vector<Tick>& ticks);

/// The frame around a plot, its ticks, and the names of its two axes.
struct Axes {
  std::vector<Tick> across;
  std::vector<Tick> up;
  std::string across_name;
  std::string up_name;

  /// Where the plot can start.
  int left() const;
  void draw(Canvas& canvas, const Box& plot) const;
};

/// A canvas that reaches to `right`, with lines of notes under a plot that ends at `bottom`.
Canvas canvas_with_notes(int right, int bottom, const std::vector<std::string>& notes);

}  // namespace picture
}  // namespace cutcp
