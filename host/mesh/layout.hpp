// Where the mesh lies, and how large its arrays are. kernels/mesh.cl draws the steps.
//
// The mesh is periodic. In a cell it runs along the cell's edges. With open boundaries its period
// is so long that no atom's image is nearer to a lattice point than the atom itself, and only two
// windows of it are ever stored as points: the source, around the atoms, and the target, around the
// lattice. An atom or a point between mesh points n and n + 1 touches points n to n + 7.
#pragma once

#include <cstdint>

#include "cutcp/map.hpp"
#include "model/split.hpp"

namespace cutcp {

struct MeshAxis {
  Vec3 gradient{};  ///< mesh points for each Å from the lattice's origin, where the target starts
  int period = 0;
  int source_first = 0;
  /// The intervals between mesh points in which atoms, and lattice points, can lie.
  int source_intervals = 0;
  int target_intervals = 0;

  int source() const { return whole_segments(source_intervals + spline_width - 1); }
  int target() const { return whole_segments(target_intervals + spline_width - 1); }
  /// Waves k and period - k share an entry of the spectrum.
  int waves() const { return period / 2 + 1; }

  /// Kernels take a segment of 8 mesh points at a time.
  static int whole_segments(int points) { return (points + 7) / 8 * 8; }
};

/// The device's buffers, in bytes.
struct MeshSizes {
  std::size_t first_atom = 0;
  std::size_t atoms = 0;
  std::size_t weights = 0;
  std::size_t matrices = 0;
  std::size_t spectrum = 0;
  std::size_t points = 0;  ///< the mesh before and after, and between every second pass
  std::size_t waves = 0;   ///< and between the others

  std::size_t total() const {
    return first_atom + atoms + weights + matrices + spectrum + points + waves;
  }
  bool operator==(const MeshSizes&) const = default;
};

struct MeshLayout {
  std::array<MeshAxis, 3> axes;
  bool periodic = false;

  MeshLayout() = default;
  MeshLayout(const Split& split, const Lattice& lattice, const Settings& settings);

  /// Whether no period is so long that its matrices would take minutes to make.
  bool is_manageable() const;
  MeshSizes sizes(std::size_t atoms, Precision precision) const;
};

}  // namespace cutcp
