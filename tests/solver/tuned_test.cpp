// Every value of every tunable parameter gives a right map, in both precisions, on every device
// present.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "solver/variants.hpp"

namespace cutcp::test {
namespace {

// Run i takes the i-th value of every parameter, so a few builds meet all values.
std::vector<Variant> tuned_variants() {
  std::vector<Variant> variants;
  for (Variant variant : all_variants()) {
    if (variant.options.portable) continue;
    const std::vector<Tunable>& space = tunables(variant.options.kernel);
    std::size_t runs = 0;
    for (const Tunable& tunable : space) runs = std::max(runs, tunable.values.size());
    for (std::size_t run = 0; run < runs; ++run) {
      for (const Tunable& tunable : space) {
        variant.options.parameters[tunable.name] = tunable.values[run % tunable.values.size()];
      }
      variants.push_back(variant);
    }
  }
  return variants;
}

class Tuned : public testing::TestWithParam<Variant> {};

// The device, or the kernel once it is built, may rule a work-group out. The other values are
// then tried without it.
Pipeline build_tuned(const std::vector<Device>& devices, SolverOptions& options) {
  try {
    return {devices, options};
  } catch (const InputError& refusal) {
    EXPECT_THAT(refusal.what(), testing::HasSubstr("these can:"));
    fmt::print("Not tried: {}\n", refusal.what());
    options.parameters.erase("work_group");
    return {devices, options};
  }
}

TEST_P(Tuned, GivesARightMap) {
  auto [devices, options] = GetParam();
  Pipeline pipeline = build_tuned(devices, options);
  SCOPED_TRACE(pipeline.devices()[0].regions.shape().defines());
  for (const auto& [name, value] : options.parameters) {
    const int used = pipeline.devices()[0].regions.shape().parameters.at(name);
    // A capacity shrinks to fit local memory.
    EXPECT_TRUE(name == "capacity" ? used <= value : used == value) << name;
  }
  expect_the_tables_local_memory(pipeline.devices()[0]);
  const auto [lattice, settings, atoms] = Uneven();
  const Map map = solve_poisoned(pipeline, atoms, lattice, settings);
  EXPECT_TRUE(is_right(map, atoms, settings));
  const std::vector<PlaneRange> ranges{{0, 3}, {3, 10}, {13, 62}};
  SlabChecker checker{map};
  pipeline.stream(atoms, lattice, settings, ranges, std::ref(checker));
  EXPECT_TRUE(checker.got_all_in_order());
}

INSTANTIATE_TEST_SUITE_P(Every, Tuned, testing::ValuesIn(tuned_variants()), [](const auto& test) {
  return fmt::format("{}_{}", test.param.name(), test.index);
});
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Tuned);

}  // namespace
}  // namespace cutcp::test
