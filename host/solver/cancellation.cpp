#include "solver/cancellation.hpp"

#include <algorithm>
#include <cmath>

#include "model/cell.hpp"
#include "model/mesh_error.hpp"
#include "model/reference.hpp"
#include "model/tolerance.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

double volume_covered(const Lattice& lattice, const std::optional<Cell>& cell) {
  const double volume = static_cast<double>(lattice.points()) * std::pow(lattice.spacing, 3);
  return cell ? std::min(volume, volume_of(*cell)) : volume;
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

constexpr int most_planes = 8;

// Each plane stands for an equal part of the lattice. The middle one comes first.
int plane_number(int n, int planes, int of_lattice) {
  const int part = (n + planes / 2) % planes;
  return (2 * part + 1) * of_lattice / (2 * planes);
}

}  // namespace

ExpectedError::ExpectedError(const Charges& charges, const Split& split, const Lattice& lattice,
                             const Settings& settings, Precision precision)
    : settings_(settings), precision_(precision), planes_(lattice.counts[2]) {
  if (!settings.is_full_range()) return;
  scale_ = mesh_error_scale(charges, settings, volume_covered(lattice, settings.cell));
  rms_ = std::max(split.has_mesh() ? scale_ * split.grade.accuracy : 0,
                  precision == Precision::float32
                      ? rounding_error(charges, split, lattice.extent(), settings)
                      : 0);
}

double ExpectedError::least_mean_square() const {
  if (rms_ <= error_floor(settings_, precision_)) return 0;
  return std::pow(rms_ / settings_.relative_tolerance(), 2);
}

std::optional<double> ExpectedError::tighter_tolerance(const PlaneSource& plane_of) const {
  const int planes = std::min(planes_, most_planes);
  double squares = 0;
  double allowed = error_floor(settings_, precision_);
  // The planes not yet seen count as zero.
  for (int n = 0; n < planes && allowed < rms_; ++n) {
    const Slab plane = plane_of(plane_number(n, planes, planes_));
    squares += std::visit([](auto values) { return mean_square(values); }, plane.values);
    allowed = allowed_rms_error(std::sqrt(squares / planes), settings_, precision_);
  }
  // A plane that is not finite is for the verification to find.
  if (!(allowed < rms_)) return std::nullopt;
  // The margin is for a crystal whose period is near the mesh's.
  constexpr double finest = 1e-8;
  return std::clamp(allowed / scale_ / 10, finest, settings_.relative_tolerance());
}

double for_float32(double tolerance) {
  return std::max(tolerance, 1e-6);
}

void require_tolerance(std::span<const Atom> atoms, const Lattice& lattice,
                       const Settings& settings, const PlaneSource& plane_of) {
  constexpr std::size_t points_per_plane = 64;
  const Reference reference(atoms, lattice, settings);
  const int planes = std::min(lattice.counts[2], most_planes);
  ErrorSquares squares;
  for (int n = 0; n < planes; ++n) {
    const int k = plane_number(n, planes, lattice.counts[2]);
    const auto values = std::get<std::span<const float>>(plane_of(k).values);
    squares.add(reduce_in_chunks<ErrorSquares>(
        points_per_plane, 1, [&](std::size_t sample, ErrorSquares& own) {
          const auto point =
              static_cast<int>(Random(n * points_per_plane + sample).bits() % values.size());
          const PointSum sum =
              reference.sum_at(point % lattice.counts[0], point / lattice.counts[0], k);
          if (sum.nearest < settings.exclusion_radius() + 0.01) return;
          own.add({std::pow(values[point] - sum.value, 2), sum.value * sum.value, 1});
        }));
  }
  if (!squares.meets_tolerance(settings, Precision::float32))
    throw needs_float64(squares.relative_l2_error());
}

}  // namespace cutcp
