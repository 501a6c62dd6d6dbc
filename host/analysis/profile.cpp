#include "cutcp/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/plane_weights.hpp"
#include "solver/slab_plan.hpp"
#include "support/checks.hpp"

namespace cutcp {

ProfileBuilder::ProfileBuilder(const Lattice& lattice, const Settings& settings, int axis,
                               const WarningHandler& warn)
    : lattice_(lattice), axis_(axis) {
  lattice.validate();
  require_range("`axis`", axis, 0, 2);
  sums_.resize(lattice.counts[axis]);
  weights_.resize(lattice.counts[axis]);
  if (warn && !settings.is_full_range()) {
    warn(
        "the profile is of the short-range potential, which leaves out all charges beyond the "
        "cutoff; for the electrostatic potential, use `potential` coulomb");
  }
  if (settings.cell) plane_weights_ = periodic_plane_weights(lattice, *settings.cell, axis, warn);
}

void ProfileBuilder::add(const Slab& slab, std::span<const std::uint32_t> counts) {
  require_inside(slab.planes, lattice_);
  const auto add_values = [&](auto values) {
    const auto [across, up] = axes_in_plane(axis_);
    if (values.size() != counts.size() ||
        std::ssize(values) != lattice_.plane_points() * slab.planes.count) {
      throw InputError("a profile needs a value and a count for each point of the slab");
    }
    std::size_t n = 0;
    std::array<std::int64_t, 3> point{};
    for (point[2] = slab.planes.first; point[2] < slab.planes.end(); ++point[2]) {
      for (point[1] = 0; point[1] < lattice_.counts[1]; ++point[1]) {
        for (point[0] = 0; point[0] < lattice_.counts[0]; ++point[0], ++n) {
          const std::int64_t in_plane = point[up] * lattice_.counts[across] + point[across];
          const double share = plane_weights_.empty() ? 1 : plane_weights_[in_plane];
          sums_[point[axis_]] += share * counts[n] * values[n];
          weights_[point[axis_]] += share * counts[n];
          weight_of_one_frame_ += share;
          frames_ = std::max(frames_, counts[n]);
        }
      }
    }
  };
  std::visit(add_values, slab.values);
}

Profile ProfileBuilder::finish(const WarningHandler& warn) {
  Profile profile{axis_};
  for (int plane = 0; plane < lattice_.counts[axis_]; ++plane) {
    profile.positions.push_back(lattice_.position(plane, plane, plane)[axis_]);
    profile.potential.push_back(weights_[plane] > 0 ? sums_[plane] / weights_[plane] : NAN);
  }

  constexpr double most_excluded = 0.05;
  const double excluded = 1 - std::reduce(weights_.begin(), weights_.end()) /
                                  (weight_of_one_frame_ * std::max(frames_, 1U));
  if (warn && excluded > most_excluded && !warned_of_exclusion_) {
    warned_of_exclusion_ = true;
    warn(fmt::format(
        "the profile leaves out the {:.0f}% of the points that are within `exclusion` of an atom, "
        "so it is not the mean over whole planes; for that mean, use `smear` (with coulomb) or an "
        "`exclusion` of "
        "0",
        100 * excluded));
  }
  std::ranges::fill(sums_, 0);
  std::ranges::fill(weights_, 0);
  weight_of_one_frame_ = 0;
  frames_ = 0;
  return profile;
}

}  // namespace cutcp
