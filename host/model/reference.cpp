#include "model/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "cutcp/error.hpp"
#include "model/cell.hpp"
#include "model/potential.hpp"
#include "model/valid_atom.hpp"
#include "support/parallel.hpp"
#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

PointSum divided(PointSum sum, double dielectric) {
  for (double* part : {&sum.value, &sum.magnitude, &sum.steepness, &sum.charge})
    *part /= dielectric;
  return sum;
}

// Each atom adds its terms to the stretch that it reaches of the row at y and z. The cutoff is a.
CUTCP_WIDE_LOOPS std::vector<PointSum> short_range_sums(
    const std::vector<std::span<const Atom>>& layers, const Lattice& lattice, double y, double z,
    double a) {
  const int nx = lattice.counts[0];
  const double h = lattice.spacing;
  const double inverse_a2 = 1 / (a * a);
  const auto point_after = [&](double x) {
    return static_cast<int>(std::clamp(x / h + 1, 0.0, 1.0 * nx));
  };
  std::vector<double> value(nx), magnitude(nx), steepness(nx), charge(nx), nearest2(nx, HUGE_VAL);
  for (const std::span<const Atom> layer : layers) {
    for (Atom atom : layer) {
      const auto [position, q] = atom;
      const double across2 = std::pow(position[1] - y, 2) + std::pow(position[2] - z, 2);
      if (across2 >= a * a) continue;
      const double along = std::sqrt(a * a - across2);
      const double x = position[0];
      for (int i = point_after(x - along), end = point_after(x + along); i < end; ++i) {
        const double r2 = (i * h - x) * (i * h - x) + across2;
        const double inverse_r = 1 / std::sqrt(r2);
        const double s = 1 - r2 * inverse_a2;
        const double term = q * s * s * inverse_r;
        value[i] += term;
        magnitude[i] += std::abs(term);
        steepness[i] += std::abs(q) * inverse_r * inverse_r;
        charge[i] += std::abs(q);
        nearest2[i] = std::min(nearest2[i], r2);
      }
    }
  }
  std::vector<PointSum> sums(nx);
  for (int i = 0; i < nx; ++i)
    sums[i] = {value[i], magnitude[i], steepness[i], charge[i], std::sqrt(nearest2[i])};
  return sums;
}

}  // namespace

Reference::Reference(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
                     double neighborhood)
    : lattice_(lattice),
      settings_(settings),
      neighborhood_(neighborhood),
      reach_(settings.cutoff_radius()) {
  lattice.validate();
  settings.validate();
  if (settings.potential == Potential::poisson_boltzmann)
    throw InputError("`potential` pb has no reference sum; PbSolver solves and verifies it");
  for (std::size_t index = 0; index < atoms.size(); ++index) require_valid(atoms[index], index);
  if (settings.is_full_range() && settings.cell) {
    ewald_.emplace(atoms, settings);
    reach_ = std::max({ewald_->reach(), neighborhood, settings.exclusion_radius() + 1});
  } else if (settings.is_full_range()) {
    reach_ = 1e3 * max_coordinate;
  }
  if (settings.cell) {
    sort_into_boxes(images_near(atoms, *settings.cell, lattice.extent(), reach_));
  } else {
    sort_into_boxes(atoms);
  }
}

void Reference::sort_into_boxes(std::span<const Atom> atoms) {
  // The boxes cover the lattice and the reach around it, with at most 256 along an axis.
  Vec3 lengths{};
  for (int axis = 0; axis < 3; ++axis) {
    lengths[axis] = (lattice_.counts[axis] - 1) * lattice_.spacing + 2 * reach_;
  }
  box_length_ = std::max({reach_ / 3, lengths[0] / 255, lengths[1] / 255, lengths[2] / 255});
  for (int axis = 0; axis < 3; ++axis) {
    boxes_[axis] = static_cast<int>(lengths[axis] / box_length_) + 1;
  }

  const auto for_each_in_reach = [&](const auto& visit) {
    for (Atom atom : atoms) {
      bool in_reach = atom.charge != 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double x = atom.position[axis] -= lattice_.origin[axis];
        in_reach = in_reach && x > -reach_ && x + reach_ < lengths[axis];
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
  const auto box = static_cast<int>((position + reach_) / box_length_);
  return std::clamp(box, 0, boxes_[axis] - 1);
}

std::size_t Reference::box_index(int x, int y, int z) const {
  return (static_cast<std::size_t>(z) * boxes_[1] + y) * boxes_[0] + x;
}

// A point leaves out the atom that it sits on. Ewald's waves hold a part of that atom's term.
double Reference::on_atom(double r) const {
  return ewald_ ? ewald_->pair_without_atom(r).potential : 0;
}

template <class Term>
PointSum Reference::sum_in_reach(const Vec3& p, const Term& term) const {
  const double a = reach_;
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
        if (settings_.smear == 0 && std::abs(r - on_atom_distance) < 2e-6) sum.is_tie = true;
        // The error that a smeared charge can make does not grow inside its cloud.
        const double distance = std::max(r, settings_.smear);
        const bool is_on_atom = distance <= on_atom_distance;
        const double inverse_r = is_on_atom ? 2 : 1 / distance;
        const double value = is_on_atom ? q * on_atom(r) : term(q, r, r2, inverse_r);
        sum.value += value;
        sum.magnitude += std::abs(settings_.is_full_range() ? q * inverse_r : value);
        sum.charge += r < neighborhood_ ? std::abs(q) : 0;
        sum.steepness += std::abs(q) * inverse_r * inverse_r;
      }
    }
  }
  return sum;
}

std::vector<PointSum> Reference::short_range_row(int j, int k) const {
  const double y = j * lattice_.spacing;
  const double z = k * lattice_.spacing;
  std::vector<std::span<const Atom>> layers;
  for (int box = box_along(2, z - reach_); box <= box_along(2, z + reach_); ++box) {
    layers.emplace_back(
        atoms_.data() + box_start_[box_index(0, box_along(1, y - reach_), box)],
        atoms_.data() + box_start_[box_index(0, box_along(1, y + reach_) + 1, box)]);
  }
  std::vector<PointSum> sums = short_range_sums(layers, lattice_, y, z, reach_);
  for (int i = 0; i < std::ssize(sums); ++i) {
    if (sums[i].nearest < 2 * on_atom_distance) sums[i] = sum_in_vacuum(i, j, k);
  }
  return sums;
}

PointSum Reference::sum_at(int i, int j, int k) const {
  return divided(sum_in_vacuum(i, j, k), settings_.dielectric_constant());
}

std::vector<PointSum> Reference::sum_row(int j, int k) const {
  std::vector<PointSum> sums(lattice_.counts[0]);
  if (!settings_.is_full_range()) sums = short_range_row(j, k);
  for (int i = 0; i < std::ssize(sums); ++i) {
    sums[i] = settings_.is_full_range() ? sum_at(i, j, k)
                                        : divided(sums[i], settings_.dielectric_constant());
  }
  return sums;
}

PointSum Reference::sum_in_vacuum(int i, int j, int k) const {
  const Vec3 p{i * lattice_.spacing, j * lattice_.spacing, k * lattice_.spacing};
  if (ewald_) {
    PointSum sum =
        sum_in_reach(p, [&](double q, double r, double, double) { return q * ewald_->pair(r); });
    sum.value += ewald_->waves(lattice_.position(i, j, k));
    return sum;
  }
  if (settings_.smear > 0) {
    const double rate = cloud_rate(settings_.smear);
    return sum_in_reach(
        p, [&](double q, double r, double, double) { return q * cloud_potential(rate, r); });
  }
  if (settings_.potential == Potential::coulomb) {
    return sum_in_reach(p,
                        [](double q, double, double, double inverse_r) { return q * inverse_r; });
  }
  if (settings_.potential == Potential::screened) {
    const double screening = screening_of(settings_);
    return sum_in_reach(p, [&](double q, double r, double, double inverse_r) {
      return q * std::exp(-screening * r) * inverse_r;
    });
  }
  const double inverse_cutoff2 = 1 / (reach_ * reach_);
  return sum_in_reach(p, [&](double q, double, double r2, double inverse_r) {
    const double s = 1 - r2 * inverse_cutoff2;
    return q * s * s * inverse_r;
  });
}

void Reference::fill(PlaneRange planes, Precision precision, double excluded_value,
                     std::span<std::byte> out) const {
  const int nx = lattice_.counts[0];
  const int ny = lattice_.counts[1];
  parallel_for(std::int64_t{ny} * planes.count, [&](std::int64_t row) {
    const std::vector<PointSum> sums =
        sum_row(static_cast<int>(row % ny), planes.first + static_cast<int>(row / ny));
    for (int i = 0; i < nx; ++i) {
      const PointSum& sum = sums[i];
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
