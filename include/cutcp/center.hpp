// The centre of some atoms in each frame of a run. docs/frames.md gives the rules.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp {

class Joining;

/// Finds the mean position of a group of atoms. In a periodic cell it first joins the parts of the
/// group that lie on either side of a face. Where a group can be joined in several ways, as the two
/// leaflets of a membrane can, all frames follow the first.
class CUTCP_API Centering {
 public:
  /// From the group's positions in the first frame, and that frame's cell if the run is periodic.
  /// Both calls throw InputError if there are no positions, or if one is not finite.
  Centering(std::span<const Vec3> first, const std::optional<Cell>& cell);

  /// It depends on no frame but this one and the first, and several threads may call it at once.
  Vec3 center(std::span<const Vec3> positions, const std::optional<Cell>& cell) const;

 private:
  /// For a group that lies apart from its images, as a protein does.
  std::shared_ptr<const Joining> joining_;
  /// For any other, the first frame's fractional coordinates along each edge, with the group
  /// joined. They are empty for an edge along which the group fills the cell, and cannot be joined.
  std::array<std::vector<double>, 3> joined_;
};

}  // namespace cutcp
