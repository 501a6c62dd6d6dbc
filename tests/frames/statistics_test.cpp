#include "cutcp/statistics.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "common/files.hpp"
#include "common/maps.hpp"
#include "frames/accumulator.hpp"
#include "opencl/selection.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

using test::fails_with;
using Frames = std::vector<Atoms>;
using Row = std::vector<double>;

const Lattice small{.origin = {0, 0, 0}, .counts = {13, 10, 19}};
// Enough points for a block on each worker of two devices.
const Lattice large{.origin = {0, 0, 0}, .counts = {131, 127, 67}};
constexpr Settings settings{.cutoff = 4, .exclusion = 1};
constexpr double threshold = 0.01;

StatisticsOptions everything() {
  return {{Statistic::mean, Statistic::standard_deviation, Statistic::minimum, Statistic::maximum,
           Statistic::fraction_above, Statistic::count},
          threshold};
}

// Atoms that jitter, so that points near them are excluded in all frames, in some, or in none.
Frames make_frames(const Lattice& lattice, int count, int atoms = 12) {
  Random random(7);
  Frames frames(count, test::random_atoms(atoms, lattice.extent(), 5));
  for (Atoms& frame : frames) {
    for (Atom& atom : frame) {
      for (double& x : atom.position) x += random.between(-0.4, 0.4);
    }
  }
  return frames;
}

Row values_of(const Slab& slab) {
  return std::visit([](auto values) { return Row(values.begin(), values.end()); }, slab.values);
}

Row result_of(FrameStatistics& statistics, Statistic statistic) {
  return values_of(statistics.result(statistic).slab());
}

FrameStatistics accumulate(const Frames& frames, const Lattice& lattice,
                           const SolverOptions& options,
                           const std::vector<Device>& devices = {default_device()}) {
  FrameStatistics statistics(devices, lattice, settings, everything(), options);
  for (const Atoms& frame : frames) statistics.add(frame);
  return statistics;
}

bool is_excluded(const Atoms& atoms, const Vec3& point) {
  return std::ranges::any_of(atoms, [&](const Atom& atom) {
    const auto [x, y, z] = atom.position;
    return std::hypot(x - point[0], y - point[1], z - point[2]) < settings.exclusion_radius();
  });
}

// For each point, its values in separately solved maps, without those where it is excluded.
std::vector<Row> histories(const Frames& frames, const Lattice& lattice,
                           const SolverOptions& options) {
  Solver solver(default_device(), options);
  std::vector<Row> rows(lattice.points());
  const auto [nx, ny, nz] = lattice.counts;
  for (const Atoms& frame : frames) {
    const Row map = values_of(solver.solve(frame, lattice, settings).slab());
    for (int n = 0; n < lattice.points(); ++n) {
      if (is_excluded(frame, lattice.position(n % nx, n / nx % ny, n / nx / ny))) continue;
      rows[n].push_back(map[n]);
    }
  }
  return rows;
}

// By the definitions, in two passes.
double statistic_of(const Row& row, Statistic statistic) {
  if (row.empty()) return 0;
  const auto n = static_cast<double>(row.size());
  const double mean = std::reduce(row.begin(), row.end()) / n;
  double squares = 0;
  double above = 0;
  for (const double value : row) {
    squares += (value - mean) * (value - mean);
    above += value > threshold ? 1 : 0;
  }
  const std::array by_statistic{
      mean, std::sqrt(squares / n), std::ranges::min(row), std::ranges::max(row), above / n, n};
  return by_statistic.at(static_cast<std::size_t>(statistic));
}

Row statistic_of(const std::vector<Row>& rows, Statistic statistic) {
  Row values;
  for (const Row& row : rows) values.push_back(statistic_of(row, statistic));
  return values;
}

// Infinite if any value is NaN.
double largest_difference(const Row& a, const Row& b) {
  double largest = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    largest = std::isnan(a[i] - b[i]) ? HUGE_VAL : std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

void expect_close(FrameStatistics& a, FrameStatistics& b, double bound) {
  for (const Statistic statistic : everything().wanted) {
    EXPECT_LE(largest_difference(result_of(a, statistic), result_of(b, statistic)), bound)
        << static_cast<int>(statistic);
  }
}

void expect_same_bits(FrameStatistics& a, FrameStatistics& b) {
  for (const Statistic statistic : everything().wanted) {
    EXPECT_TRUE(test::same_bits(a.result(statistic).slab(), b.result(statistic)))
        << static_cast<int>(statistic);
  }
}

class InEachPrecision : public testing::TestWithParam<Precision> {
 protected:
  void SetUp() override {
    if (GetParam() == Precision::float64 && !default_device().has_float64) {
      GTEST_SKIP() << "the device has no float64";
    }
  }

  static SolverOptions options(Kernel kernel = Kernel::automatic) {
    return {.kernel = kernel, .precision = GetParam()};
  }
  // A few roundings of values that are at most about 1.
  static double rounding() { return GetParam() == Precision::float32 ? 3e-7 : 1e-15; }

  static void expect_statistics_of_maps(const Frames& frames, const Lattice& lattice,
                                        const SolverOptions& options) {
    FrameStatistics statistics = accumulate(frames, lattice, options);
    const std::vector<Row> rows = histories(frames, lattice, options);
    for (const Statistic statistic : everything().wanted) {
      EXPECT_LE(largest_difference(result_of(statistics, statistic), statistic_of(rows, statistic)),
                rounding())
          << static_cast<int>(statistic);
    }
  }
};

TEST_P(InEachPrecision, MatchSeparateMaps) {
  const Frames frames = make_frames(small, 7);
  FrameStatistics statistics = accumulate(frames, small, options());
  EXPECT_EQ(statistics.frames(), 7);
  EXPECT_THAT(result_of(statistics, Statistic::count), testing::IsSupersetOf({0., 3., 7.}));
  expect_statistics_of_maps(frames, small, options());
  expect_statistics_of_maps(frames, small, options(Kernel::reference));
}

TEST_P(InEachPrecision, AgreeWithTheHostTwin) {
  const Frames frames = make_frames(small, 5);
  FrameStatistics device = accumulate(frames, small, options());
  FrameStatistics host = accumulate(frames, small, options(Kernel::reference), {});
  // The maps' bound, for terms whose absolute values add up to 1.
  const double bound = GetParam() == Precision::float32 ? 6e-6 : 1e-10;
  expect_close(device, host, bound);
}

TEST_P(InEachPrecision, MergeAsIfOneHadSeenAllFrames) {
  const Frames frames = make_frames(small, 6);
  const auto tally_of = [&](std::span<const Atoms> part, Kernel kernel) {
    RunningStatistics tally;
    accumulate({part.begin(), part.end()}, small, options(kernel)).read({3, 9}, tally);
    return tally;
  };
  for (const Kernel kernel : {Kernel::automatic, Kernel::reference}) {
    RunningStatistics merged = tally_of(std::span(frames).first(2), kernel);
    merged.merge(tally_of(std::span(frames).subspan(2), kernel));
    FrameStatistics whole = accumulate(frames, small, options(kernel));
    for (const Statistic statistic : everything().wanted) {
      Row values(merged.count.size());
      merged.evaluate(statistic, Precision::float64, std::as_writable_bytes(std::span(values)));
      EXPECT_LE(largest_difference(values, values_of(whole.result(statistic).slab({3, 9}))),
                rounding());
    }
    EXPECT_THAT([&] { merged.evaluate(Statistic::mean, GetParam(), {}); }, fails_with("room"));
    EXPECT_THAT([&] { merged.merge({}); }, fails_with("the same points"));
    EXPECT_THAT([&] { whole.read({20, 2}, merged); }, fails_with("outside the lattice"));
  }
}

INSTANTIATE_TEST_SUITE_P(Statistics, InEachPrecision,
                         testing::Values(Precision::float32, Precision::float64),
                         [](const auto& test) {
                           return test.param == Precision::float32 ? "float32" : "float64";
                         });

TEST(Statistics, PassOverExcludedPointsWithEveryKernel) {
  const Frames frames = make_frames(small, 3);
  FrameStatistics host = accumulate(frames, small, {.kernel = Kernel::reference}, {});
  for (const Kernel kernel : kernels()) {
    FrameStatistics device = accumulate(frames, small, {.kernel = kernel});
    EXPECT_EQ(result_of(device, Statistic::count), result_of(host, Statistic::count));
  }
}

// Small enough for Oclgrind.
TEST(Statistics, OnATinyLattice_tiled) {
  const Lattice tiny{.origin = {0, 0, 0}, .counts = {7, 5, 3}};
  const Frames frames = make_frames(tiny, 3, 2);
  FrameStatistics host = accumulate(frames, tiny, {.kernel = Kernel::reference}, {});
  FrameStatistics device = accumulate(frames, tiny, {.kernel = Kernel::tiled});
  expect_close(device, host, 6e-6);
}

TEST(Statistics, DoNotDependOnWhatElseIsKept) {
  const Frames frames = make_frames(small, 3);
  FrameStatistics all = accumulate(frames, small, {});
  for (const Statistic statistic : {Statistic::standard_deviation, Statistic::count}) {
    FrameStatistics one({default_device()}, small, settings, {{statistic}, threshold});
    for (const Atoms& frame : frames) one.add(frame);
    EXPECT_EQ(result_of(one, statistic), result_of(all, statistic));
    EXPECT_EQ(result_of(one, Statistic::count), result_of(all, Statistic::count));
    EXPECT_THAT([&] { one.result(Statistic::maximum); }, fails_with("not kept"));
  }
}

TEST(Statistics, HaveTheSameBitsInSlabs) {
  const Frames frames = make_frames(large, 3, 200);
  FrameStatistics whole = accumulate(frames, large, {});
  // The accumulators take 32 bytes a point, which leaves room to sum a few planes at a time.
  const std::uint64_t memory = 32 * large.points() + 800'000;
  FrameStatistics in_slabs = accumulate(frames, large, {.device_memory = memory});
  expect_same_bits(whole, in_slabs);
}

TEST(Statistics, HaveTheSameBitsInSmallBuffers) {
  const Frames frames = make_frames(small, 3);
  Device cramped = default_device();
  cramped.max_buffer_bytes = 5 * sizeof(float) * small.plane_points();
  FrameStatistics whole = accumulate(frames, small, {});
  FrameStatistics in_blocks = accumulate(frames, small, {}, {cramped});
  expect_same_bits(whole, in_blocks);
}

TEST(Statistics, HaveTheSameBitsOnTwoDevices) {
  std::vector<Device> pair = opencl::cooperating(devices());
  if (pair.size() != 2 || pair[0].name != pair[1].name) pair.assign(2, default_device());
  const Frames frames = make_frames(large, 3, 200);
  FrameStatistics alone = accumulate(frames, large, {}, {pair[0]});
  // Neither has room for all the accumulators.
  const SolverOptions capped{.device_memory = 30 * static_cast<std::uint64_t>(large.points())};
  FrameStatistics shared = accumulate(frames, large, capped, pair);
  expect_same_bits(alone, shared);
}

TEST(Statistics, StreamTheirMapInOrder) {
  FrameStatistics statistics = accumulate(make_frames(large, 2, 200), large, {});
  const Map map = statistics.result(Statistic::mean);
  test::SlabChecker checker{map};
  statistics.stream(Statistic::mean, std::ref(checker));
  EXPECT_GT(checker.slabs, 1);
  EXPECT_TRUE(checker.got_all_in_order());
}

TEST(Statistics, StartAfreshAfterAResetAndGoOnAfterAResult) {
  const Frames frames = make_frames(small, 5);
  for (const Kernel kernel : {Kernel::automatic, Kernel::reference}) {
    FrameStatistics reused = accumulate(frames, small, {.kernel = kernel});
    reused.reset();
    EXPECT_EQ(reused.frames(), 0);
    reused.add(frames[3]);
    EXPECT_THAT(result_of(reused, Statistic::standard_deviation), testing::Each(0));
    reused.add(frames[4]);
    FrameStatistics fresh = accumulate({frames[3], frames[4]}, small, {.kernel = kernel});
    expect_same_bits(reused, fresh);
  }
}

TEST(Statistics, AreZeroWithoutFrames) {
  FrameStatistics statistics = accumulate({}, small, {});
  for (const Statistic statistic : everything().wanted) {
    EXPECT_THAT(result_of(statistics, statistic), testing::Each(0));
  }
}

TEST(Statistics, CountAFrameWithNoAtomInReach) {
  FrameStatistics statistics = accumulate({{}, {{{500, 0, 0}, 1}}}, small, {});
  EXPECT_THAT(result_of(statistics, Statistic::count), testing::Each(2));
  EXPECT_THAT(result_of(statistics, Statistic::mean), testing::Each(0));
}

TEST(Statistics, CompareWithTheThresholdAsGiven) {
  const Lattice point{.origin = {0, 0, 0}, .counts = {1, 1, 1}};
  const Atoms atoms{{{2, 0, 0}, 1}};
  const double value = Solver(default_device()).solve(atoms, point, settings).at(0, 0, 0);
  const auto fraction_above = [&](double limit) {
    FrameStatistics statistics({default_device()}, point, settings, {everything().wanted, limit});
    statistics.add(atoms);
    return statistics.result(Statistic::fraction_above).at(0, 0, 0);
  };
  EXPECT_EQ(fraction_above(value), 0);
  EXPECT_EQ(fraction_above(value - 1e-12), 1);
}

// A slow drift under a small ripple: plain float32 sums lose both the mean and the spread.
TEST(Statistics, StayAccurateOver100000Frames) {
  const Lattice point{.origin = {0, 0, 0}, .counts = {1, 1, 1}};
  FrameStatistics statistics({default_device()}, point, settings, everything());
  Atoms atoms{{{2, 0, 0}, 1}};
  const double per_charge = Solver(default_device()).solve(atoms, point, settings).at(0, 0, 0);
  Random random(3);
  Row values;
  for (int frame = 0; frame < 100'000; ++frame) {
    atoms[0].charge = 1 + 1e-8 * frame + random.between(-1e-3, 1e-3);
    statistics.add(atoms);
    values.push_back(per_charge * atoms[0].charge);
  }
  const double mean = statistic_of(values, Statistic::mean);
  const double spread = statistic_of(values, Statistic::standard_deviation);
  EXPECT_EQ(statistics.result(Statistic::count).at(0, 0, 0), 100'000);
  EXPECT_NEAR(statistics.result(Statistic::mean).at(0, 0, 0), mean, 3e-7 * mean);
  EXPECT_NEAR(statistics.result(Statistic::standard_deviation).at(0, 0, 0), spread, 2e-6 * spread);
}

TEST(Statistics, RefuseWhatCannotFit) {
  const std::uint64_t accumulators = 32 * small.points();
  EXPECT_THAT([&] { accumulate({}, small, {.device_memory = accumulators / 2}); },
              fails_with("the statistics need 79.0 kB"));
  EXPECT_THAT([&] { accumulate({}, small, {.device_memory = accumulators + 100}); },
              fails_with("raise `device_memory`"));
  const Lattice huge{.origin = {0, 0, 0}, .counts = {6000, 6000, 6000}};
  EXPECT_THAT([&] { accumulate({}, huge, {.kernel = Kernel::reference}); },
              fails_with("keeping the statistics needs"));
}

TEST(Statistics, RefuseBadArguments) {
  EXPECT_THAT([] { accumulate({}, small, {}, {}); }, fails_with("needs a device"));
  EXPECT_THAT([] { FrameStatistics({default_device()}, small, settings, {.threshold = NAN}); },
              fails_with("threshold must be finite"));
}

TEST(Statistics, LeaveOutABadFrameAndKeepTheOthers) {
  const Frames frames = make_frames(small, 2);
  Atoms bad = frames[1];
  bad[4].position[1] = std::numeric_limits<double>::quiet_NaN();
  for (const Kernel kernel : {Kernel::automatic, Kernel::reference}) {
    FrameStatistics statistics = accumulate({frames[0]}, small, {.kernel = kernel});
    EXPECT_THAT([&] { statistics.add(bad); }, fails_with("atom 5"));
    statistics.add(frames[1]);
    EXPECT_EQ(statistics.frames(), 2);
    FrameStatistics clean = accumulate(frames, small, {.kernel = kernel});
    expect_same_bits(statistics, clean);
  }
}

TEST(Statistics, ReportAFailedLaunchAndGiveNoResult) {
  // No one-dimensional launch can have this work-group.
  const test::TempFolder folder;
  folder.write("statistics.cl", "__attribute__((reqd_work_group_size(2, 2, 1)))\n" +
                                    test::read_file(CUTCP_SOURCE_DIR "/kernels/statistics.cl"));
  FrameStatistics statistics = accumulate({}, small, {.kernel_folder = folder.path()});
  EXPECT_THAT([&] { statistics.add(make_frames(small, 1)[0]); },
              fails_with<SystemError>("clEnqueueNDRangeKernel"));
  EXPECT_THAT([&] { statistics.result(Statistic::mean); }, fails_with<SystemError>("lost"));
  statistics.reset();
  EXPECT_THAT(result_of(statistics, Statistic::count), testing::Each(0));
}

}  // namespace
}  // namespace cutcp
