// What a solve needs to know about its atoms before it sorts them.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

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

/// Atom n's charge in a device's precision. It is rounded up or down, by a sequence that is right
/// on average. Always rounded to the nearest, a solvent's few kinds of charge would leave each
/// molecule the same trace of a net charge, and a full-range sum adds up all those traces.
template <class Real>
Real rounded_charge(double charge, std::size_t n) {
  constexpr int spare_bits =
      std::numeric_limits<double>::digits - std::numeric_limits<Real>::digits;
  constexpr std::uint64_t golden_ratio = 0x9e3779b9;  // its fraction, in 32 bits
  const std::uint64_t dither = (n * golden_ratio & UINT32_MAX) >> (32 - spare_bits);
  const std::uint64_t bits = std::bit_cast<std::uint64_t>(charge) + dither;
  return static_cast<Real>(std::bit_cast<double>(bits >> spare_bits << spare_bits));
}

}  // namespace cutcp
