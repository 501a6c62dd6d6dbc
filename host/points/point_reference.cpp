#include "points/point_reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/cell.hpp"
#include "model/ewald.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/callbacks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

Vec3 from_to(const Atom& atom, const Vec3& point) {
  return {point[0] - atom.position[0], point[1] - atom.position[1], point[2] - atom.position[2]};
}

class PointReference {
 public:
  explicit PointReference(const PointTask& task)
      : task_(task), settings_(task.settings), screening_(screening_of(settings_)) {
    // The margin is for the bound: rounding can bring an atom inside the cutoff.
    if (!settings_.is_full_range()) neighborhood_ = 1.01 * settings_.cutoff_radius();
    if (!task.is_ewald()) return;
    const double volume = volume_of(*settings_.cell);
    neighborhood_ = std::cbrt(volume) / 2;
    // Fewer points can afford more pairs, which saves waves.
    const double stretch = std::pow(500.0 / static_cast<double>(task.points.size()), 1.0 / 6);
    ewald_.emplace(task.atoms, settings_, std::max(neighborhood_ * std::max(stretch, 1.0), 4.0));

    const auto& [a, b, c] = settings_.cell->edges;
    const double longest = std::max({length(a), length(b), length(c)});
    double density = 0;
    for (const Atom& atom : task.atoms) density += std::abs(atom.charge) / volume;
    far_images_ = {density * longest * longest, density * longest, 0};
  }

  ReferenceSum at(std::size_t index) const {
    const Vec3& point = task_.points[index];
    ReferenceSum sum{.magnitudes = far_images_};
    const double reach = std::max(ewald_ ? ewald_->reach() : 0, neighborhood_);
    Atoms images;
    if (settings_.cell) images = images_near(task_.atoms, *settings_.cell, {point, point}, reach);
    for (const Atom& atom : settings_.cell ? std::span<const Atom>(images) : task_.atoms) {
      const Vec3 offset = from_to(atom, point);
      const double r = length(offset);
      if (atom.charge == 0 || r > reach) continue;
      add(atom.charge, ewald_ ? ewald_pair(r) : whole(r), offset, sum);
      if (r < neighborhood_) add_magnitudes(atom.charge, r, sum);
    }
    if (ewald_) {
      sum.potential += ewald_->waves(point);
      const Vec3 field = ewald_->wave_field(point);
      for (int axis = 0; axis < 3; ++axis) sum.field[axis] += field[axis];
      sum.magnitudes[0] += std::abs(sum.potential);
    }
    if (task_.has_groups()) take_away_group(task_.groups.of_points[index], point, sum);
    const double dielectric = settings_.dielectric_constant();
    sum.potential /= dielectric;
    for (Vec3* parts : {&sum.field, &sum.magnitudes, &sum.damped_magnitudes}) {
      for (double& part : *parts) part /= dielectric;
    }
    return sum;
  }

 private:
  Radial whole(double r) const {
    if (settings_.smear > 0) {
      const double rate = cloud_rate(settings_.smear);
      return {cloud_potential(rate, r), cloud_field(rate, r)};
    }
    if (r <= on_atom_distance) return {};
    if (settings_.potential == Potential::coulomb) return {1 / r, 1 / (r * r)};
    if (settings_.potential == Potential::screened) {
      const double potential = std::exp(-screening_ * r) / r;
      return {potential, potential * (1 / r + screening_)};
    }
    const double cutoff2 = settings_.cutoff_radius() * settings_.cutoff_radius();
    const double s = std::max(1 - r * r / cutoff2, 0.0);
    return {s * s / r, s * s / (r * r) + 4 * s / cutoff2};
  }

  Radial ewald_pair(double r) const {
    if (r <= on_atom_distance && settings_.smear == 0) return ewald_->pair_without_atom(r);
    return {ewald_->pair(r), ewald_->pair_field(r)};
  }

  static void add(double charge, const Radial& term, const Vec3& offset, ReferenceSum& sum) {
    sum.potential += charge * term.potential;
    const double r = length(offset);
    if (r == 0) return;
    const double along = charge * term.strength / r;
    for (int axis = 0; axis < 3; ++axis) sum.field[axis] += along * offset[axis];
  }

  void add_magnitudes(double charge, double r, ReferenceSum& sum) const {
    r = std::max(r, settings_.smear);
    sum.is_tie = sum.is_tie || std::abs(r - on_atom_distance) < 2e-6;
    const double inverse = r > on_atom_distance ? 1 / r : 2;
    const double x = screening_ * r;
    const double damping = x > 0 ? std::exp(-x) * (1 + x) * (1 + x) : 1;
    double term = std::abs(charge);
    for (int power = 0; power < 3; ++power) {
      sum.magnitudes[power] += term *= inverse;
      sum.damped_magnitudes[power] += term * damping;
    }
  }

  void take_away_group(std::int32_t group, const Vec3& point, ReferenceSum& sum) const {
    for (std::size_t n = 0; group >= 0 && n < task_.atoms.size(); ++n) {
      if (task_.groups.of_atoms[n] != group || task_.atoms[n].charge == 0) continue;
      const Vec3 offset = from_to(nearest_image(task_.atoms[n], point), point);
      add(-task_.atoms[n].charge, whole(length(offset)), offset, sum);
    }
  }

  Atom nearest_image(const Atom& atom, const Vec3& point) const {
    if (!settings_.cell) return atom;
    const auto distance = [&](const Atom& image) { return length(from_to(image, point)); };
    for (double reach = 4;; reach *= 2) {
      const Atoms images = images_near({&atom, 1}, *settings_.cell, {point, point}, reach);
      const auto nearest = std::ranges::min_element(images, {}, distance);
      if (nearest != images.end() && distance(*nearest) <= reach) return *nearest;
    }
  }

  const PointTask& task_;
  const Settings& settings_;
  double screening_;
  std::optional<Ewald> ewald_;
  // The atoms within this count in the magnitudes, and in Ewald's sum far_images_ for the others.
  double neighborhood_ = std::numeric_limits<double>::infinity();
  Vec3 far_images_{};
};

// Each point leaves out the nearest images of its group.
std::vector<ReferenceSum> sums_by_nearest_images(const PointTask& task,
                                                 const Callbacks& callbacks) {
  for (std::size_t n = 0; n < task.atoms.size(); ++n) require_valid(task.atoms[n], n);
  if (task.points.empty()) return {};
  const PointReference reference(task);
  std::vector<ReferenceSum> sums(task.points.size());
  const std::size_t between_checks = 16 + 3'000'000 / (task.atoms.size() + 1000);
  for (std::size_t first = 0; first < sums.size(); first += between_checks) {
    stop_if_cancelled(callbacks);
    parallel_for(static_cast<std::int64_t>(std::min(between_checks, sums.size() - first)),
                 [&](std::size_t n) { sums[first + n] = reference.at(first + n); });
  }
  return sums;
}

}  // namespace

// What else a point leaves out is summed by itself, with open boundaries, and taken off.
std::vector<ReferenceSum> reference_sums(const PointTask& task, const Callbacks& callbacks) {
  const Groups& groups = task.groups;
  const bool as_given = groups.as_given && task.has_groups() && task.settings.cell;
  std::vector<ReferenceSum> sums = sums_by_nearest_images(
      {task.atoms, task.points, task.settings, as_given ? Groups() : groups}, callbacks);
  Settings open = task.settings;
  open.cell.reset();
  for (std::size_t n = 0; n < sums.size() && (as_given || !groups.others.empty()); ++n) {
    const Vec3& point = task.points[n];
    Atoms left_out;
    for (std::size_t atom = 0; as_given && groups.of_points[n] >= 0 && atom < task.atoms.size();
         ++atom) {
      if (groups.of_atoms[atom] == groups.of_points[n]) left_out.push_back(task.atoms[atom]);
    }
    for (std::size_t other = 0; !groups.others.empty() && other < groups.others[n].size();
         ++other) {
      Atom& atom = left_out.emplace_back(task.atoms[groups.others[n][other]]);
      if (task.settings.cell)
        atom.position = sum_of(
            point, Periodicity(*task.settings.cell).shortest(difference(atom.position, point)));
    }
    const ReferenceSum own = sums_by_nearest_images({left_out, {&point, 1}, open, {}}, {}).front();
    sums[n].potential -= own.potential;
    sums[n].field = difference(sums[n].field, own.field);
  }
  return sums;
}

}  // namespace cutcp
