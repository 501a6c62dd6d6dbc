#include "model/cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cutcp/error.hpp"
#include "cutcp/lattice.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// Exact for a right angle, so that a rectangular cell stays rectangular.
double cosine(double degrees) {
  return std::sin((90 - degrees) * std::numbers::pi / 180);
}

// One of a cell's three fractional coordinates, and the interval of it that covers a box.
struct Fraction {
  Vec3 gradient{};
  double low = 0;
  double high = 0;

  Fraction(const Vec3& reciprocal_edge, const Extent& box) : gradient(reciprocal_edge) {
    for (int axis = 0; axis < 3; ++axis) {
      low += std::min(gradient[axis] * box.low[axis], gradient[axis] * box.high[axis]);
      high += std::max(gradient[axis] * box.low[axis], gradient[axis] * box.high[axis]);
    }
  }

  // The first and last number of edges by which a position can move into the interval.
  std::array<std::int64_t, 2> shifts(const Vec3& position) const {
    const double fraction = dot(gradient, position);
    return {static_cast<std::int64_t>(std::ceil(low - fraction)),
            static_cast<std::int64_t>(std::floor(high - fraction))};
  }
};

}  // namespace

Cell Cell::from_parameters(const Vec3& lengths, const Vec3& angles) {
  const double cos_alpha = cosine(angles[0]);
  const double cos_beta = cosine(angles[1]);
  const double cos_gamma = cosine(angles[2]);
  const double sin_gamma = std::sqrt(1 - cos_gamma * cos_gamma);
  const double y = (cos_alpha - cos_beta * cos_gamma) / sin_gamma;
  const double z = std::sqrt(1 - cos_beta * cos_beta - y * y);
  const auto [a, b, c] = lengths;
  if (!(a > 0 && b > 0 && c > 0 && std::isfinite(a * b * c) && z > 1e-6)) {
    throw InputError(fmt::format("a cell of {} × {} × {} Å at {}°, {}°, {}° has no volume", a, b, c,
                                 angles[0], angles[1], angles[2]));
  }
  return {{Vec3{a, 0, 0}, Vec3{b * cos_gamma, b * sin_gamma, 0}, Vec3{c * cos_beta, c * y, c * z}}};
}

Extent Cell::extent() const {
  Extent box;
  for (const Vec3& edge : edges) {
    for (int axis = 0; axis < 3; ++axis) {
      (edge[axis] < 0 ? box.low : box.high)[axis] += edge[axis];
    }
  }
  return box;
}

double volume_of(const Cell& cell) {
  const double volume = dot(cross(cell.edges[0], cell.edges[1]), cell.edges[2]);
  if (!std::isnormal(volume)) throw InputError("the periodic cell has no volume");
  return std::abs(volume);
}

std::array<Vec3, 3> reciprocal_edges(const Cell& cell) {
  volume_of(cell);
  std::array<Vec3, 3> normals{};
  for (int edge = 0; edge < 3; ++edge) {
    normals[edge] = cross(cell.edges[(edge + 1) % 3], cell.edges[(edge + 2) % 3]);
    const double volume = dot(normals[edge], cell.edges[edge]);
    for (double& x : normals[edge]) x /= volume;
  }
  return normals;
}

Atoms periodic_images(std::span<const Atom> atoms, const Cell& cell, const Lattice& lattice,
                      const Settings& settings) {
  lattice.validate();
  settings.validate();
  if (settings.is_full_range()) {
    throw InputError("every image adds to a full-range potential; give the settings a `cell`");
  }
  return images_near(atoms, cell, lattice.extent(), settings.cutoff_radius());
}

void require_room_for_images(double count) {
  if (count > static_cast<double>(max_atoms)) {
    throw InputError(fmt::format(
        "the periodic cell is so small that about {:.2g} images reach the lattice, past the limit "
        "of {} atoms; check the cell, or use a smaller `cutoff` or `counts`",
        count, max_atoms));
  }
  require_host_memory(2 * count * sizeof(Atom), "the periodic images");
}

Atoms images_near(std::span<const Atom> atoms, const Cell& cell, Extent box, double reach) {
  box = grown(box, reach);
  const auto [along_a, along_b, along_c] = reciprocal_edges(cell);
  const std::array<Fraction, 3> fractions{{{along_a, box}, {along_b, box}, {along_c, box}}};

  auto expected = static_cast<double>(atoms.size());
  for (const Fraction& fraction : fractions) expected *= std::max(fraction.high - fraction.low, 1.);
  require_room_for_images(expected);

  const auto add_images = [&](const Atom& atom, Atoms& images) {
    const auto [first_a, last_a] = fractions[0].shifts(atom.position);
    const auto [first_b, last_b] = fractions[1].shifts(atom.position);
    const auto [first_c, last_c] = fractions[2].shifts(atom.position);
    for (std::int64_t c = first_c; c <= last_c; ++c) {
      for (std::int64_t b = first_b; b <= last_b; ++b) {
        for (std::int64_t a = first_a; a <= last_a; ++a) {
          const Vec3 shift{static_cast<double>(a), static_cast<double>(b), static_cast<double>(c)};
          Atom image = atom;
          bool reaches = true;
          for (int axis = 0; axis < 3; ++axis) {
            double& x = image.position[axis];
            x += dot(shift, {cell.edges[0][axis], cell.edges[1][axis], cell.edges[2][axis]});
            reaches = reaches && x >= box.low[axis] && x <= box.high[axis];
          }
          if (reaches) images.push_back(image);
        }
      }
    }
  };

  constexpr std::size_t chunk = 1 << 12;
  std::vector<Atoms> parts(atoms.size() / chunk + 1);
  in_chunks(atoms.size(), chunk, [&](std::size_t first, std::size_t end) {
    Atoms part;
    for (std::size_t index = first; index < end; ++index) {
      require_valid(atoms[index], index);
      if (atoms[index].charge != 0) add_images(atoms[index], part);
    }
    parts[first / chunk] = std::move(part);
  });
  Atoms images;
  images.reserve(static_cast<std::size_t>(1.05 * expected));
  for (const Atoms& part : parts) images.insert(images.end(), part.begin(), part.end());
  return images;
}

}  // namespace cutcp
