// Point charges. Lengths are in Å and charges in e throughout the library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cutcp/export.hpp"

namespace cutcp {

using Vec3 = std::array<double, 3>;

struct Atom {
  Vec3 position{};
  double charge = 0;

  bool operator==(const Atom&) const = default;
};

using Atoms = std::vector<Atom>;

inline constexpr std::size_t max_atoms = 500'000'000;
inline constexpr double max_coordinate = 1e6;
inline constexpr double max_charge = 1e6;

/// Sets `atoms` from separate arrays, in the memory that it has and on all cores: one core would
/// add a quarter to a GPU's solve. Throws InputError unless each position has one charge.
CUTCP_API void assign_atoms(Atoms& atoms, std::span<const Vec3> positions,
                            std::span<const double> charges);

/// A box along the axes.
struct Extent {
  Vec3 low{};
  Vec3 high{};
};

/// The smallest box that holds all atoms, charged or not. Throws InputError if there are none.
CUTCP_API Extent extent_of(std::span<const Atom> atoms);

/// A periodic cell, spanned from the origin by three edge vectors.
struct CUTCP_API Cell {
  std::array<Vec3, 3> edges{};

  /// From lengths and angles (alpha, beta, gamma in degrees), with the first edge along x and the
  /// second in the xy plane. Throws InputError if they span no volume.
  static Cell from_parameters(const Vec3& lengths, const Vec3& angles);

  /// The smallest box that holds the cell.
  Extent extent() const;

  bool operator==(const Cell&) const = default;
};

/// A rotation about the origin, and then a shift.
struct CUTCP_API RigidMotion {
  std::array<Vec3, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< its rows
  Vec3 shift{};

  Vec3 turned(const Vec3& vector) const;
  Vec3 moved(const Vec3& position) const;

  bool operator==(const RigidMotion&) const = default;
};

/// Why a frame has no cell.
enum class NoCell {
  not_stated,  ///< the file has none, or a placeholder for one
  damaged,
  crystal,  ///< its space group is not P 1, so the atoms are only a part of the cell's
};

/// One model of a PQR file, or one step of a trajectory.
struct Frame {
  Atoms atoms;
  std::optional<Cell> cell;
  /// An atomic number for each atom, 0 where unknown; or empty.
  std::vector<std::uint8_t> elements;
  NoCell why_no_cell = NoCell::not_stated;
  std::vector<double> radii;  ///< in Å; empty if the file has none
};

}  // namespace cutcp
