// Notices a molecule that turns or drifts, and whose statistics on one lattice would be a blur.
#pragma once

#include <cstdint>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp {

class MotionWatch {
 public:
  /// The atoms must be valid.
  explicit MotionWatch(std::span<const Atom> first);

  /// Throws InputError if the largest molecules have moved as one body since the first frame. A
  /// frame with another number of atoms says nothing of that.
  void check(std::span<const Atom> atoms) const;

 private:
  std::size_t atoms_;
  std::vector<std::uint32_t> watched_;
  std::vector<Vec3> first_;  // of the atoms that are watched
};

}  // namespace cutcp
