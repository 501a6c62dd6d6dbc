// Draws one plane of a map, with axes and a legend.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/picture/axes.hpp"

namespace cutcp {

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
