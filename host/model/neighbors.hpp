// Finds the positions that lie near each other, for work that is done once in a run: on bonds,
// contacts and molecules.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/vec3.hpp"

namespace cutcp {

class Neighbors {
 public:
  /// The positions must be valid, and the distance 1 Å or more.
  Neighbors(std::span<const Vec3> positions, const std::optional<Cell>& cell, double distance);

  /// Calls visit(other, step) for each position, or periodic image of one, within the distance of
  /// position n, itself included. The step leads from n to it.
  template <class Visit>
  void for_each_near(std::size_t n, const Visit& visit) const {
    const Vec3& home = homes_[n];
    for (int row = 0; row < 9; ++row) {
      const std::uint64_t first = key_of(home, {-1, row % 3 - 1, row / 3 - 1});
      for (auto entry = std::ranges::lower_bound(entries_, first, {}, &Entry::key);
           entry != entries_.end() && entry->key <= first + 2; ++entry) {
        const Vec3 step = difference(entry->position, home);
        if (dot(step, step) < distance_ * distance_) visit(entry->index, step);
      }
    }
  }

 private:
  struct Entry {
    std::uint64_t key;
    Vec3 position;
    std::uint32_t index;
  };

  /// Space is cut into cubes as long as the distance. Those along x have consecutive keys.
  std::uint64_t key_of(const Vec3& position, std::array<int, 3> cubes_further = {}) const;

  double distance_;
  std::vector<Vec3> homes_;  // the positions, wrapped into the cell
  std::vector<Entry> entries_;
};

}  // namespace cutcp
