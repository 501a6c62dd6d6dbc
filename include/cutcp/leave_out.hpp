// What a point leaves out beside its own atom or residue: the atoms bonded to it, or a region.
#pragma once

#include <memory>

#include "cutcp/points.hpp"

namespace cutcp {

/// For points that follow atoms, and leave out those within two bonds. A Drude particle or a
/// virtual site counts as a part of its atom.
struct CUTCP_API BondedAtoms {
  /// Atoms are counted from 0. Unless bonds are `given`, they are found by distance, across the
  /// faces of any `cell`. Throws InputError if there are none.
  BondedAtoms(const Frame& frame, std::span<const std::array<std::int32_t, 2>> given,
              std::span<const std::int32_t> followed, const std::optional<Cell>& cell = {});

  Groups groups() const { return {of_atoms, of_points, false, others}; }

  std::vector<std::int32_t> of_atoms, of_points;
  std::vector<std::vector<std::int32_t>> others;
};

class Joining;

/// Atoms that all points leave out, such as a quantum region. In a cell their other images count.
class CUTCP_API LeftOutRegion {
 public:
  /// The `members` are counted from 0 among the first frame's atoms. Throws InputError if they
  /// touch their own images in the `cell`.
  LeftOutRegion(std::span<const Atom> first, std::vector<std::int32_t> members,
                const std::optional<Cell>& cell);

  /// Makes the region whole in any frame, and moves each point to its image that is nearest to it.
  /// Returns the groups for a solve with those atoms and points, which last until the next call.
  Groups gather(std::span<Atom> atoms, std::span<Vec3> points, const std::optional<Cell>& cell);

 private:
  std::vector<std::int32_t> members_, of_atoms_, of_points_;
  std::shared_ptr<const Joining> joining_;
};

}  // namespace cutcp
