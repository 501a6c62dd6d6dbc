// Makes a group of atoms whole that the faces of a periodic cell have cut. Each atom is linked to a
// near neighbour, and takes its image beside that neighbour, so the group may have any shape.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp {

class Joining {
 public:
  /// An atom, and the neighbour that was placed before it.
  struct Link {
    std::uint32_t atom;
    std::uint32_t neighbor;
    double length;
  };

  /// Nothing if the group is as near to its own images as its parts are to each other, as a
  /// membrane is. There must be a position, and all must be valid.
  static std::optional<Joining> of(std::span<const Vec3> positions, const Cell& cell);

  /// The group in any frame, whole, and as near as can be to where it lay.
  std::vector<Vec3> whole(std::span<const Vec3> positions, const Cell& cell) const;

 private:
  explicit Joining(std::vector<Link> links) : links_(std::move(links)) {}

  std::vector<Link> links_;  // atom 0 has none
};

}  // namespace cutcp
