// Arithmetic on vectors and boxes.
#pragma once

#include <algorithm>
#include <cmath>

#include "cutcp/atoms.hpp"

namespace cutcp {

inline Vec3 difference(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Vec3 sum_of(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Vec3& v) {
  return std::sqrt(dot(v, v));
}

/// The smallest box around all that was added.
struct Bounds {
  Extent box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

  void add(const Bounds& more) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], more.box.low[axis]);
      box.high[axis] = std::max(box.high[axis], more.box.high[axis]);
    }
  }
  void add(const Vec3& position) { add(Bounds{{position, position}}); }
};

inline Extent grown(Extent box, double margin) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] -= margin;
    box.high[axis] += margin;
  }
  return box;
}

inline double gap_between(const Extent& a, const Extent& b) {
  Vec3 gap{};
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] = std::max({a.low[axis] - b.high[axis], b.low[axis] - a.high[axis], 0.0});
  }
  return length(gap);
}

inline bool holds(const Extent& box, const Vec3& position) {
  const auto inside = [&](int axis) {
    return position[axis] >= box.low[axis] && position[axis] <= box.high[axis];
  };
  return inside(0) && inside(1) && inside(2);
}

}  // namespace cutcp
