#include "solver/cancellation.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/mesh_error.hpp"
#include "model/tolerance.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

double volume_covered(const Lattice& lattice, const std::optional<Cell>& cell) {
  const double volume = static_cast<double>(lattice.points()) * std::pow(lattice.spacing, 3);
  return cell ? std::min(volume, volume_of(*cell)) : volume;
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
  const double scale = mesh_error_scale(charges, settings, volume_covered(lattice, settings.cell));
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
  return std::clamp(allowed / scale / 10, finest, settings.relative_tolerance());
}

double for_float32(double tolerance) {
  return std::max(tolerance, 1e-6);
}

}  // namespace cutcp
