// Values on a lattice.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>

#include "cutcp/lattice.hpp"

namespace cutcp {

enum class Precision { float32, float64 };

constexpr std::size_t value_size(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

/// Values in either precision. Read them with std::visit or std::get.
using Values = std::variant<std::span<const float>, std::span<const double>>;

/// A view of whole z-planes of a map: x runs fastest, then y.
struct CUTCP_API Slab {
  PlaneRange planes;
  Values values;

  static Slab view(const Lattice& lattice, PlaneRange planes, Precision precision,
                   const void* data);
  std::span<const std::byte> bytes() const;
};

/// Owns one value for each point of a lattice. It can be moved, not copied.
class CUTCP_API Map {
 public:
  /// A map of zeros.
  explicit Map(const Lattice& lattice, Precision precision = Precision::float32);
  /// Takes over storage that has room for every point.
  Map(const Lattice& lattice, Precision precision, std::shared_ptr<std::byte> storage);

  Map(Map&&) = default;
  Map& operator=(Map&&) = default;

  const Lattice& lattice() const { return lattice_; }
  Precision precision() const { return precision_; }

  /// Throws std::out_of_range for a point outside the lattice.
  double at(int i, int j, int k) const;

  /// All values, x fastest. `Real` must be the map's precision, or InputError is thrown.
  template <class Real = float>
  std::span<Real> values();
  template <class Real = float>
  std::span<const Real> values() const;

  Slab slab() const { return slab(lattice_.planes()); }
  Slab slab(PlaneRange planes) const;
  std::span<std::byte> bytes(PlaneRange planes);

 private:
  Lattice lattice_;
  Precision precision_;
  std::shared_ptr<std::byte> storage_;
};

}  // namespace cutcp
