#include "model/split.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "model/periodicity.hpp"

namespace cutcp {
namespace {

// ---- Accuracy ----

// The accuracy is the relative L2 error of the potential and of the field. Each grade is about
// three times as accurate as it must be on water, the hardest of the usual inputs.
constexpr auto grades = std::to_array<Grade>({{1e-2, 2.45, 4, 1.08, Window::kaiser},
                                              {1e-3, 3.3, 6, 1.22, Window::kaiser},
                                              {1e-4, 4.25, 7, 1.38, Window::kaiser},
                                              {1e-5, 5.3, 8, 1.62, Window::kaiser},
                                              {1e-6, 9.6, 8, 2.6, Window::spline},
                                              {1e-7, 12.8, 9, 3.6, Window::spline},
                                              {1e-8, 17.5, 10, 5.2, Window::spline}});

// float32 rounds a mesh's potentials, and a field is their difference over one spacing. Where no
// charges cancel, that is an error of 3e-6 in a mesh this long.
constexpr double longest_single_mesh = 23;

// ---- Work ----

// What each step takes, in pairs of the kernel that does most of the work. They lie between those
// of a GPU and of a CPU.
struct Prices {
  double direct_pair;   // in kernels/direct.cl, for the plain Coulomb term
  double multiply_add;  // of the mesh's transforms
  double mesh_point;    // interpolating at one target
  double atom;          // sorting or spreading it
  double any_mesh;      // its launches
  // In Å. A map's mesh would else outgrow the map, and gain little.
  double finest_mesh;
};

constexpr Prices map_prices{5, 0.25, 12, 400, 2e6, 1.0};
constexpr Prices point_prices{1, 0.05, 200, 100, 2e7, 0};

double sphere_volume(double radius) {
  return 4 * std::numbers::pi / 3 * radius * radius * radius;
}

// A flat box counts as `least` thick.
double box_volume(const Extent& box, double least) {
  double volume = 1;
  for (int axis = 0; axis < 3; ++axis) volume *= box.high[axis] - box.low[axis] + least;
  return volume;
}

// Estimates the time of each way to sum one input.
class Planner {
 public:
  Planner(const Charges& charges, const PointTargets& targets, const Settings& settings,
          const Grade& grade, double lattice_spacing)
      : form_(form_of(settings)),
        grade_(grade),
        prices_(lattice_spacing > 0 ? map_prices : point_prices),
        cell_(settings.cell),
        sources_(charges.box_or(targets.box.low)),
        atoms_(static_cast<double>(charges.count)),
        targets_(targets),
        lattice_spacing_(lattice_spacing),
        exclusion_(lattice_spacing > 0 ? settings.exclusion_radius() : 0) {}

  // A mesh with more than `most_points` along an axis comes last.
  std::vector<Split> splits(Methods methods, double most_points = HUGE_VAL) const {
    using Priced = std::pair<std::pair<bool, double>, Split>;
    std::vector<Priced> priced;
    for (const Split& split : candidates(methods)) {
      const bool too_fine = split.has_mesh() && span() / split.mesh_spacing > most_points;
      priced.push_back({{too_fine, work(split)}, split});
    }
    std::ranges::stable_sort(priced, {}, &Priced::first);
    std::vector<Split> sorted(priced.size());
    std::ranges::transform(priced, sorted.begin(), &Priced::second);
    return sorted;
  }

 private:
  std::vector<Split> candidates(Methods methods) const {
    std::vector<Split> found;
    const double digits = -std::log(grade_.accuracy);
    if (methods != Methods::with_mesh && (!cell_ || form_.screening > 0)) {
      // In a cell, screening leaves nothing of the images this far beyond the nearest.
      const double reach =
          cell_ ? std::min(targets_.gap, span()) + (digits + 8) / form_.screening : HUGE_VAL;
      found.push_back({.radius = std::max(reach, exclusion_)});
      // So far from all atoms, a screened potential is less than the rounding of a mesh.
      if (methods == Methods::without_mesh || (!cell_ && targets_.gap * form_.screening > 5))
        return found;
    }
    if (form_.smear > 0) {
      found.push_back({exclusion_, form_.smear / grade_.spacings_per_smear, grade_, true});
    }

    // Beyond the radius, a smeared charge must look like a point.
    const double shortest = std::max(
        {exclusion_, finest_mesh() * grade_.spacings, form_.smear * std::sqrt(2 * (digits + 3))});
    const double longest =
        std::min(form_.longest_split, std::max(shortest, 2 * grade_.spacings * span() / 7));
    // Radii come in steps, so that a trajectory's frames mostly share one.
    constexpr double radius_step = 1.08;
    for (double wanted = shortest, radius = 0; radius < longest; wanted *= radius_step) {
      radius = std::min(wanted, longest);
      found.push_back(
          {.radius = radius,
           .mesh_spacing = radius / grade_.spacings,
           .grade = grade_,
           .by_regions = lattice_spacing_ > 0 && form_.smear == 0 && radius <= longest_cutoff});
    }
    return found;
  }

  double finest_mesh() const { return std::max(prices_.finest_mesh, 0.125); }

  // The longest that the mesh must reach along an axis.
  double span(int axis) const {
    if (cell_) return length(cell_->edges[axis]);
    return std::max(sources_.high[axis] - targets_.box.low[axis],
                    targets_.box.high[axis] - sources_.low[axis]);
  }
  double span() const { return std::max({span(0), span(1), span(2)}); }

  double work(const Split& split) const {
    const double pairs = split.by_regions ? region_work(split.radius) : direct_work(split);
    return split.has_mesh() ? pairs + mesh_work(split) : pairs;
  }

  double pairs_within(double radius) const {
    const double sphere = sphere_volume(radius);
    if (cell_) return targets_.count * atoms_ * sphere / volume_of(*cell_);
    const double larger = std::max(box_volume(sources_, 1), box_volume(targets_.box, 1));
    return targets_.count * atoms_ * std::min(sphere / larger, 1.0);
  }

  // Atoms are culled for small tiles of points, not for single ones.
  double region_work(double radius) const { return pairs_within(radius + 2 * lattice_spacing_); }

  double direct_work(const Split& split) const {
    if (split.radius == 0) return 0;
    const double term = split.is_mesh_alone   ? 1
                        : form_.smear > 0     ? 5
                        : split.has_mesh()    ? 1.5
                        : form_.screening > 0 ? 2.5
                                              : 1;
    // A map's point is one work-item, and fewer than these leave a GPU idle.
    const double idle = lattice_spacing_ > 0 ? std::max(1024 / targets_.count, 1.0) : 1;
    // The cells that are visited hold twice the sphere, and a CPU takes 16 atoms at a time.
    const double packets = split.radius < HUGE_VAL ? 20 : 1;
    const double pairs = idle * pairs_within(1.25 * split.radius) + 16 * packets * targets_.count;
    const double images =
        cell_ ? atoms_ * box_volume(grown(targets_.box, split.radius), 0) / volume_of(*cell_) : 0;
    return prices_.direct_pair * term * pairs + prices_.atom * images;
  }

  double mesh_work(const Split& split) const {
    Vec3 period{};
    double blocks = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double points = span(axis) / split.mesh_spacing;
      period[axis] = cell_ ? points + window_width / 2.0 : 2 * (points + window_width);
      if (period[axis] > longest_period - 2 * window_width) return HUGE_VAL;
      const double filled = cell_ ? span(axis) : sources_.high[axis] - sources_.low[axis];
      blocks *= std::max(filled / split.mesh_spacing / window_width, 1.0);
    }
    // With open boundaries, most of the period is padding that the transforms pass over.
    const double passes = cell_ ? 2 : 0.6;
    const double multiply_adds =
        passes * period[0] * period[1] * period[2] * (period[0] + period[1] + period[2]);
    // A block's atoms are spread one after another, so few blocks leave a device idle.
    const double spreading = atoms_ * (1 + 64 / blocks);
    // The host takes a point's own group out of the mesh again.
    return prices_.any_mesh + prices_.multiply_add * multiply_adds + prices_.atom * spreading +
           prices_.mesh_point * (targets_.count + targets_.group_pairs);
  }

  PotentialForm form_;
  Grade grade_;
  Prices prices_;
  std::optional<Cell> cell_;
  Extent sources_;
  double atoms_;
  PointTargets targets_;
  double lattice_spacing_;  // 0 for points
  double exclusion_;
};

}  // namespace

NearDegrees near_degrees(const PotentialForm& form, const Grade& grade) {
  if (form.screening == 0) return {0, grade.degree};
  return {grade.accuracy <= 1e-4 ? 2 : 1, grade.degree};
}

Grade grade_for(const PotentialForm& form) {
  return *std::ranges::find_if(
      grades, [&](const Grade& grade) { return grade.accuracy <= form.tolerance; });
}

Split map_split(const Charges& charges, const Lattice& lattice, const Settings& settings,
                Methods methods) {
  lattice.validate();
  settings.validate();
  const PotentialForm form = form_of(settings);
  if (form.has_cutoff()) return {.radius = form.reach, .by_regions = true};
  const Extent box = lattice.extent();
  const PointTargets targets{box, static_cast<double>(lattice.points()),
                             gap_between(box, charges.box_or(box.low))};
  return Planner(charges, targets, settings, grade_for(form), lattice.spacing)
      .splits(methods)
      .front();
}

std::vector<Split> point_splits(const Charges& charges, const PointTargets& targets,
                                const Settings& settings, Precision precision, Methods methods) {
  const PotentialForm form = form_of(settings);
  if (form.has_cutoff()) return {{.radius = form.reach}};
  const double most_points =
      precision == Precision::float32
          ? longest_single_mesh * std::max(form.tolerance / 5e-6, 1.0) / targets.uncancelled
          : HUGE_VAL;
  return Planner(charges, targets, settings, grade_for(form), 0).splits(methods, most_points);
}

}  // namespace cutcp
