// Only +, -, *, / and sqrt are used here: IEEE 754 fixes their bits, but not those of sin or cbrt.
#include "cutcp/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "cutcp/error.hpp"
#include "cutcp/internal/steps.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

// TIP3P: O-H is 0.9572 Å and H-O-H is 104.52°, so each hydrogen lies this far along the bisector
// and this far across it.
constexpr double along_bisector = 0.585882;
constexpr double across_bisector = 0.756950;
constexpr double hydrogen_charge = 0.417;

// Two molecules in a cube this long are 0.997 g/cm³.
constexpr double unit_length = 3.9151;
// An oxygen strays this far from its site along each axis, and keeps clear of the others. As in
// real water, about 2.6% of the atoms then come after the eighth in a 4 Å bin.
constexpr double jitter = 0.7;
constexpr double closest_oxygens = 2.5;
constexpr double closest_other_atoms = 1.5;
constexpr int placement_tries = 40;

// Each cube of this length holds at most one drop.
constexpr double drop_spacing = 40;
// A drop of this radius holds a site wherever it lies.
constexpr double smallest_drop = 3.1;

using Molecule = std::array<Vec3, 3>;

double distance2(const Vec3& a, const Vec3& b) {
  const Vec3 d{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

Vec3 random_direction(Random& random) {
  for (;;) {
    const Vec3 v{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    const double length = std::sqrt(distance2(v, {}));
    if (length > 0.1 && length <= 1) return {v[0] / length, v[1] / length, v[2] / length};
  }
}

Molecule random_molecule(const Vec3& site, Random& random) {
  const Vec3 u = random_direction(random);
  Vec3 v{};
  double length = 0;
  while (length < 0.1) {
    const Vec3 w = random_direction(random);
    v = {u[1] * w[2] - u[2] * w[1], u[2] * w[0] - u[0] * w[2], u[0] * w[1] - u[1] * w[0]};
    length = std::sqrt(distance2(v, {}));
  }
  Molecule molecule{};
  for (int axis = 0; axis < 3; ++axis) {
    const double oxygen = site[axis] + random.between(-jitter, jitter);
    const double between_hydrogens = oxygen + along_bisector * u[axis];
    const double across = across_bisector * v[axis] / length;
    molecule[0][axis] = std::round(1000 * oxygen) / 1000;
    molecule[1][axis] = std::round(1000 * (between_hydrogens + across)) / 1000;
    molecule[2][axis] = std::round(1000 * (between_hydrogens - across)) / 1000;
  }
  return molecule;
}

bool is_inside(const Molecule& molecule, double side) {
  return std::all_of(molecule.begin(), molecule.end(), [&](const Vec3& p) {
    return std::min({p[0], p[1], p[2]}) > 0 && std::max({p[0], p[1], p[2]}) < side;
  });
}

// How much room two molecules leave each other: 1 or more if they do not clash.
double clearance(const Molecule& a, const Molecule& b) {
  double least = distance2(a[0], b[0]) / (closest_oxygens * closest_oxygens);
  for (const Vec3& p : a) {
    for (const Vec3& q : b) {
      least = std::min(least, distance2(p, q) / (closest_other_atoms * closest_other_atoms));
    }
  }
  return least;
}

// Of several tries, the first that clashes with no neighbour, or else the one that clashes least.
Molecule place_molecule(const Vec3& site, double side,
                        std::initializer_list<const Molecule*> neighbors, Random& random) {
  Molecule best{};
  double best_clearance = -1;
  for (int i = 0; i < placement_tries && best_clearance < 1; ++i) {
    Molecule molecule = random_molecule(site, random);
    while (!is_inside(molecule, side)) molecule = random_molecule(site, random);
    double least = 1;
    for (const Molecule* other : neighbors) least = std::min(least, clearance(molecule, *other));
    if (least > best_clearance) {
      best = molecule;
      best_clearance = least;
    }
  }
  return best;
}

// The cube is cut into boxes, and most hold one drop of random size at a random place.
bool in_drop(const Vec3& site, double side) {
  const double boxes = std::ceil(side / drop_spacing);
  const double length = side / boxes;
  Vec3 box{};
  for (int axis = 0; axis < 3; ++axis) box[axis] = std::floor(site[axis] / length);
  const auto index = static_cast<std::uint64_t>((box[2] * boxes + box[1]) * boxes + box[0]);
  Random random(index);
  if (index != 0 && random.below(3) == 0) return false;
  const double radius = std::max(length * random.between(0.1, 0.45), smallest_drop);
  Vec3 center{};
  for (int axis = 0; axis < 3; ++axis) {
    center[axis] = box[axis] * length + random.between(radius, length - radius);
  }
  return distance2(site, center) <= radius * radius;
}

// Molecules sit near the sites of a body-centred cubic grid, turned at random: square layers, every
// other one moved by half a step. A simple cubic grid would fill bins far less evenly than a
// liquid.
Frame fill_cube(double side, bool only_drops) {
  // Rounding each axis on its own terms keeps the density within a layer of the liquid's.
  const double exact = side / unit_length;
  const auto nx = static_cast<int>(std::round(exact));
  const auto ny = static_cast<int>(std::round(exact * exact / nx));
  const auto nz = 2 * static_cast<int>(std::round(exact * exact * exact / (nx * ny)));

  Frame frame{.cell = Cell::from_parameters({side, side, side}, {90, 90, 90})};
  if (!only_drops) {
    require_host_memory(3.0 * nx * ny * nz * sizeof(Atom), "the workload");
    frame.atoms.reserve(std::size_t{3} * nx * ny * nz);
  }
  Random random(1);
  // The last molecules placed in an even and in an odd layer, with a border that stays far away.
  const Vec3 far{-100, -100, -100};
  const std::size_t row = nx + 2;
  std::vector<Molecule> layer(row * (ny + 2), Molecule{far, far, far});
  std::vector<Molecule> below = layer;
  for (int z = 0; z < nz; ++z) {
    layer.swap(below);
    const bool odd = z % 2 == 1;
    const double shift = odd ? 0.75 : 0.25;
    for (int y = 0; y < ny; ++y) {
      for (int x = 0; x < nx; ++x) {
        const Vec3 site{(x + shift) * side / nx, (y + shift) * side / ny, (z + 0.5) * side / nz};
        if (only_drops && !in_drop(site, side)) continue;
        const std::size_t here = (y + 1) * row + x + 1;
        const std::size_t under = odd ? here : here - row - 1;
        layer[here] =
            place_molecule(site, side,
                           {&layer[here], &layer[here - 1], &layer[here - row], &below[under],
                            &below[under + 1], &below[under + row], &below[under + row + 1]},
                           random);
        frame.atoms.push_back({layer[here][0], -2 * hydrogen_charge});
        frame.atoms.push_back({layer[here][1], hydrogen_charge});
        frame.atoms.push_back({layer[here][2], hydrogen_charge});
        frame.elements.insert(frame.elements.end(), {8, 1, 1});
      }
    }
  }
  return frame;
}

}  // namespace

bool is_workload(std::string_view name) {
  return name.starts_with("water:") || name.starts_with("droplets:");
}

Frame make_workload(std::string_view name) {
  const std::optional<double> side = parse_number(name.substr(name.find(':') + 1));
  if (!is_workload(name) || !side) {
    throw InputError(fmt::format(
        "'{}' is no workload; write water:SIDE or droplets:SIDE, with the side in Å", name));
  }
  require_range("a workload's side", *side, 4, 1500);
  return fill_cube(*side, name.starts_with("droplets:"));
}

}  // namespace cutcp
