// Only +, -, *, / and sqrt are used here: IEEE 754 fixes their bits, but not those of sin or cbrt.
#include "cutcp/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "model/checks.hpp"
#include "model/random.hpp"
#include "model/text.hpp"

namespace cutcp {
namespace {

// TIP3P: O-H is 0.9572 Å and H-O-H is 104.52°, so each hydrogen lies this far along the bisector
// and this far across it.
constexpr double along_bisector = 0.585882;
constexpr double across_bisector = 0.756950;
constexpr double hydrogen_charge = 0.417;

// One molecule in a cube this long is 0.997 g/cm³.
constexpr double site_length = 3.1074;
// An oxygen strays this far from its site along each axis, and keeps clear of the others.
constexpr double jitter = 0.55;
constexpr double closest_oxygens = 2.5;
constexpr double closest_other_atoms = 1.5;
constexpr int placement_tries = 40;

// Each cube of this length holds at most one drop.
constexpr double drop_spacing = 40;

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
Molecule place_molecule(const Vec3& site, const std::array<Molecule, 3>& neighbors,
                        Random& random) {
  Molecule best{};
  double best_clearance = -1;
  for (int i = 0; i < placement_tries && best_clearance < 1; ++i) {
    const Molecule molecule = random_molecule(site, random);
    double least = 1;
    for (const Molecule& other : neighbors) least = std::min(least, clearance(molecule, other));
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
  const double radius = std::max(length * random.between(0.1, 0.45), site_length);
  Vec3 center{};
  for (int axis = 0; axis < 3; ++axis) {
    center[axis] = box[axis] * length + random.between(radius, length - radius);
  }
  return distance2(site, center) <= radius * radius;
}

// Molecules sit near the sites of a cubic grid, turned at random.
Frame fill_cube(double side, bool only_drops) {
  // Rounding each axis on its own terms keeps the density within a layer of the liquid's.
  const double exact = side / site_length;
  const auto nx = static_cast<int>(std::round(exact));
  const auto ny = static_cast<int>(std::round(exact * exact / nx));
  const auto nz = static_cast<int>(std::round(exact * exact * exact / (nx * ny)));

  Frame frame{.cell = Cell::from_parameters({side, side, side}, {90, 90, 90})};
  if (!only_drops) {
    require_host_memory(3.0 * nx * ny * nz * sizeof(Atom), "the workload");
    frame.atoms.reserve(std::size_t{3} * nx * ny * nz);
  }
  Random random(1);
  // The last molecule placed in each column along z, with a border that stays far away.
  const Vec3 far{-100, -100, -100};
  const std::size_t row = nx + 1;
  std::vector<Molecule> columns(row * (ny + 1), Molecule{far, far, far});
  for (int z = 0; z < nz; ++z) {
    for (int y = 0; y < ny; ++y) {
      for (int x = 0; x < nx; ++x) {
        const Vec3 site{(x + 0.5) * side / nx, (y + 0.5) * side / ny, (z + 0.5) * side / nz};
        if (only_drops && !in_drop(site, side)) continue;
        const std::size_t here = (y + 1) * row + x + 1;
        columns[here] =
            place_molecule(site, {columns[here], columns[here - 1], columns[here - row]}, random);
        frame.atoms.push_back({columns[here][0], -2 * hydrogen_charge});
        frame.atoms.push_back({columns[here][1], hydrogen_charge});
        frame.atoms.push_back({columns[here][2], hydrogen_charge});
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
