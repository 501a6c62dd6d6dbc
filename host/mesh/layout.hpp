// Where the mesh lies, and how large its arrays are. kernels/window.cl draws the steps.
//
// The mesh is periodic. In a cell it runs along the cell's edges. With open boundaries its period
// is so long that no atom's image is nearer to a target than the atom itself, and only two windows
// of it are ever stored as points: the source, around the atoms, and the target, around the lattice
// or the points. A position between mesh points n and n + 1 touches points n to n + 7.
#pragma once

#include <algorithm>
#include <cstdint>

#include "compute/compute_device.hpp"
#include "model/periodicity.hpp"
#include "model/split.hpp"
#include "sorting.h"

namespace cutcp {

struct MeshAxis {
  Vec3 gradient{};  ///< mesh points for each Å from the origin, where the target starts
  /// One less than a multiple of 8. Being odd, it pairs each wave but 0 with its opposite.
  int period = 0;
  int source_first = 0;
  /// The intervals between mesh points in which atoms, and targets, can lie.
  int source_intervals = 0;
  int target_intervals = 0;

  /// Rounding to float32 can carry an atom to the very end of the last interval.
  int source() const { return whole_blocks(source_intervals + window_width); }
  int target() const { return whole_blocks(target_intervals + window_width - 1); }
  /// The wave 0 counts twice.
  int waves() const { return period + 1; }
  int wave_pairs() const { return waves() / 2; }

  /// Kernels take 8 mesh points at a time.
  static int whole_blocks(int points) { return (points + 7) / 8 * 8; }
};

/// One of the six transforms: from the source to the waves along z, y and x, then to the target.
struct MeshTransform {
  std::size_t lines;
  std::size_t from;
  std::size_t to;
  std::size_t first_value;  ///< of its matrix

  /// A matrix is stored in panels of this many columns.
  static constexpr std::size_t panel = 32;
  std::size_t panels() const { return (to + panel - 1) / panel; }
  std::size_t end_value() const { return first_value + panels() * from * panel; }
  double multiply_adds() const { return static_cast<double>(lines * from * to); }
};

/// The device's buffers, in bytes.
struct MeshSizes {
  std::size_t first_atom = 0;
  std::size_t atoms = 0;
  std::size_t tables = 0;  ///< the matrices, and at most this for what the spectrum is made from
  std::size_t spectrum = 0;
  std::size_t points = 0;  ///< the mesh before and after, and between every second transform
  std::size_t waves = 0;   ///< and between the others

  std::size_t total() const { return first_atom + atoms + tables + spectrum + points + waves; }
};

/// Where some positions lie on the mesh. They are found a few dozen at a time, and each axis by
/// itself, which lets vector instructions do the work.
struct MeshPlaces {
  static constexpr std::size_t most = 64;

  std::array<std::array<int, most>, 3> interval;
  std::array<std::array<double, most>, 3> fraction;  ///< of the way along that
};

struct MeshLayout {
  std::array<MeshAxis, 3> axes;
  Vec3 origin{};
  bool periodic = false;

  MeshLayout() = default;
  /// The origin is the low corner of `targets`.
  MeshLayout(const Split& split, const PotentialForm& form, const Charges& charges,
             const Extent& targets, const std::optional<Cell>& cell);

  /// Whether any two of its axes are not at a right angle.
  bool is_slanted() const;
  std::array<MeshTransform, 6> transforms() const;
  MeshSizes sizes(std::size_t atoms, Precision precision) const;
  /// Whether no period is past longest_period.
  bool is_manageable() const;
  bool fits(std::size_t atoms, Precision precision, MemoryLimits room) const;

  /// The blocks of 8 × 8 × 8 mesh points that atoms are sorted into.
  std::size_t source_blocks() const;
  MeshPlacing source_placing() const;
  MeshPlacing target_placing() const;
};

/// Each takes the first MeshPlaces::most of them, or all if they are fewer.
void find_places(const MeshPlacing& mesh, std::span<const Atom> atoms, MeshPlaces& places);
void find_places(const MeshPlacing& mesh, std::span<const Vec3> points, MeshPlaces& places);

/// With open boundaries, the far field is a sum of Gaussians (see spectrum.hpp). This is the
/// natural logarithm of the factor by which they must fall before they are cut off.
inline double gaussian_decay(const Grade& grade) {
  return 6 - std::log(grade.accuracy);
}

}  // namespace cutcp
