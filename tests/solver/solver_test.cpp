// What surrounds the kernels: options, maps, slabs, several devices and failures.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>

#include "cutcp/pqr.hpp"
#include "solver/calibration.hpp"
#include "solver/ordered_sink.hpp"
#include "solver/pipeline.hpp"
#include "support/files.hpp"
#include "support/maps.hpp"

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

constexpr Lattice small{{-3.1, 0.7, 11.3}, {19, 13, 21}};
// Streaming and sharing cut this one into several slabs.
constexpr Lattice large{{-3.1, 0.7, 11.3}, {131, 130, 99}};
constexpr Settings short_range{.cutoff = 4};

Atoms atoms_in(const Lattice& lattice, std::uint64_t seed = 1) {
  return random_atoms(300, grown(lattice.extent(), 2), seed);
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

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
  std::array maps{solver.make_map(small), solver.solve(atoms_in(small), small), Map(small)};
  for (Map& map : maps) {
    const float* storage = map.values().data();
    for (const Atoms& atoms : {atoms_in(small, 2), atoms_in(small, 3), Atoms{}}) {
      solver.solve_into(atoms, map);
      EXPECT_TRUE(is_right(map, atoms));
    }
    EXPECT_EQ(map.values().data(), storage);
  }
}

TEST(Solver, MapsOutliveItAndItCanMove) {
  const Atoms atoms = atoms_in(small);
  std::optional<Solver> first(default_device());
  const Map before = first->solve(atoms, small);
  std::optional<Solver> second(std::move(*first));
  first.reset();
  const Map after = second->solve(atoms, small);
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
    EXPECT_THAT([&] { solver.solve(atoms, small, {.cutoff = 0}); }, fails_with("--cutoff"));
    EXPECT_THAT([&] { solver.solve(atoms, {}); }, fails_with("--counts"));
    EXPECT_THAT([&] { solver.stream(atoms, {}, {}, no_sink); }, fails_with("--counts"));
    EXPECT_THAT([&] { solver.stream(atoms, small, {2, 3}, no_sink); }, fails_with("--exclusion"));
    const Lattice vast{{}, {16'000, 16'000, 1000}};
    EXPECT_THAT([&] { solver.solve(atoms, vast); }, fails_with("the map needs 1.0 TB"));
    const Atoms broken{atoms[0], {small.origin, std::nan("")}};
    EXPECT_THAT([&] { solver.solve(broken, small); }, fails_with("atom 2"));
    EXPECT_TRUE(is_right(solver.solve(atoms, small), atoms));
  }
}

TEST(Solver, OnlyTheReferenceNeedsNoDevice) {
  const std::vector<Device> none;
  EXPECT_THAT([&] { Solver{none}; }, fails_with("needs a device"));
  const Atoms atoms = atoms_in(small);
  EXPECT_TRUE(is_right(Solver(none, {Kernel::reference}).solve(atoms, small), atoms));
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
  for (Lane& lane : pipeline.lanes()) EXPECT_FALSE(lane.log().kernels.empty());
}

// Described as a slow GPU, any device gets pinned memory, read-backs and short launches.
Device as_slow_gpu(Device device) {
  device.type = DeviceType::gpu;
  device.compute_units = 1;
  device.clock_mhz = 1;
  return device;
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
  pipeline.solve_into(atoms, map, {});
  EXPECT_TRUE(same_bits(map.slab(), plain.solve(atoms, large)));
  const CommandLog& log = pipeline.lanes()[0].log();
  // A slab that is summed in one launch has at most one more, for its idle regions.
  EXPECT_GT(log.kernels.size(), 2 * log.downloads.size());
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
  EXPECT_THAT([&] { solver.solve(atoms_in(large), large); }, fails_with("raise --device-memory"));
  EXPECT_TRUE(is_right(solver.solve(atoms_in(small), small), atoms_in(small)));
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
                ThrowsMessage<InputError>(AllOf(HasSubstr("--work-group " + std::to_string(size)),
                                                testing::EndsWith("these can: 16, 32"))));
  }
  Pipeline pipeline({device}, {.kernel = Kernel::classic, .work_group = 2});
  EXPECT_EQ(pipeline.engines()[0].shape().work_group().size, 2);
  Map map(small);
  pipeline.solve_into(atoms_in(small), map, {});
  EXPECT_TRUE(is_right(map, atoms_in(small)));
}

TEST(Solver, RefusesWhatTheDeviceLacks) {
  Device device = default_device();
  device.has_float64 = false;
  device.max_work_group = 8;
  EXPECT_THAT([&] { Solver(device, {.precision = Precision::float64}); },
              fails_with("has no float64"));
  EXPECT_THAT([&] { Solver(device, {Kernel::tiled}); }, fails_with("try --kernel classic"));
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
  for (const Kernel kernel : {Kernel::classic, Kernel::tiled, Kernel::vector}) {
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

// ---- Kernel sources ----

TEST(KernelFolder, FailedBuildCarriesItsLog) {
  const TempFolder folder;
  folder.write("classic.cl", "__kernel void sum_classic(void) { never_declared = 1; }");
  EXPECT_THAT(
      [&] {
        Solver(default_device(), {.kernel = Kernel::classic, .kernel_folder = folder.path()});
      },
      ThrowsMessage<SystemError>(
          AllOf(HasSubstr("building 'classic'"), HasSubstr("never_declared"))));
}

TEST(KernelFolder, MustHoldAKernelFile) {
  const TempFolder folder;
  EXPECT_THAT([&] { load_sources(folder.path()); }, fails_with("holds no kernel file"));
  EXPECT_THAT([&] { load_sources(folder / "absent"); }, fails_with("holds no kernel file"));
  folder.write("tiled.cl", "");
  EXPECT_THAT([&] { load_sources(folder.path()); }, fails_with("tiled.cl' is unreadable or empty"));
}

TEST(KernelFolder, ReplacesAFile) {
  const TempFolder folder;
  folder.write("classic.cl", R"(
    __kernel void sum_classic(SUM_PARAMETERS) {
      if (get_global_id(0) == 0) potential[0] = ANSWER;
    })");
  Solver solver(
      default_device(),
      {.kernel = Kernel::classic, .build_options = "-DANSWER=42", .kernel_folder = folder.path()});
  EXPECT_EQ(solver.solve({{{{1, 1, 1}, 1}}}, {{}, {1, 1, 1}}).at(0, 0, 0), 42);
}

TEST(Classic, TracesTheTermsOfOnePoint) {
  Solver solver(default_device(),
                {.kernel = Kernel::classic, .build_options = "-DTRACE_POINT=2,4,6"});
  const Atoms atoms{{{7, 2, 3}, 2}, {{1, 2, 15.5}, 1}};
  testing::internal::CaptureStdout();
  const Map map = solver.solve(atoms, {{}, {9, 9, 9}});
  const std::string printed = testing::internal::GetCapturedStdout();
  EXPECT_THAT(printed, testing::MatchesRegex("point 2,4,6: charge 2.0+ at (6.0000|5.9999)[0-9]+ A "
                                             "adds 1.87(500|499)[0-9]+e-01\n"));
  EXPECT_TRUE(is_right(map, atoms));
}

// ---- The reciprocal square root ----

TEST(Calibration, NewtonStepsFollowTheError) {
  EXPECT_EQ(newton_steps(0, Precision::float32), 0);
  EXPECT_EQ(newton_steps(0x1p-22, Precision::float32), 0);
  EXPECT_EQ(newton_steps(0x1p-20, Precision::float32), 1);
  EXPECT_EQ(newton_steps(1.5 * 0x1p-12, Precision::float32), 1);
  EXPECT_EQ(newton_steps(0x1p-8, Precision::float32), 2);
  EXPECT_EQ(newton_steps(0x1p-52, Precision::float64), 0);
  EXPECT_EQ(newton_steps(0x1p-22, Precision::float64), 1);
  EXPECT_EQ(newton_steps(0x1p-14, Precision::float64), 2);
  for (const double error : {0.5, std::numeric_limits<double>::infinity(), std::nan("")}) {
    EXPECT_THAT([&] { newton_steps(error, Precision::float32); },
                fails_with<SystemError>("driver is faulty"));
  }
}

TEST(Calibration, PoorEstimateStillGivesARightMap) {
  // The estimates keep their place under other names, and all that follows sees spoiled ones.
  std::string source = embedded_sources().at("arithmetic.cl");
  source = replaced(source, "real estimate_rsqrt(", "real good_rsqrt(");
  source = replaced(source, "real16 estimate_rsqrt16(", "real16 good_rsqrt16(");
  const TempFolder folder;
  folder.write("arithmetic.cl",
               "#define estimate_rsqrt(x) (good_rsqrt(x) * 1.01f)\n"
               "#define estimate_rsqrt16(x) (good_rsqrt16(x) * 0.95f)\n" +
                   source);
  const Atoms atoms = random_atoms(300, grown(small.extent(), 2), 5, 0.5);
  for (const auto& [kernel, steps] :
       {std::pair(Kernel::classic, 2), std::pair(Kernel::tiled, 2), std::pair(Kernel::vector, 3)}) {
    Pipeline pipeline({default_device()}, {.kernel = kernel, .kernel_folder = folder.path()});
    EXPECT_EQ(pipeline.engines()[0].refinement_steps(), steps) << to_string(kernel);
    Map map(small);
    pipeline.solve_into(atoms, map, {});
    EXPECT_TRUE(is_right(map, atoms)) << to_string(kernel);
  }
}

// ---- Plans ----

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
  const CellGrid grid(large, {});
  const Bins& bins = pipeline.sort(atoms_in(large), grid);
  const PlaneRange wanted{5, 90};
  const auto plan = [&](const MemoryLimits& limits) {
    return plan_slabs(grid, bins, Precision::float32, {&wanted, 1}, 104, limits);
  };
  constexpr std::uint64_t plenty = 1 << 30;
  EXPECT_THAT(plan({plenty, plenty}), ElementsAre(wanted));
  for (const std::uint64_t bytes : {4'000'000, 1'000'000, 300'000, 130'000}) {
    for (const MemoryLimits& limits : {MemoryLimits{bytes, plenty}, MemoryLimits{plenty, bytes}}) {
      const std::vector<PlaneRange> slabs = plan(limits);
      EXPECT_TRUE(limits.allow(buffer_sizes(grid, bins, Precision::float32, slabs)));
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

TEST(LaunchEnds, BoundTheWorkOfAGpuAndTheIndicesOfAll) {
  // A quarter of a second is 250,000 bins of 8 atoms for 512 points.
  const Device gpu{.type = DeviceType::gpu, .compute_units = 4, .clock_mhz = 1024};
  const Device cpu{.type = DeviceType::cpu, .compute_units = 4, .clock_mhz = 1024};
  const std::vector<std::uint32_t> even(600, 1000);
  EXPECT_THAT(launch_ends(even, gpu, Precision::float32), ElementsAre(250, 500, 600));
  EXPECT_EQ(launch_ends(even, gpu, Precision::float64).front(), 32);
  EXPECT_THAT(launch_ends(even, cpu, Precision::float32), ElementsAre(600));
  EXPECT_THAT(launch_ends({}, gpu, Precision::float32), IsEmpty());
  const std::vector<std::uint32_t> crowded{900'000, 1, 900'000, 1};
  EXPECT_THAT(launch_ends(crowded, gpu, Precision::float32), ElementsAre(1, 3, 4));
  const std::vector<std::uint32_t> many((1 << 21) + 5, 1);
  EXPECT_THAT(launch_ends(many, cpu, Precision::float32), ElementsAre(1 << 21, many.size()));
}

// ---- Parboil's data sets ----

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
  const Lattice lattice = Lattice::around(atoms);
  ASSERT_THAT(lattice.counts, ElementsAre(side, side, side));
  const Map map = Solver(default_device()).solve(atoms, lattice);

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
  const Verification outcome = verify(atoms, map, {}, Coverage::sample);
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
