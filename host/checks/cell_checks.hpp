// Notices atoms and cells that do not go together, and that would give a wrong result in silence.
// Each check returns a warning, or nothing.
#pragma once

#include <string>
#include <vector>

#include "cutcp/lattice.hpp"
#include "support/counting_sort.hpp"

namespace cutcp {

/// Finds atoms that overlap the periodic images of others. It keeps its memory between frames.
class OverlapFinder {
 public:
  std::string check(std::span<const Atom> atoms, const Cell& cell);

 private:
  CountingSort<std::uint32_t> sort_;
};

/// Finds a molecule that the cell's faces have cut in two.
class CutWatch {
 public:
  std::string check(std::span<const Atom> atoms, const Cell& cell);

 private:
  /// Whether each atom was bonded to the one before it in the first frame. Over a long run, other
  /// atoms would meet across a face by chance.
  std::vector<std::uint8_t> bonded_;
};

/// A net charge, for which a periodic Coulomb sum has to add a uniform background.
std::string background_note(std::span<const Atom> atoms, const Settings& settings);

}  // namespace cutcp
