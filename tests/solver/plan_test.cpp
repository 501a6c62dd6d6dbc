// How a map is cut into slabs, regions and launches.
#include <gmock/gmock.h>

#include <cstdint>

#include "solver/fixtures.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(SlabPlan, CutsAtMultiplesOfTheThickness) {
  const std::vector<PlaneRange> ranges{{3, 15}, {20, 0}, {32, 8}};
  EXPECT_THAT(cut(ranges, 8), ElementsAre(PlaneRange{3, 5}, PlaneRange{8, 8}, PlaneRange{16, 2},
                                          PlaneRange{32, 8}));
}

TEST(SlabPlan, ThicknessIsWholeLayersWithin32BitIndices) {
  const auto thickness = [](std::array<int, 3> counts, int slabs, std::size_t most_bytes) {
    return slab_thickness({{}, counts}, Precision::float32, slabs, most_bytes);
  };
  EXPECT_EQ(thickness({202, 202, 202}, 1, 64 << 20), 208);
  EXPECT_EQ(thickness({202, 202, 202}, 4, 64 << 20), 56);
  EXPECT_EQ(thickness({202, 202, 202}, 1, 4 << 20), 24);
  EXPECT_EQ(thickness({20, 20, 20}, 4, 64 << 20), 24);
  EXPECT_EQ(thickness({2000, 2000, 2000}, 1, 64 << 20), 8);
  EXPECT_EQ(thickness({1 << 14, 1 << 14, 100}, 1, 64 << 20), 4);
}

TEST(SlabPlan, CoversTheRangesWithinTheLimits) {
  Pipeline pipeline({default_device()}, {});
  SolveInput input = pipeline.prepare(atoms_in(large), large, parboil, {pipeline.room()});
  const PlaneRange wanted{5, 90};
  const auto plan = [&](const MemoryLimits& limits) {
    input.room = limits;
    return input.plan({&wanted, 1}, 104, 1);
  };
  constexpr std::uint64_t plenty = 1 << 30;
  EXPECT_THAT(plan({plenty, plenty}), ElementsAre(wanted));
  for (const std::uint64_t bytes : {4'000'000, 1'000'000, 300'000, 130'000}) {
    for (const MemoryLimits& limits : {MemoryLimits{bytes, plenty}, MemoryLimits{plenty, bytes}}) {
      const std::vector<PlaneRange> slabs = plan(limits);
      EXPECT_TRUE(input.sizes(slabs).fit(limits));
      int next = wanted.first;
      for (const PlaneRange& slab : slabs) {
        EXPECT_EQ(slab.first, next);
        EXPECT_LE(slab.count * large.plane_points() * sizeof(float), bytes);
        next = slab.end();
      }
      EXPECT_EQ(next, wanted.end());
    }
  }
  EXPECT_THAT([&] { plan({60'000, plenty}); }, fails_with("one z-plane"));
  EXPECT_THAT([&] { plan({plenty, 60'000}); }, fails_with("one z-plane"));
}

TEST(SelfTest, ItsCaseTakesEveryPathOfTheKernels) {
  for (const Settings& settings : {parboil, {.cutoff = 90}, {.potential = Potential::coulomb}}) {
    SCOPED_TRACE(settings.description());
    const Split split = map_split(charges_of(atoms_in(small)), small, settings, Methods::with_mesh);
    const SelfTestCase test(split, settings);
    const Extent first_region{{}, test.lattice.position(7, 7, 7)};
    const auto reaches = [&](const Atom& atom) {
      return gap_between({atom.position, atom.position}, first_region) < split.radius;
    };
    EXPECT_GT(std::ranges::count_if(test.atoms, reaches),
              entry_of(Kernel::tiled).defaults.at("capacity"));

    const CellGrid grid(test.lattice, split.radius);
    std::vector<std::byte> memory;
    Bins bins(Precision::float32, [&](std::size_t bytes) {
      memory.resize(bytes);
      return std::span(memory);
    });
    bins.sort(test.atoms, grid);
    RegionList regions;
    regions.build(grid, bins.first_bin(), test.lattice.planes());
    EXPECT_LT(regions.active_bins().size(), regions.regions().size()) << "none is idle";

    const Map map = Solver(std::vector<Device>{}, {Kernel::reference})
                        .solve(test.atoms, {{}, {9, 3, 6}, test.lattice.spacing}, test.settings);
    EXPECT_THAT(std::ranges::count(map.values(), 0),
                testing::AllOf(testing::Gt(0), testing::Lt(100)));
  }
}

TEST(Shapes, LittleLocalMemoryGetsASmallerGroup) {
  for (const auto& [kilobytes, group] : {std::pair(48, 128), {32, 64}, {16, 32}}) {
    const Device device{
        .type = DeviceType::gpu, .max_work_group = 256, .local_memory_bytes = 1024ULL * kilobytes};
    EXPECT_EQ(
        possible_shapes(Kernel::tiled, device, Precision::float32, {}).front().work_group().size,
        group);
  }
}

TEST(LaunchEnds, BoundTheWorkOfAGpuAndTheIndicesOfAll) {
  const double gpu = operations_for(250'000);
  const std::vector<std::uint32_t> even(600, 1000);
  EXPECT_THAT(launch_ends(even, gpu), ElementsAre(250, 500, 600));
  EXPECT_THAT(launch_ends(even, HUGE_VAL), ElementsAre(600));
  EXPECT_THAT(launch_ends({}, gpu), IsEmpty());
  const std::vector<std::uint32_t> crowded{900'000, 1, 900'000, 1};
  EXPECT_THAT(launch_ends(crowded, gpu), ElementsAre(1, 3, 4));
  const std::vector<std::uint32_t> many((1 << 21) + 5, 1);
  EXPECT_THAT(launch_ends(many, HUGE_VAL), ElementsAre(1 << 21, many.size()));
}

}  // namespace
}  // namespace cutcp::test
