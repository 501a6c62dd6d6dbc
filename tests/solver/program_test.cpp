// Building kernels: edited sources, build options and calibration.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "compute/calibration.hpp"
#include "solver/fixtures.hpp"
#include "solver/pipeline.hpp"

namespace cutcp::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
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
  EXPECT_EQ(solver.solve({{{{1, 1, 1}, 1}}}, {{}, {1, 1, 1}}, parboil).at(0, 0, 0), 42);
}

TEST(Classic, TracesTheTermsOfOnePoint) {
  Solver solver(default_device(),
                {.kernel = Kernel::classic, .build_options = "-DTRACE_POINT=2,4,6"});
  const Atoms atoms{{{7, 2, 3}, 2}, {{1, 2, 15.5}, 1}};
  testing::internal::CaptureStdout();
  const Map map = solver.solve(atoms, {{}, {9, 9, 9}}, parboil);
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

TEST(Calibration, AThirdOrderStepNeedsAThirdOfTheBits) {
  EXPECT_TRUE(third_order_step_is_enough(0x1p-14, Precision::float64));
  EXPECT_FALSE(third_order_step_is_enough(0x1p-12, Precision::float64));
  EXPECT_TRUE(third_order_step_is_enough(0x1p-8, Precision::float32));
  EXPECT_FALSE(third_order_step_is_enough(0x1p-7, Precision::float32));
  EXPECT_FALSE(third_order_step_is_enough(0x1p-14, Precision::float32));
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
    EXPECT_EQ(pipeline.devices()[0].compute.refinement_steps(entry_of(kernel).wide), steps)
        << to_string(kernel);
    Map map(small);
    pipeline.solve_into(atoms, map, parboil);
    EXPECT_TRUE(is_right(map, atoms)) << to_string(kernel);
  }
}

}  // namespace
}  // namespace cutcp::test
