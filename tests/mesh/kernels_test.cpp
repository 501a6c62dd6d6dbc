// The near part in every kernel, and the mesh on every device.
#include <gmock/gmock.h>

#include "solver/variants.hpp"

namespace cutcp::test {
namespace {

class FullRangeKernels : public testing::TestWithParam<Variant> {};

// Each potential takes a build, so the two precisions share the work. The short range in between
// shows that a solver can change back.
TEST_P(FullRangeKernels, MeetTheBoundAndTheTolerance) {
  Pipeline pipeline(GetParam().devices, GetParam().options);
  const Atoms atoms = atoms_around(small, 3, 60, 5);
  Settings settings{.potential = Potential::coulomb};
  if ((GetParam().options.precision == Precision::float64) != GetParam().options.portable) {
    settings.potential = Potential::screened;
  }
  const Map short_range = solve_poisoned(pipeline, atoms, small, {});
  for (const bool periodic : {false, true}) {
    if (periodic) settings.cell = Cell::from_parameters({15, 14, 17}, {80, 70, 100});
    const Verification outcome =
        verify(atoms, solve_poisoned(pipeline, atoms, small, settings, Methods::with_mesh),
               settings, Coverage::all);
    EXPECT_TRUE(passed(outcome));
    EXPECT_LT(outcome.relative_l2_error, settings.relative_tolerance());
  }
  EXPECT_TRUE(same_bits(solve_poisoned(pipeline, atoms, small, {}).slab(), short_range));
  settings.cell.reset();
  const Atoms stray{atoms[0], atoms[1], {{5000, 0, 0}, 1}};
  EXPECT_TRUE(is_right(solve_poisoned(pipeline, stray, small, settings), stray, settings));
  EXPECT_FALSE(pipeline.split().has_mesh());
}

INSTANTIATE_TEST_SUITE_P(Every, FullRangeKernels, testing::ValuesIn(all_variants()),
                         [](const auto& test) { return test.param.name(); });

}  // namespace
}  // namespace cutcp::test
