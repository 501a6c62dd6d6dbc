// Draws one plane of a map, with axes and a legend.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/picture/canvas.hpp"

namespace cutcp {

struct PictureAxis {
  char name = 'x';
  int samples = 0;
  double first = 0;  ///< where the first sample lies, in Å
};

struct SlicePicture {
  std::array<PictureAxis, 2> axes;  ///< rightwards, then upwards
  double step = 0;                  ///< between samples, in Å
  std::vector<float> values;        ///< the first axis runs fastest
  std::string title;
  std::string unit;
  std::vector<std::string> notes;

  /// Red is negative and blue positive, as is usual for electrostatics.
  Canvas draw() const;
};

}  // namespace cutcp
