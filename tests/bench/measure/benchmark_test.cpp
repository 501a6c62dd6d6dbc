// The benchmark as a library, on a device. tests/cli runs it through the program.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "bench/measure/repeater.hpp"
#include "common/files.hpp"
#include "cutcp/bench/tune.hpp"
#include "cutcp/points.hpp"

namespace cutcp::bench {
namespace {

const BenchmarkJob small{.inputs = {{"water:8"}},
                         .kernels = {Kernel::automatic},
                         .schedule = {.warmup = 1, .repeats = 12},
                         .with_limit = false};

Workload workload_of(Atoms atoms) {
  return prepare_workload("ions", std::move(atoms), {.padding = 4}, {.cutoff = 12},
                          Precision::float32);
}

TEST(Benchmark, EveryKernelScalesExactlyInBothPrecisions) {
  BenchmarkJob job = small;
  job.kernels = {Kernel::classic, Kernel::tiled, Kernel::vector, Kernel::reference};
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    if (precision == Precision::float64 && !default_device().has_float64) continue;
    job.devices.solver.precision = precision;
    for (const Result& result : run_benchmark(job).results) {
      EXPECT_TRUE(result.has_score()) << result.kernel.name << ' ' << fault(result);
      EXPECT_EQ(result.verification.solves_checked, 13);
    }
  }
}

TEST(Benchmark, ChargesThatCannotBeScaledAreNotBlamedOnTheDevice) {
  for (const double charge : {1e-37, max_charge}) {
    const Workload workload = workload_of({{{0, 0, 0}, charge}});
    const RowTask row{default_device(), {.kernel = Kernel::classic}, small.schedule};
    Result result = blank_result(workload, row);
    SharedReference reference;
    run_row(workload, row, reference, {}, result);
    EXPECT_TRUE(result.has_score()) << fault(result);
  }
}

TEST(Benchmark, SaysWhenItsKernelDidNotRun) {
  const Workload workload =
      prepare_workload("ion", {{{0, 0, 0}, 1}}, {.padding = 4}, Settings{}, Precision::float32);
  const RowTask row{default_device(), {.kernel = Kernel::classic}, small.schedule};
  Result result = blank_result(workload, row);
  SharedReference reference;
  run_row(workload, row, reference, {}, result);
  EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("that kernel did not run")));
}

// A result file has no key for it, so it would pass for the plain Coulomb potential.
TEST(Benchmark, RefusesASmear) {
  BenchmarkJob job = small;
  job.settings = smeared_settings(1);
  EXPECT_THROW(run_benchmark(job), InputError);
}

TEST(Benchmark, AMapOfEarlierChargesIsWrong) {
  const Workload workload = workload_of({{{0, 0, 0}, 1}});
  Checker checker(workload, 0);
  SharedReference reference;
  Solver solver(std::vector<Device>(), {.kernel = Kernel::reference});
  for (const double claimed_scale : {1, 1, 2}) {
    Map map = solver.solve(workload.atoms, workload.lattice, workload.settings);
    checker.check(map, claimed_scale);
  }
  EXPECT_TRUE(checker.verify_standard(reference.of(workload)));
  Result result;
  checker.record(result);
  EXPECT_THAT(fault(result), testing::StartsWith("wrong in 1 of 3 solves, first in solve 3"));
}

TEST(Benchmark, RepeatsAreCheckedInEverySlab) {
  // The map has two slabs, and the second ion reaches only the upper one.
  const Atoms ions{{{0, 0, 0}, 1}, {{130, 130, 130}, -1}};
  Atoms others = ions;
  others[1].charge = -1.000001;
  for (const Potential potential : {Potential::short_range, Potential::screened}) {
    Settings settings{.potential = potential, .tolerance = 1e-2};
    if (!settings.is_full_range()) settings.cutoff = 2;
    const Workload workload = prepare_workload("ions", ions, {.padding = 1}, settings, {});
    Checker checker(workload, 0);
    Verifier verifier(ions, workload.lattice, workload.settings, Coverage::sample);
    Pipeline pipeline({default_device()}, {});
    CheckedSolver solver(pipeline, checker);
    solver.solve();
    ASSERT_TRUE(checker.verify_standard(verifier));
    Repeater repeater(pipeline, checker);
    solver.atoms().rescale();
    repeater.repeat(solver.atoms(), 2);
    repeater.repeat(ScaledAtoms(others, 0), 2);
    Result result;
    checker.record(result);
    EXPECT_THAT(fault(result), testing::StartsWith("wrong in 2 of 5 solves, first in solve 4"));
    if (potential != Potential::short_range) continue;
    const WrongSolve wrong = result.verification.first_wrong.value_or(WrongSolve());
    EXPECT_THAT(wrong.point, testing::Each(testing::Ge(258)));
    EXPECT_NEAR(wrong.value / wrong.expected, 1.000001, 5e-7);
  }
}

TEST(Benchmark, CancellingKeepsTheResultsSoFar) {
  BenchmarkJob job = small;
  job.inputs.push_back({"water:9"});
  bool second = false;
  const Callbacks callbacks{
      .progress = [&](const Progress& step) { second = step.what.starts_with("timing water:9"); },
      .cancelled = [&] { return second; }};
  try {
    run_benchmark(job, callbacks);
    FAIL() << "it went on";
  } catch (const Interrupted& stop) {
    ASSERT_EQ(stop.report.results.size(), 1);
    EXPECT_TRUE(stop.report.results[0].has_score());
  }
}

TEST(Benchmark, NeverRunsTwoCallbacksAtOnce) {
  std::atomic<int> running = 0, overlaps = 0;
  std::map<std::string, std::atomic<int>> calls;
  const auto callback = [&](const std::string& name) {
    return [&, &count = calls[name]](const auto&...) {
      if (++running > 1) ++overlaps;
      ++count;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      --running;
      return false;
    };
  };
  const Callbacks callbacks{callback("warn"), callback("progress"), callback("cancelled")};
  // The reader warns that it takes only the first model.
  const test::TempFolder folder;
  const std::string model =
      "MODEL\nATOM 1 NA ION 1 0 0 0 1 1.5\nATOM 2 CL ION 2 3 3 3 -1 1.5\nENDMDL\n";
  BenchmarkJob job = small;
  job.inputs = {{folder.write("ions.pqr", model + model).string()}};
  job.schedule.sustain = 0.3;
  run_benchmark(job, callbacks);
  run_tuning({.input = job.inputs[0], .time = 0.001, .store = false, .tried = callback("tried")},
             callbacks);
  EXPECT_EQ(overlaps, 0);
  for (const auto& [name, count] : calls) EXPECT_GT(count, 0) << name;
}

TEST(Benchmark, NamesASettingThatIsWrong) {
  BenchmarkJob job = small;
  job.timeout = 5;
  EXPECT_THAT([&] { run_benchmark(job); }, test::fails_with("`server_command`"));
  job.server_command = {"no/such/program"};
  EXPECT_THAT([&] { run_benchmark(job); }, test::fails_with<SystemError>("no/such/program"));
}

}  // namespace
}  // namespace cutcp::bench
