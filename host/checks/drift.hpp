// Notices a molecule that misses or leaves the lattice.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cutcp/lattice.hpp"

namespace cutcp {

/// Whether any atom is within `distance` of the lattice along each axis.
bool reaches(std::span<const Atom> atoms, const Lattice& lattice, double distance);

class DriftWatch {
 public:
  DriftWatch(const Lattice& lattice, std::span<const Atom> first_frame);

  /// A warning if the lattice holds clearly fewer atoms than at first, else nothing.
  /// A frame with another number of atoms says nothing about drift.
  std::string check(std::span<const Atom> atoms) const;

 private:
  Extent box_;
  std::size_t atoms_;
  std::int64_t at_first_ = 0;
  std::vector<std::uint32_t> sample_;  // of the atoms that the lattice held at first
};

}  // namespace cutcp
