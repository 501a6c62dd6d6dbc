// Atoms from separate arrays.
#include <gmock/gmock.h>

#include "model/fixtures.hpp"

namespace cutcp::test {
namespace {

TEST(AssignAtoms, PairsEachPositionWithItsChargeWhateverWasThere) {
  Atoms atoms(3);
  for (const std::size_t count : {50'001U, 2U, 0U}) {
    std::vector<Vec3> positions;
    std::vector<double> charges;
    while (positions.size() < count) {
      const auto n = static_cast<double>(positions.size());
      positions.push_back({n, -n, static_cast<double>(count)});
      charges.push_back(n + 0.5);
    }
    assign_atoms(atoms, positions, charges);
    ASSERT_EQ(atoms.size(), count);
    for (std::size_t n = 0; n < count; ++n) {
      ASSERT_EQ(atoms[n].position, positions[n]);
      ASSERT_EQ(atoms[n].charge, charges[n]);
    }
  }
}

TEST(AssignAtoms, RefusesArraysOfDifferentLengthsAndKeepsTheAtoms) {
  Atoms atoms(3);
  EXPECT_THROW(assign_atoms(atoms, std::vector<Vec3>(2), std::vector<double>(1)), InputError);
  EXPECT_EQ(atoms.size(), 3);
}

}  // namespace
}  // namespace cutcp::test
