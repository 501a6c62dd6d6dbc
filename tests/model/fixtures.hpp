// What the tests of the model share.
#pragma once

#include <array>
#include <limits>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "model/reference.hpp"

namespace cutcp::test {

using Index3 = std::array<int, 3>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline Map reference_map(const Atoms& atoms, const Lattice& lattice,
                         const Settings& settings = parboil,
                         Precision precision = Precision::float32) {
  Map map(lattice, precision);
  Reference(atoms, lattice, settings)
      .fill(lattice.planes(), precision, 0, map.bytes(lattice.planes()));
  return map;
}

}  // namespace cutcp::test
