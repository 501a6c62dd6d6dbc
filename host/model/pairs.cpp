#include "model/pairs.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "support/parallel.hpp"

namespace cutcp {
namespace {

// The indices from 0 to count - 1 that lie strictly within `radius` of `center`.
struct Run {
  int first;
  int end;

  // Truncation rounds down once the values are clamped to be positive, and costs less than floor.
  Run(double center, double radius, int count)
      : first(static_cast<int>(std::min(std::max(center - radius + 1, 0.0), 1.0 * count))),
        end(count -
            static_cast<int>(std::min(std::max(count - (center + radius), 0.0), 1.0 * count))) {}
};

// An atom's sphere holds one run of points in each row along x. Lengths are in spacings.
std::int64_t points_in_sphere(const Vec3& center, double radius, const std::array<int, 3>& counts) {
  std::int64_t points = 0;
  const Run planes(center[2], radius, counts[2]);
  for (int k = planes.first; k < planes.end; ++k) {
    const double disc2 = std::max(radius * radius - (k - center[2]) * (k - center[2]), 0.0);
    const Run rows(center[1], std::sqrt(disc2), counts[1]);
    for (int j = rows.first; j < rows.end; ++j) {
      const double half_chord = std::sqrt(std::max(disc2 - (j - center[1]) * (j - center[1]), 0.0));
      const Run run(center[0], half_chord, counts[0]);
      points += std::max(run.end - run.first, 0);
    }
  }
  return points;
}

}  // namespace

std::int64_t count_pairs(std::span<const Atom> atoms, const Lattice& lattice, double cutoff) {
  constexpr std::int64_t chunk = 256;
  std::atomic<std::int64_t> pairs = 0;
  parallel_for((std::ssize(atoms) + chunk - 1) / chunk, [&](std::int64_t index) {
    std::int64_t found = 0;
    for (std::int64_t n = index * chunk;
         n < std::min<std::int64_t>((index + 1) * chunk, std::ssize(atoms)); ++n) {
      if (atoms[n].charge == 0) continue;
      Vec3 center{};
      for (int axis = 0; axis < 3; ++axis) {
        center[axis] = (atoms[n].position[axis] - lattice.origin[axis]) / lattice.spacing;
      }
      found += points_in_sphere(center, cutoff / lattice.spacing, lattice.counts);
    }
    pairs += found;
  });
  return pairs;
}

}  // namespace cutcp
