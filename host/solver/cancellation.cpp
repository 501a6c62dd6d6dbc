#include "solver/cancellation.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/tolerance.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// In e/Å: the RMS error of a mesh, for each unit of its grade's accuracy. The law is that of
// molecules or ions that are neutral over a few Å, at the density of a liquid or a solid. Its
// factor is above those measured on water, proteins and ionic crystals.
double mesh_error_scale(const Charges& charges, const Lattice& lattice, const Settings& settings) {
  constexpr double volume_per_atom = 10;
  const double factor = settings.smear > 0 ? 0.12 : 0.16;
  const double blur = std::max(settings.smear, 0.5);
  double volume = 1;
  for (const int count : lattice.counts) volume *= count * lattice.spacing;
  if (settings.cell) volume = std::min(volume, volume_of(*settings.cell));
  volume = std::max(volume, volume_per_atom * static_cast<double>(charges.count));
  return factor * std::sqrt(charges.squares / volume / blur) / settings.dielectric_constant();
}

// In e/Å: the RMS error of rounding to float32. Each charge seems a little larger or smaller at
// random, and a mesh loses a trace of each, which in a cell the background makes up for.
double rounding_error(const Charges& charges, const Split& split, const Lattice& lattice,
                      const Settings& settings) {
  const Extent atoms = settings.cell ? settings.cell->extent() : charges.box_or(lattice.origin);
  const double distance = length(difference(atoms.high, atoms.low)) / 3 + 1 +
                          (settings.cell ? 0 : gap_between(atoms, lattice.extent()));
  const double all_charge = std::sqrt(charges.squares * static_cast<double>(charges.count));
  const double lost = settings.cell || !split.has_mesh()
                          ? 0
                          : 3e-9 * all_charge * std::max(split.mesh_spacing / 2, 1.0);
  const double screening = settings.potential == Potential::screened
                               ? std::min(settings.debye_length / distance, 1.0)
                               : 1;
  return (3e-7 * std::sqrt(charges.squares * screening) + lost * screening * screening) / distance /
         settings.dielectric_constant();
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

std::optional<double> tighter_tolerance(const Charges& charges, const Split& split,
                                        const Lattice& lattice, const Settings& settings,
                                        Precision precision, const PlaneSource& plane_of) {
  if (!settings.is_full_range()) return std::nullopt;
  const double scale = mesh_error_scale(charges, lattice, settings);
  const double error = std::max(
      split.has_mesh() ? scale * split.grade.accuracy : 0,
      precision == Precision::float32 ? rounding_error(charges, split, lattice, settings) : 0);
  const int planes = std::min(lattice.counts[2], 8);
  double squares = 0;
  double allowed = error_floor(settings, precision);
  // Each plane stands for an equal part of the lattice, and those not yet seen count as zero.
  for (int n = 0; n < planes && allowed < error; ++n) {
    const int part = (n + planes / 2) % planes;
    const Slab plane = plane_of((2 * part + 1) * lattice.counts[2] / (2 * planes));
    squares += std::visit([](auto values) { return mean_square(values); }, plane.values);
    allowed = allowed_rms_error(std::sqrt(squares / planes), settings, precision);
  }
  // A plane that is not finite is for the verification to find.
  if (!(allowed < error)) return std::nullopt;
  // The margin is for a crystal whose period is near the mesh's.
  constexpr double finest = 1e-8;
  return std::clamp(allowed / scale / 10, finest, settings.tolerance);
}

double for_float32(double tolerance, const Settings& settings) {
  return std::max(tolerance, settings.smear > 0 ? 1e-5 : 1e-6);
}

}  // namespace cutcp
