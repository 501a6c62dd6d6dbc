// What a solver promises: maps, slabs, several devices, options and failures.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <optional>

#include "cutcp/points.hpp"
#include "cutcp/workload.hpp"
#include "solver/fixtures.hpp"
#include "solver/ordered_sink.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

// PoCL reads this once, at the first OpenCL call.
[[maybe_unused]] const int two_pocl_devices = setenv("POCL_DEVICES", "pthread pthread", 0);

std::vector<Device> pocl_devices() {
  std::vector<Device> found;
  for (const Device& device : devices()) {
    if (device.platform == "Portable Computing Language") found.push_back(device);
  }
  return found;
}

constexpr Settings short_range{.cutoff = 4};

void expect_the_same_bits(Solver& solver, const Atoms& atoms, const Map& expected) {
  Map map = solver.make_map(large);
  poison(map, large.planes());
  solver.solve_into(atoms, map, short_range);
  EXPECT_TRUE(same_bits(map.slab(), expected));
  SlabChecker checker{expected};
  solver.stream(atoms, large, short_range, std::ref(checker));
  EXPECT_TRUE(checker.got_all_in_order());
  EXPECT_GT(checker.slabs, 4);
}

// ---- Maps ----

TEST(Solver, SolveIntoOverwritesAnyMap) {
  Solver solver(default_device());
  std::array maps{solver.make_map(small), solver.solve(atoms_in(small), small, parboil),
                  Map(small)};
  for (Map& map : maps) {
    const float* storage = map.values().data();
    for (const Atoms& atoms : {atoms_in(small, 2), atoms_in(small, 3), Atoms{}}) {
      solver.solve_into(atoms, map, parboil);
      EXPECT_TRUE(is_right(map, atoms));
    }
    EXPECT_EQ(map.values().data(), storage);
  }
}

TEST(Solver, MapsOutliveItAndItCanMove) {
  const Atoms atoms = atoms_in(small);
  std::optional<Solver> first(default_device());
  const Map before = first->solve(atoms, small, parboil);
  std::optional<Solver> second = std::move(first);
  first.reset();
  const Map after = second->solve(atoms, small, parboil);
  second.reset();
  EXPECT_TRUE(is_right(before, atoms));
  EXPECT_TRUE(same_bits(after.slab(), before));
}

TEST(Solver, RefusesBadInputAndCarriesOn) {
  for (const Kernel kernel : {Kernel::automatic, Kernel::reference}) {
    Solver solver(default_device(), {kernel});
    const Atoms atoms = atoms_in(small);
    const SlabSink no_sink = [](const Slab&) { ADD_FAILURE() << "a slab came"; };
    Map doubles(small, Precision::float64);
    EXPECT_THAT([&] { solver.solve_into(atoms, doubles); }, fails_with("precision"));
    EXPECT_THAT([&] { solver.solve(atoms, small, {.cutoff = 0}); }, fails_with("`cutoff`"));
    EXPECT_THAT([&] { solver.solve(atoms, {}); }, fails_with("`counts`"));
    EXPECT_THAT([&] { solver.stream(atoms, {}, {}, no_sink); }, fails_with("`counts`"));
    EXPECT_THAT([&] { solver.stream(atoms, small, {2, 3}, no_sink); }, fails_with("`exclusion`"));
    const Lattice vast{{}, {16'000, 16'000, 1000}};
    EXPECT_THAT([&] { solver.solve(atoms, vast); }, fails_with("the map needs 1.0 TB"));
    const Atoms broken{atoms[0], {small.origin, std::nan("")}};
    EXPECT_THAT([&] { solver.solve(broken, small); }, fails_with("atom 2"));
    EXPECT_TRUE(is_right(solver.solve(atoms, small, parboil), atoms));
  }
}

// As on a rank that gets no slab: nothing has waited for the mesh.
TEST(Solver, HasTimesAfterAMeshWithoutSlabs) {
  const Atoms atoms = make_workload("water:30").atoms;
  Solver solver(default_device());
  solver.stream_planes(atoms, Lattice::around(atoms), Settings{}, {}, {});
  EXPECT_GT(solver.times().kernel, 0);
}

TEST(Solver, OnlyTheReferenceNeedsNoDevice) {
  const std::vector<Device> none;
  EXPECT_THAT([&] { Solver{none}; }, fails_with("needs a device"));
  const Atoms atoms = atoms_in(small);
  EXPECT_TRUE(is_right(Solver(none, {Kernel::reference}).solve(atoms, small, parboil), atoms));
}

// ---- Slabs and devices ----

TEST(Solver, TwoDevicesGiveTheBitsOfOne) {
  const std::vector<Device> both = pocl_devices();
  if (both.size() < 2) GTEST_SKIP() << "PoCL does not offer two devices";
  const Atoms atoms = atoms_in(large);
  const Map alone = Solver(both[0]).solve(atoms, large, short_range);
  EXPECT_TRUE(is_right(alone, atoms, short_range));
  Solver pair(both);
  expect_the_same_bits(pair, atoms, alone);

  Pipeline pipeline(both, {});
  Map map(large);
  pipeline.solve_into(atoms, map, short_range);
  for (Worker& worker : pipeline.workers()) EXPECT_FALSE(worker.log().kernels.events.empty());
}

TEST(Solver, CopiesAndShortLaunchesKeepTheBits) {
  const SolverOptions options{.kernel = Kernel::vector, .portable = true};
  const Atoms atoms = random_atoms(4000, large.extent(), 4);
  Solver plain(default_device(), options);
  Solver solver(as_slow_gpu(default_device()), options);
  expect_the_same_bits(solver, atoms, plain.solve(atoms, large, short_range));

  Pipeline pipeline({as_slow_gpu(default_device())}, options);
  pipeline.set_instruments({.poison = true, .serial = true});
  Map map(large);
  pipeline.solve_into(atoms, map, parboil);
  EXPECT_TRUE(same_bits(map.slab(), plain.solve(atoms, large, parboil)));
  const opencl::CommandLog& log = pipeline.workers()[0].log();
  // A slab that is summed in one launch has at most one more, for its idle regions.
  EXPECT_GT(log.kernels.events.size(), 2 * log.downloads.events.size());
}

TEST(Solver, KeepsToTheLargestBuffer) {
  Device device = default_device();
  const Atoms atoms = atoms_in(large);
  const Map plain = Solver(device).solve(atoms, large, short_range);
  device.max_buffer_bytes = 3 * large.plane_points() * sizeof(float);
  Solver solver(device);
  expect_the_same_bits(solver, atoms, plain);
  solver.stream(atoms, large, short_range,
                [&](const Slab& slab) { EXPECT_LE(slab.bytes().size(), device.max_buffer_bytes); });
}

TEST(Solver, RefusesTooLittleDeviceMemory) {
  Solver solver(default_device(), {.device_memory = 100'000});
  EXPECT_THAT([&] { solver.solve(atoms_in(large), large, parboil); },
              fails_with("raise `device_memory`"));
  EXPECT_TRUE(is_right(solver.solve(atoms_in(small), small, parboil), atoms_in(small)));
}

TEST(Solver, SinkThatThrowsEndsTheStream) {
  const Atoms atoms = atoms_in(large);
  for (const auto& chosen : {std::vector{default_device()}, pocl_devices()}) {
    if (chosen.empty()) continue;
    Solver solver(chosen);
    const Map expected = solver.solve(atoms, large, short_range);
    for (int failing = 1; failing <= 5; ++failing) {
      int calls = 0;
      const auto sink = [&](const Slab&) {
        if (++calls == failing) throw std::length_error("the disk is full");
      };
      EXPECT_THAT([&] { solver.stream(atoms, large, short_range, sink); },
                  fails_with<std::length_error>("the disk is full"));
      EXPECT_EQ(calls, failing);
    }
    expect_the_same_bits(solver, atoms, expected);
  }
}

TEST(OrderedSink, CopiesEarlySlabsAside) {
  const Lattice lattice{{}, {1, 1, 3}};
  std::vector<float> received;
  const SlabSink sink = [&](const Slab& slab) { received.push_back(std::get<0>(slab.values)[0]); };
  OrderedSink ordered(lattice, Precision::float32, sink, 2 * sizeof(float));
  for (const int plane : {2, 1, 0}) {
    EXPECT_THAT(received, IsEmpty());
    const auto value = static_cast<float>(plane);
    ordered.deliver(plane, Slab::view(lattice, {plane, 1}, Precision::float32, &value));
  }
  EXPECT_THAT(received, ElementsAre(0, 1, 2));
}

// ---- Options ----

TEST(Solver, WrongWorkGroupListsThoseThatWork) {
  Device device = default_device();
  device.max_work_group = 32;
  for (const int size : {48, 64, -1}) {
    EXPECT_THAT([&] { Solver(device, {.kernel = Kernel::tiled, .work_group = size}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("`work_group` " + std::to_string(size)),
                                                testing::EndsWith("these can: 16, 32"))));
  }
  Pipeline pipeline({device}, {.kernel = Kernel::classic, .work_group = 2});
  EXPECT_EQ(pipeline.devices()[0].regions.shape().work_group().size, 2);
  Map map(small);
  pipeline.solve_into(atoms_in(small), map, parboil);
  EXPECT_TRUE(is_right(map, atoms_in(small)));
}

TEST(Solver, RefusesWhatTheDeviceLacks) {
  Device device = default_device();
  device.has_float64 = false;
  device.max_work_group = 8;
  EXPECT_THAT([&] { Solver(device, {.precision = Precision::float64}); },
              fails_with("has no float64"));
  EXPECT_THAT([&] { Solver(device, {Kernel::tiled}); }, fails_with("try `kernel` classic"));
  device.index = 99;
  EXPECT_THAT([&] { Solver{device}; }, fails_with("no device 99"));
}

TEST(KernelShapes, RefuseUnknownParametersAndValues) {
  for (const KernelParameters& chosen : std::vector<KernelParameters>{
           {{"colour", 1}}, {{"tile_z", 3}}, {{"capacity", 100}}, {{"capacity", 0}}}) {
    EXPECT_THAT([&] { possible_shapes(Kernel::tiled, {}, Precision::float32, chosen); },
                fails_with("no parameter " + chosen.begin()->first));
  }
}

TEST(KernelShapes, FitTheLeastThatOpenClPromises) {
  const Device device{.max_work_group = 16, .local_memory_bytes = 32 << 10};
  for (const Kernel kernel : kernels()) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      EXPECT_FALSE(possible_shapes(kernel, device, precision, {}).empty()) << to_string(kernel);
    }
  }
}

TEST(KernelShapes, AutoFollowsTheTypeOfDevice) {
  EXPECT_EQ(resolve(Kernel::automatic, {.type = DeviceType::cpu}), Kernel::vector);
  EXPECT_EQ(resolve(Kernel::automatic, {.type = DeviceType::gpu}), Kernel::tiled);
  EXPECT_EQ(resolve(Kernel::classic, {.type = DeviceType::gpu}), Kernel::classic);
}

}  // namespace
}  // namespace cutcp::test
