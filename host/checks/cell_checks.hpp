// How atoms lie in their cell. Several threads may call these at once.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// Indices of atoms.
using AtomPair = std::pair<std::uint32_t, std::uint32_t>;

/// An atom, and another whose periodic image it overlaps, if the cell does not fit the atoms.
std::optional<AtomPair> find_overlap(std::span<const Atom> atoms, const Cell& cell);
std::string describe_overlap(AtomPair overlap);

/// Whether any atom is in contact with a periodic image. The atoms must be valid.
bool touches_images(std::span<const Atom> atoms, const Cell& cell);

/// Whether two atoms that follow each other are bonded across a face of the cell.
bool is_cut(std::span<const Atom> atoms, const Cell& cell);

/// Finds a molecule that the cell's faces have cut in two.
class CutWatch {
 public:
  /// Throws InputError if the first frame has one.
  CutWatch(std::span<const Atom> first, const Cell& cell);

  /// Throws InputError if this frame has one.
  void check(std::span<const Atom> atoms, const Cell& cell) const;

 private:
  /// Whether each atom was bonded to the one before it in the first frame. Over a long run, other
  /// atoms would meet across a face by chance.
  std::vector<std::uint8_t> bonded_;
};

/// A net charge, for which a periodic Coulomb sum has to add a uniform background.
std::string background_note(std::span<const Atom> atoms, const Settings& settings);

}  // namespace cutcp
