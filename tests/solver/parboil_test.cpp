// Parboil's data sets, against the output that comes with them.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "cutcp/pqr.hpp"
#include "cutcp/solver.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

// Whether rounding decides if the point is excluded.
bool is_exclusion_tie(const Atoms& atoms, const Vec3& point) {
  double nearest2 = std::numeric_limits<double>::infinity();
  for (const Atom& atom : atoms) nearest2 = std::min(nearest2, distance2(atom.position, point));
  return std::abs(std::sqrt(nearest2) - 1) <= 1e-4;
}

void expect_parboil_output(const std::string& set, const std::string& input, int side) {
  const std::filesystem::path folder = outside_data() / "parboil" / set;
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Atoms atoms = read_pqr(folder / input);
  const Lattice lattice = Lattice::around(atoms, 0.5, 0.5);
  ASSERT_THAT(lattice.counts, ElementsAre(side, side, side));
  const Map map = Solver(default_device()).solve(atoms, lattice, parboil);

  // The file holds the sum of |V|, the points in a plane, the first plane and the last.
  const std::string bytes = read_file(folder / "lattice.dat");
  std::vector<float> file(2 + 2 * lattice.plane_points());
  ASSERT_EQ(bytes.size(), file.size() * sizeof(float));
  std::memcpy(file.data(), bytes.data(), bytes.size());

  double sum = 0;
  for (const float value : map.values()) sum += std::abs(value);
  EXPECT_NEAR(sum, file[0], 1e-5 * file[0]);
  std::size_t next = 2;
  for (const int k : {0, side - 1}) {
    for_each_point({{}, {side, side, 1}}, [&](int i, int j, int) {
      const float expected = file[next++];
      if (std::abs(map.at(i, j, k) - expected) <= 2e-5) return;
      EXPECT_TRUE(is_exclusion_tie(atoms, lattice.position(i, j, k)))
          << i << ", " << j << ", " << k << " is " << map.at(i, j, k) << " for " << expected;
    });
  }
  const Verification outcome = verify(atoms, map, parboil, Coverage::sample);
  EXPECT_TRUE(passed(outcome));
  EXPECT_LE(outcome.relative_l2_error, 2e-5);
}

TEST(Parboil, SmallDataSet) {
  expect_parboil_output("small", "watbox.sl40.pqr", 82);
}

TEST(Parboil, LargeDataSet) {
  expect_parboil_output("large", "watbox.sl100.pqr", 202);
}

}  // namespace
}  // namespace cutcp::test
