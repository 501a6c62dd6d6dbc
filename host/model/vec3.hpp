// Arithmetic on vectors.
#pragma once

#include <cmath>

#include "cutcp/atoms.hpp"

namespace cutcp {

inline double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Vec3& v) {
  return std::sqrt(dot(v, v));
}

}  // namespace cutcp
