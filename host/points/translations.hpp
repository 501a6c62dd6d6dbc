// The sums of whole multiples of three vectors: the steps from an atom to its images in a periodic
// cell, or the waves that fit the cell.
#pragma once

#include <cmath>
#include <cstdint>

#include "model/cell.hpp"
#include "model/vec3.hpp"

namespace cutcp {

class Translations {
 public:
  using Multiples = std::array<std::int64_t, 3>;

  explicit Translations(const Cell& cell) : edges_(cell.edges), normals_(reciprocal_edges(cell)) {}

  /// A position in multiples of the edges.
  Vec3 along_edges(const Vec3& position) const {
    return {dot(normals_[0], position), dot(normals_[1], position), dot(normals_[2], position)};
  }

  template <class Number>
  Vec3 moved(Vec3 position, const std::array<Number, 3>& multiples) const {
    for (int edge = 0; edge < 3; ++edge) {
      for (int axis = 0; axis < 3; ++axis) {
        position[axis] += static_cast<double>(multiples[edge]) * edges_[edge][axis];
      }
    }
    return position;
  }

  /// The image in the cell whose middle is the origin.
  Vec3 wrapped(const Vec3& position) const {
    const auto [a, b, c] = along_edges(position);
    return moved(position, Vec3{-std::rint(a), -std::rint(b), -std::rint(c)});
  }

  /// Calls visit(image, multiples) for each image of a position within `radius` of the origin.
  template <class Visit>
  void for_each_image(const Vec3& position, double radius, const Visit& visit) const {
    const Vec3 along = along_edges(position);
    Multiples first{};
    Multiples last{};
    for (int edge = 0; edge < 3; ++edge) {
      const double span = radius * length(normals_[edge]);
      first[edge] = static_cast<std::int64_t>(std::ceil(-span - along[edge]));
      last[edge] = static_cast<std::int64_t>(std::floor(span - along[edge]));
    }
    for (std::int64_t c = first[2]; c <= last[2]; ++c) {
      for (std::int64_t b = first[1]; b <= last[1]; ++b) {
        for (std::int64_t a = first[0]; a <= last[0]; ++a) {
          const Vec3 image = moved(position, Multiples{a, b, c});
          if (dot(image, image) <= radius * radius) visit(image, Multiples{a, b, c});
        }
      }
    }
  }

 private:
  std::array<Vec3, 3> edges_;
  std::array<Vec3, 3> normals_;
};

}  // namespace cutcp
