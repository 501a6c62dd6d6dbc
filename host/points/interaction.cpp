#include "points/interaction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "model/cell.hpp"
#include "model/split.hpp"

namespace cutcp {
namespace {

using std::numbers::pi;

// With N atoms and M points, the pairs cost M N reach³ and the waves (N + M) / reach³, each times a
// constant. This is the reach at which both are equal, and their sum is least.
double balanced_reach(const PointTask& task, double widths) {
  // Listing the images costs as much as a few more points, and a block as much as some atoms.
  const double points = static_cast<double>(task.points.size()) + 3;
  const double atoms = static_cast<double>(task.atoms.size()) + 50;
  constexpr double pairs_per_wave = 0.5;  // in time
  const double cells = std::sqrt(pairs_per_wave * std::pow(widths * widths / pi, 3) / 2 *
                                 (atoms + points) / (atoms * points));
  // In Å. With less, the waves would vary too much within on_atom_distance.
  constexpr double least_reach = 4;
  return std::max(std::cbrt(cells * volume_of(*task.settings.cell)), least_reach);
}

}  // namespace

Interaction::Interaction(const PointTask& task)
    : potential(task.settings.potential),
      screening(screening_of(task.settings)),
      reach(task.settings.is_full_range() ? std::numeric_limits<double>::infinity()
                                          : task.settings.cutoff) {
  if (!task.is_ewald()) return;
  // Both sums end where their Gaussians have fallen to a thousandth of the tolerance. The margin is
  // for crystals, whose neglected terms do not cancel.
  const double widths = std::sqrt(-std::log(task.settings.tolerance / 1000));
  reach = balanced_reach(task, widths);
  alpha = widths / reach;
  wave_reach = 2 * alpha * widths;
}

PairTerm Interaction::whole(double r) const {
  if (r <= on_atom_distance) return {};
  const double cube = r * r * r;
  if (potential == Potential::short_range) {
    const double u = std::min(r * r / (reach * reach), 1.0);
    return {(1 - u) * (1 - u) / r, (1 - u) * (1 + 3 * u) / cube};
  }
  const double damping = std::exp(-screening * r);
  return {damping / r, damping * (1 + screening * r) / cube};
}

PairTerm Interaction::pair(double r) const {
  if (alpha == 0) return whole(r);
  const double shift = screening / (2 * alpha);
  const double peak = 2 * alpha * std::numbers::inv_sqrtpi * std::exp(-shift * shift);
  if (r <= on_atom_distance) {
    // The waves hold the potential of a Gaussian cloud, which Poisson's equation curves thus.
    const double cloud = peak - screening * std::erfc(shift);
    const double slope = (screening * screening * cloud - 2 * alpha * alpha * peak) / 3;
    return {-cloud - slope * r * r / 2, slope};
  }
  const double x = alpha * r;
  const double rising = std::exp(std::min(screening * r, 80.0)) * std::erfc(x + shift) / 2;
  const double falling = std::exp(-screening * r) * std::erfc(x - shift) / 2;
  const double value = (rising + falling) / r;
  return {value, (value + peak * std::exp(-x * x) + screening * (falling - rising)) / (r * r)};
}

double Interaction::wave_weight(double k2) const {
  const double total = k2 + screening * screening;
  // A uniform background cancels a net charge, and this the mean of the pairs.
  if (total == 0) return -pi / (alpha * alpha);
  return 4 * pi / total * std::exp(-total / (4 * alpha * alpha));
}

}  // namespace cutcp
