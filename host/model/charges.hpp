// What a solve needs to know about its atoms before it sorts them.
#pragma once

#include "model/vec3.hpp"

namespace cutcp {

/// Of the atoms that have a charge.
struct Charges {
  Bounds bounds;
  std::size_t count = 0;
  double net = 0;
  double squares = 0;

  /// If there are none, it is that one position.
  Extent box_or(const Vec3& position) const {
    return count > 0 ? bounds.box : Extent{position, position};
  }
  void add(const Charges& more) {
    bounds.add(more.bounds);
    count += more.count;
    net += more.net;
    squares += more.squares;
  }
};

/// Throws InputError for an atom that is not valid.
Charges charges_of(std::span<const Atom> atoms);

}  // namespace cutcp
