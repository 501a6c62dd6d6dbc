// Draws values along one of a lattice's axes as a curve.
#pragma once

#include <string>
#include <vector>

#include "formats/picture/axes.hpp"

namespace cutcp {

struct CurvePicture {
  PictureAxis axis;
  double step = 0;             ///< between samples, in Å
  std::vector<double> values;  ///< a NaN leaves a gap
  std::string label;           ///< of the values, with their unit
  std::vector<std::string> notes;

  Canvas draw() const;
};

}  // namespace cutcp
