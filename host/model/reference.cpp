#include "model/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "model/valid_atom.hpp"
#include "support/parallel.hpp"

namespace cutcp {

Reference::Reference(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings)
    : lattice_(lattice), settings_(settings) {
  lattice.validate();
  settings.validate();
  // The boxes cover the lattice and a cutoff around it, with at most 256 along an axis.
  Vec3 lengths{};
  for (int axis = 0; axis < 3; ++axis) {
    lengths[axis] = (lattice.counts[axis] - 1) * lattice.spacing + 2 * settings.cutoff;
  }
  box_length_ =
      std::max({settings.cutoff / 3, lengths[0] / 255, lengths[1] / 255, lengths[2] / 255});
  for (int axis = 0; axis < 3; ++axis) {
    boxes_[axis] = static_cast<int>(lengths[axis] / box_length_) + 1;
  }

  const auto for_each_in_reach = [&](const auto& visit) {
    for (std::size_t index = 0; index < atoms.size(); ++index) {
      Atom atom = atoms[index];
      require_valid(atom, index);
      bool in_reach = atom.charge != 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double x = atom.position[axis] -= lattice.origin[axis];
        in_reach = in_reach && x > -settings.cutoff && x + settings.cutoff < lengths[axis];
      }
      if (!in_reach) continue;
      const auto [x, y, z] = atom.position;
      visit(atom, box_index(box_along(0, x), box_along(1, y), box_along(2, z)));
    }
  };
  // A counting sort: each box's end moves down to its start as its atoms are placed.
  box_start_.assign(box_index(0, 0, boxes_[2]) + 1, 0);
  for_each_in_reach([&](const Atom&, std::size_t box) { ++box_start_[box]; });
  std::partial_sum(box_start_.begin(), box_start_.end(), box_start_.begin());
  atoms_.resize(box_start_.back());
  for_each_in_reach([&](const Atom& atom, std::size_t box) { atoms_[--box_start_[box]] = atom; });
}

int Reference::box_along(int axis, double position) const {
  const auto box = static_cast<int>((position + settings_.cutoff) / box_length_);
  return std::clamp(box, 0, boxes_[axis] - 1);
}

std::size_t Reference::box_index(int x, int y, int z) const {
  return (static_cast<std::size_t>(z) * boxes_[1] + y) * boxes_[0] + x;
}

PointSum Reference::sum_at(int i, int j, int k) const {
  const double a = settings_.cutoff;
  const Vec3 p{i * lattice_.spacing, j * lattice_.spacing, k * lattice_.spacing};
  std::array<int, 3> low{};
  std::array<int, 3> high{};
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = box_along(axis, p[axis] - a);
    high[axis] = box_along(axis, p[axis] + a);
  }

  PointSum sum{.nearest = std::numeric_limits<double>::infinity()};
  for (int z = low[2]; z <= high[2]; ++z) {
    for (int y = low[1]; y <= high[1]; ++y) {
      const std::size_t end = box_start_[box_index(high[0], y, z) + 1];
      for (std::size_t n = box_start_[box_index(low[0], y, z)]; n < end; ++n) {
        const auto& [position, q] = atoms_[n];
        const double dx = position[0] - p[0];
        const double dy = position[1] - p[1];
        const double dz = position[2] - p[2];
        const double r2 = dx * dx + dy * dy + dz * dz;
        if (r2 >= a * a) continue;
        const double r = std::sqrt(r2);
        sum.nearest = std::min(sum.nearest, r);
        if (r == 0) continue;
        const double inverse_r = 1 / r;
        const double s = 1 - r2 * (1 / (a * a));
        const double term = q * s * s * inverse_r;
        sum.value += term;
        sum.magnitude += std::abs(term);
        sum.steepness += std::abs(q) * inverse_r * inverse_r;
      }
    }
  }
  return sum;
}

void Reference::fill(PlaneRange planes, Precision precision, double excluded_value,
                     std::span<std::byte> out) const {
  const int nx = lattice_.counts[0];
  const int ny = lattice_.counts[1];
  parallel_for(std::int64_t{ny} * planes.count, [&](std::int64_t row) {
    for (int i = 0; i < nx; ++i) {
      const PointSum sum =
          sum_at(i, static_cast<int>(row % ny), planes.first + static_cast<int>(row / ny));
      const double value = sum.nearest < settings_.exclusion_radius() ? excluded_value : sum.value;
      if (precision == Precision::float32) {
        reinterpret_cast<float*>(out.data())[row * nx + i] = static_cast<float>(value);
      } else {
        reinterpret_cast<double*>(out.data())[row * nx + i] = value;
      }
    }
  });
}

}  // namespace cutcp
