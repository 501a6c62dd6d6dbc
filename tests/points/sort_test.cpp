// The sorts on a device, against those of the host.
#include <gmock/gmock.h>

#include "common/files.hpp"
#include "compute/sources.hpp"
#include "cutcp/workload.hpp"
#include "mesh/molecules.hpp"
#include "points/point_pipeline.hpp"

namespace cutcp::test {
namespace {

class DeviceSort : public testing::Test {
 protected:
  void SetUp() override {
    if (!sorts_well(engine.impl().devices().front().compute, 1e6))
      GTEST_SKIP() << "it does not sort";
  }

  static Engine engine_for(SolverOptions options, std::size_t devices = 1) {
    options.kernel = Kernel::tiled;
    options.poison = true;
    return Engine(std::vector(devices, default_device()), options);
  }

  static bool are_same(const PointValues& a, const PointValues& b) {
    return a.potential == b.potential && a.field == b.field;
  }

  static void expect_the_hosts_bits(const Engine& engine, const PointTask& task,
                                    Methods methods = Methods::with_mesh) {
    engine.impl().sort_on_devices_from(SIZE_MAX);
    const PointValues by_host = PointPipeline(engine).solve(task, {}, methods);
    engine.impl().sort_on_devices_from(0);
    PointPipeline pipeline(engine);
    EXPECT_TRUE(are_same(pipeline.solve(task, {}, methods), by_host))
        << task.settings.description() << ", " << task.atoms.size() << " atoms";
    EXPECT_TRUE(pipeline.sorted_on_devices());
  }

  const Engine engine = engine_for({});
  const Cell slanted = Cell::from_parameters({26, 24, 29}, {70, 105, 62});
  const std::vector<Vec3> points = positions_of(random_atoms(700, grown({}, 20), 9));
};

TEST_F(DeviceSort, GivesTheHostsBits) {
  Atoms atoms = moved(protein_like(), {3, -2, 1});
  for (std::size_t n = 0; n < atoms.size(); n += 7) atoms[n].charge = 0;
  for (const std::optional<Cell>& cell : {std::optional<Cell>(), {slanted}, {cube(3)}})
    expect_the_hosts_bits(engine, {atoms, points, Settings{.cell = cell, .dielectric = 3}, {}});
  expect_the_hosts_bits(engine, {atoms, points, Settings{}, {}}, Methods::without_mesh);
  expect_the_hosts_bits(engine, {atoms, std::span(points).first(1), Settings{}, {}});
}

TEST_F(DeviceSort, ServesAMeshAlone) {
  const Frame water = make_workload("water:18");
  Settings settings = smeared_settings(3);
  settings.cell = water.cell;
  const PointTask task{water.atoms, points, settings, {}};
  expect_the_hosts_bits(engine, task);
  PointPipeline pipeline(engine);
  pipeline.solve(task, {}, Methods::with_mesh);
  EXPECT_EQ(pipeline.split().radius, 0);
}

TEST_F(DeviceSort, KeepsTheGroups) {
  const Atoms atoms = protein_like();
  std::vector<std::int32_t> groups(atoms.size());
  for (std::size_t n = 0; n < groups.size(); ++n) groups[n] = static_cast<std::int32_t>(n / 5) - 4;
  expect_the_hosts_bits(engine,
                        {atoms, positions_of(atoms), Settings{.cell = slanted}, {groups, groups}});
}

TEST_F(DeviceSort, TakesAtomsThatReachNoPoint) {
  const Settings short_range{.potential = Potential::short_range};
  expect_the_hosts_bits(engine, {moved(protein_like(), {900, 0, 0}), points, short_range, {}});
  expect_the_hosts_bits(engine, {Atoms(300), points, short_range, {}});
}

// A stretch has several tiles, a cell's key has three digits, and there are several batches.
TEST_F(DeviceSort, SharesALargeInputBetweenDevices) {
  const Frame water = make_workload("water:90");
  const std::vector<Vec3> many = positions_of(random_atoms(540'000, water.cell->extent(), 5));
  const Settings settings{.cutoff = 4, .potential = Potential::short_range, .cell = water.cell};
  expect_the_hosts_bits(engine_for({}, 2), {water.atoms, many, settings, {}});
}

TEST_F(DeviceSort, GivesTheHostsBitsInFloat64) {
  expect_the_hosts_bits(engine_for({.precision = Precision::float64}),
                        {protein_like(), points, Settings{.cell = slanted}, {}});
}

TEST_F(DeviceSort, IsForLargeInputsWithRoomToSpare) {
  const Settings settings{.cutoff = 4, .potential = Potential::short_range};
  PointPipeline pipeline(engine_for({.device_memory = 160'000'000}));
  for (const auto& [atoms, on_devices] :
       {std::pair(20'000, false), {40'000, true}, {400'000, false}, {40'000, true}}) {
    pipeline.solve({random_atoms(atoms, grown({}, 60), 1), points, settings, {}}, {});
    EXPECT_EQ(pipeline.sorted_on_devices(), on_devices) << atoms;
  }
}

// Each fault is one that a few atoms with open boundaries would not show.
TEST_F(DeviceSort, LeavesItToTheHostIfItFailsItsTest) {
  const Atoms atoms = protein_like();
  const PointTask task{atoms, points, Settings{.cell = slanted}, {}};
  const PointValues by_host = PointPipeline(engine).solve(task, {}, Methods::with_mesh);
  for (const auto& [file, right, wrong] :
       {std::tuple<std::string, std::string, std::string>("radix_sort.cl", "entries[n].index",
                                                          "entries[n % 30000].index"),
        {"sort_keys.cl", " + b * search->edges[1][axis]", ""}}) {
    std::string source = embedded_sources().at(file);
    const TempFolder folder;
    folder.write(file, source.replace(source.find(right), right.size(), wrong));
    const Engine faulty = engine_for({.kernel_folder = folder.path()});
    faulty.impl().sort_on_devices_from(0);
    PointPipeline pipeline(faulty);
    EXPECT_TRUE(are_same(pipeline.solve(task, {}, Methods::with_mesh), by_host)) << file;
    EXPECT_FALSE(pipeline.sorted_on_devices()) << file;
  }
}

}  // namespace
}  // namespace cutcp::test
