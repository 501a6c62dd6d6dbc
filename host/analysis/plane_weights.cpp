#include "analysis/plane_weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/periodicity.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// The cell of the two shortest translations that stay in the plane, with a third edge of 1 Å along
// the normal. The translations need not be edges: a hexagonal cell repeats along y by 2b - a.
std::optional<Cell> cell_of_plane(const Cell& cell, int normal) {
  constexpr double most_slope = 1e-3;  // Files round their cells.
  constexpr std::array multiples{-2.0, -1.0, 0.0, 1.0, 2.0};
  const Periodicity periodicity(cell);
  std::vector<Vec3> steps;
  for (const double a : multiples) {
    for (const double b : multiples) {
      for (const double c : multiples) {
        Vec3 step = periodicity.moved({}, {a, b, c});
        const double rise = std::abs(std::exchange(step[normal], 0));
        if (rise < most_slope * length(step)) steps.push_back(step);
      }
    }
  }
  std::ranges::stable_sort(steps, {}, length);
  for (const Vec3& step : steps) {
    if (length(cross(steps[0], step)) < 1e-6 * dot(step, step)) continue;
    Cell plane{{steps[0], step, {}}};
    plane.edges[2][normal] = 1;
    return plane;
  }
  return std::nullopt;
}

// A plane through the origin.
class PeriodicPlane {
 public:
  PeriodicPlane(const Lattice& lattice, const Cell& cell, int normal)
      : lattice_(lattice), axes_(axes_in_plane(normal)), periodicity_(cell) {
    Extent covered = grown(lattice.extent(), lattice.spacing / 2);
    covered.low[normal] = -0.25;
    covered.high[normal] = 0.25;
    window_ = periodicity_.window(covered);
  }

  double weight(int column, int row) const {
    // Most squares have the same number of images all over, which a coarse look shows.
    constexpr double corner = 0.499;
    const int middle = images_at(column, row);
    bool is_even = true;
    for (const double right : {-corner, corner}) {
      for (const double up : {-corner, corner}) {
        is_even = is_even && images_at(column + right, row + up) == middle;
      }
    }
    if (is_even) return 1.0 / middle;

    // These samples differ in both coordinates, so they measure a straight cut finely.
    constexpr int samples = 233;
    constexpr int stride = 144;
    double sum = 0;
    for (int n = 0; n < samples; ++n) {
      sum += 1.0 / images_at(column - 0.5 + (n + 0.5) / samples,
                             row - 0.5 + (n * stride % samples + 0.5) / samples);
    }
    return sum / samples;
  }

 private:
  int images_at(double column, double row) const {
    Vec3 position{};
    position[axes_[0]] = lattice_.origin[axes_[0]] + lattice_.spacing * column;
    position[axes_[1]] = lattice_.origin[axes_[1]] + lattice_.spacing * row;
    int images = 0;
    periodicity_.for_each_image(position, window_, [&](const Vec3&) { ++images; });
    return images;
  }

  Lattice lattice_;
  std::array<int, 2> axes_;
  Periodicity periodicity_;
  Periodicity::Window window_;
};

}  // namespace

std::vector<float> periodic_plane_weights(const Lattice& lattice, const Cell& cell, int normal,
                                          const WarningHandler& warn) {
  const char name = std::string_view("xyz")[normal];
  const std::optional<Cell> plane_cell = cell_of_plane(cell, normal);
  if (!plane_cell) {
    if (warn) {
      warn(
          fmt::format("the cell is slanted, and does not repeat within a plane of constant {}, so "
                      "the profile depends on where the lattice lies; choose another `axis`",
                      name));
    }
    return {};
  }

  const int columns = lattice.counts[axes_in_plane(normal)[0]];
  const int rows = lattice.counts[axes_in_plane(normal)[1]];
  require_host_memory(1.0 * sizeof(float) * columns * rows, "the profile");
  std::vector<float> weights(std::size_t{1} * columns * rows);
  const PeriodicPlane plane(lattice, *plane_cell, normal);
  parallel_for(rows, [&](std::int64_t row) {
    for (int column = 0; column < columns; ++column) {
      weights[row * columns + column] =
          static_cast<float>(plane.weight(column, static_cast<int>(row)));
    }
  });

  const double covered = std::accumulate(weights.begin(), weights.end(), 0.0) * lattice.spacing *
                         lattice.spacing / volume_of(*plane_cell);
  if (warn && covered < 0.99) {
    warn(
        fmt::format("the lattice covers only {:.0f}% of each periodic plane of constant {}, so the "
                    "profile is the mean over that part; use more `padding` or larger `counts`",
                    100 * covered, name));
  }
  return weights;
}

}  // namespace cutcp
