#include "solver/cancellation.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/split.hpp"
#include "model/tolerance.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// In e/Å: the RMS error of a mesh, for each unit of its grade's accuracy. The law is that of
// molecules or ions that are neutral over a few Å, at the density of a liquid or a solid. Its
// factor is above those measured on water, proteins and ionic crystals.
double error_scale(const Charges& charges, const Lattice& lattice, const Settings& settings) {
  constexpr double volume_per_atom = 10;
  constexpr double factor = 0.25;
  const double blur = std::max(settings.smear, 0.5);
  double volume = 1;
  for (const int count : lattice.counts) volume *= count * lattice.spacing;
  if (settings.cell) volume = std::min(volume, volume_of(*settings.cell));
  volume = std::max(volume, volume_per_atom * static_cast<double>(charges.count));
  return factor * std::sqrt(charges.squares / volume / blur) / settings.dielectric_constant();
}

// Of a sample, if the plane is large.
template <class Real>
double mean_square(std::span<const Real> values) {
  const std::size_t count = std::min<std::size_t>(values.size(), 512);
  Random random(0);
  double sum = 0;
  for (std::size_t n = 0; n < count; ++n) {
    const double value = values[count == values.size() ? n : random.bits() % values.size()];
    sum += value * value;
  }
  return sum / static_cast<double>(count);
}

}  // namespace

std::optional<double> tighter_tolerance(const Charges& charges, const Lattice& lattice,
                                        const Settings& settings, Precision precision,
                                        const PlaneSource& plane_of) {
  const double usual = map_grade(form_of(settings)).accuracy;
  // In float32, a finer mesh would only add rounding.
  const double finest = precision == Precision::float32 ? 1e-6 : 1e-8;
  const double scale = error_scale(charges, lattice, settings);
  const int planes = std::min(lattice.counts[2], 8);
  double squares = 0;
  double needed = 0;
  // Each plane stands for an equal part of the lattice, and those not yet seen count as zero.
  for (int n = 0; n < planes; ++n) {
    const int part = (n + planes / 2) % planes;
    const Slab plane = plane_of((2 * part + 1) * lattice.counts[2] / (2 * planes));
    squares += std::visit([](auto values) { return mean_square(values); }, plane.values);
    needed = allowed_rms_error(std::sqrt(squares / planes), settings, precision) / scale;
    needed = std::max(needed, finest);
    // A plane that is not finite is for the verification to find.
    if (!(needed < usual)) return std::nullopt;
  }
  return needed;
}

}  // namespace cutcp
