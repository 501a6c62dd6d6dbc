// The memory of the maps that a solver returns.
#include <gmock/gmock.h>

#include <optional>

#include "solver/fixtures.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::test {
namespace {

constexpr std::size_t megabyte = 1 << 20;

class Pool : public testing::Test {
 protected:
  bool is_pinned(const std::shared_ptr<std::byte>& memory, std::size_t bytes = megabyte) {
    return !pool->needs_staging({memory.get(), bytes});
  }

  opencl::Context context{as_slow_gpu(default_device())};
  std::optional<HostPool> pool{std::in_place, context, 4 * megabyte};
};

TEST_F(Pool, PinsNoMapUntilOneIsDropped) {
  std::vector<std::shared_ptr<std::byte>> kept;
  for (int n = 0; n < 3; ++n) EXPECT_FALSE(is_pinned(kept.emplace_back(pool->for_map(megabyte))));
  kept.pop_back();
  std::shared_ptr<std::byte> next = pool->for_map(megabyte);
  EXPECT_TRUE(is_pinned(next));
  EXPECT_FALSE(is_pinned(next, 2 * megabyte));
  const std::byte* const address = next.get();
  next.reset();
  EXPECT_EQ(pool->for_map(megabyte + 100).get(), address);
}

TEST(PoolUnderRocm, PinsNoMapThatAForkedChildMayRead) {
  Device device = as_slow_gpu(default_device());
  device.platform = "AMD Accelerated Parallel Processing";
  const opencl::Context context(device);
  HostPool pool(context);
  pool.for_map(megabyte);
  EXPECT_TRUE(pool.needs_staging({pool.for_map(megabyte).get(), megabyte}));
}

TEST_F(Pool, KeptMapsStayPinnedOnlyUpToTheCap) {
  std::vector<std::shared_ptr<std::byte>> kept;
  for (int n = 0; n < 10; ++n) {
    pool->for_map(megabyte);
    kept.push_back(pool->for_map(megabyte));
  }
  EXPECT_EQ(std::ranges::count_if(kept, [&](const auto& map) { return is_pinned(map); }), 3);
}

TEST_F(Pool, KeepsNoMoreThanTheCapForReuse) {
  for (const std::size_t size : {1, 3, 9, 3, 2}) {
    const std::array held{pool->for_map(size * megabyte), pool->for_map(size * megabyte)};
    EXPECT_NE(held[0], held[1]);
  }
  EXPECT_GT(pool->idle_bytes(), 0);
  EXPECT_LE(pool->idle_bytes(), 4 * megabyte);
}

TEST_F(Pool, ItsMemoryOutlivesIt) {
  pool->for_map(megabyte);
  const std::shared_ptr<std::byte> pinned = pool->for_map(megabyte);
  pinned.get()[megabyte - 1] = std::byte{7};
  pool.reset();
  EXPECT_EQ(pinned.get()[megabyte - 1], std::byte{7});
}

// Most regions of this map are idle, and its memory is first ordinary, then pinned, then reused.
TEST(ReusedMaps, HoldNothingOfTheMapBefore) {
  const Atoms atoms = atoms_in(small);
  const SolverOptions options{.kernel = Kernel::vector, .portable = true};
  for (const Settings& settings : {Settings{.cutoff = 4}, {.potential = Potential::coulomb}}) {
    const Map expected = Solver(default_device(), options).solve(atoms, large, settings);
    for (const Device& device : {default_device(), as_slow_gpu(default_device())}) {
      Solver solver(device, options);
      std::vector<const float*> addresses;
      for (int round = 0; round < 3; ++round) {
        Map map = solver.solve(atoms, large, settings);
        EXPECT_TRUE(same_bits(map.slab(), expected));
        addresses.push_back(map.values().data());
        poison(map, large.planes());
      }
      EXPECT_EQ(addresses[1], addresses[2]);
    }
  }
}

}  // namespace
}  // namespace cutcp::test
