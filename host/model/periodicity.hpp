// The images of a position in a periodic cell. All but the references wrap positions through this.
#pragma once

#include <cstdint>

#include "model/cell.hpp"
#include "model/vec3.hpp"

namespace cutcp {

/// For numbers of less than 63 bits. On x86-64 without SSE4, std::floor is a call.
inline std::int64_t floor_of(double x) {
  const auto truncated = static_cast<std::int64_t>(x);
  return truncated - (x < static_cast<double>(truncated) ? 1 : 0);
}

/// The nearest whole number, for a size under 2^51. It takes two additions, where std::rint may be
/// a call.
inline double nearest_whole(double x) {
  constexpr double no_fraction = 0x1.8p52;
  return (x + no_fraction) - no_fraction;
}

class Periodicity {
 public:
  /// Throws InputError if the cell has no volume.
  explicit Periodicity(const Cell& cell) : edges_(cell.edges), normals_(reciprocal_edges(cell)) {}

  /// A position in multiples of the edges.
  Vec3 fractional(const Vec3& position) const {
    return {dot(normals_[0], position), dot(normals_[1], position), dot(normals_[2], position)};
  }

  /// The distance between the two faces that an edge crosses.
  double width(int edge) const { return 1 / length(normals_[edge]); }

  /// A position, moved by these multiples of the edges.
  Vec3 moved(Vec3 position, const Vec3& multiples) const {
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] += dot(multiples, {edges_[0][axis], edges_[1][axis], edges_[2][axis]});
    }
    return position;
  }

  /// The image in the cell that has this middle.
  Vec3 wrapped(const Vec3& position, const Vec3& middle = {}) const {
    Vec3 back = fractional(difference(position, middle));
    for (double& turns : back) turns = -nearest_whole(turns);
    return moved(position, back);
  }

  /// A box, and the range of each fractional coordinate that covers it.
  struct Window {
    Extent box;
    Extent fractions;

    /// About how many images a position has in the window, or more.
    double images() const {
      double count = 1;
      for (int edge = 0; edge < 3; ++edge) {
        count *= std::max(fractions.high[edge] - fractions.low[edge], 1.0);
      }
      return count;
    }
  };

  Window window(const Extent& box) const {
    Extent fractions;
    for (int edge = 0; edge < 3; ++edge) {
      for (int axis = 0; axis < 3; ++axis) {
        const double low = normals_[edge][axis] * box.low[axis];
        const double high = normals_[edge][axis] * box.high[axis];
        fractions.low[edge] += std::min(low, high);
        fractions.high[edge] += std::max(low, high);
      }
    }
    return {box, fractions};
  }

  /// Calls visit(image) for each image of a position in the window's box. One that lies exactly on
  /// a face may be left out.
  template <class Visit>
  [[gnu::always_inline]] void for_each_image(const Vec3& position, const Window& window,
                                             const Visit& visit) const {
    const Vec3 along = fractional(position);
    const Vec3 last = difference(window.fractions.high, along);
    Vec3 first = difference(window.fractions.low, along);
    for (double& turns : first) turns = nearest_whole(turns + 0.5);
    const auto step = [](const Vec3& from, double turns, const Vec3& edge) {
      return Vec3{from[0] + turns * edge[0], from[1] + turns * edge[1], from[2] + turns * edge[2]};
    };
    // NOLINTBEGIN(bugprone-float-loop-counter): they are whole numbers.
    for (double c = first[2]; c <= last[2]; ++c) {
      const Vec3 layer = step(position, c, edges_[2]);
      for (double b = first[1]; b <= last[1]; ++b) {
        const Vec3 row = step(layer, b, edges_[1]);
        for (double a = first[0]; a <= last[0]; ++a) {
          const Vec3 image = step(row, a, edges_[0]);
          if (holds(window.box, image)) visit(image);
        }
      }
    }
    // NOLINTEND(bugprone-float-loop-counter)
  }

  /// The shortest image of the step from one position to another.
  Vec3 shortest(const Vec3& step) const {
    Vec3 best = wrapped(step);
    // In a slanted cell, the wrapped image need not be the nearest.
    if (2 * length(best) <= least_width_) return best;
    for_each_image(Vec3(best), window(grown({}, length(best))), [&](const Vec3& image) {
      if (dot(image, image) < dot(best, best)) best = image;
    });
    return best;
  }

  double least_width() const { return least_width_; }

 private:
  std::array<Vec3, 3> edges_;
  std::array<Vec3, 3> normals_;
  double least_width_ = std::min({width(0), width(1), width(2)});
};

}  // namespace cutcp
