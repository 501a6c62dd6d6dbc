// The code that AMD's and Intel's GPUs get, run on whatever device is present.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/gpus.hpp"
#include "solver/variants.hpp"

namespace cutcp::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

void expect_right_maps(const Device& device, const SolverOptions& options) {
  SCOPED_TRACE(device.name);
  Pipeline pipeline({device}, options);
  const auto [lattice, settings, atoms] = Uneven();
  const Map map = solve_poisoned(pipeline, atoms, lattice, settings);
  EXPECT_TRUE(is_right(map, atoms, settings));
  EXPECT_TRUE(same_bits(solve_poisoned(pipeline, atoms, lattice, settings).slab(), map));
  Atoms with_one_on_a_point = atoms_in(small);
  with_one_on_a_point.push_back({small.position(8, 7, 16), -1});
  EXPECT_TRUE(
      is_right(solve_poisoned(pipeline, with_one_on_a_point, small, parboil), with_one_on_a_point));
}

TEST(IntelsCores, TheirTermGivesRightMapsOnAnyCpuWithSuchARoot) {
  const Device device = default_device();
  if (device.type != DeviceType::cpu ||
      Pipeline({device}, {Kernel::vector}).devices()[0].compute.refinement_steps(true) != 1) {
    GTEST_SKIP() << "the root does not take one Newton step";
  }
  expect_right_maps(device, {.kernel = Kernel::vector, .build_options = "-DSCALED_SQUARES=1"});
}

TEST(GpuArithmetic, GivesRightMapsInBothPrecisions) {
  for (Device device : devices()) {
    device.type = DeviceType::gpu;
    expect_right_maps(device, {Kernel::tiled});
    if (device.has_float64) expect_right_maps(device, {Kernel::tiled, Precision::float64});
  }
}

TEST(GpuOptions, AreThoseOfTheMakerUnlessPortable) {
  const auto options = [](const Device& gpu, Instructions instructions) {
    const KernelShape shape = possible_shapes(Kernel::tiled, gpu, Precision::float32, {}).at(0);
    return arithmetic_options(gpu, Precision::float32, instructions, 0) +
           sum_options(gpu, shape, instructions);
  };
  EXPECT_THAT(options(amd_gpu(), Instructions::vendor),
              AllOf(HasSubstr("ALLOW_GPU=1"), HasSubstr("-cl-std=CL2.0 -DUSE_SUB_GROUPS=1")));
  EXPECT_THAT(options(intel_gpu(), Instructions::vendor),
              AllOf(HasSubstr("ALLOW_GPU=1"), HasSubstr("SUB_GROUP_SIZE=16")));
  EXPECT_THAT(options(nvidia_gpu(), Instructions::vendor),
              AllOf(HasSubstr("ALLOW_PTX=1 -DALLOW_GPU=0"), Not(HasSubstr("SUB_GROUP"))));
  for (const Device& gpu : {amd_gpu(), intel_gpu(), nvidia_gpu()}) {
    EXPECT_THAT(options(gpu, Instructions::portable),
                Not(testing::AnyOf(HasSubstr("=1 -DALLOW"), HasSubstr("SUB_GROUP"),
                                   HasSubstr("-cl-std"), HasSubstr("-cl-intel"))));
  }
}

struct SubGroupCase {
  int lanes;
  int work_group;
  int tile_z;
  Precision precision = Precision::float32;
};

class SubGroups : public testing::TestWithParam<SubGroupCase> {};

// The sub-groups of Intel's CPU runtime and of PoCL 7 can have any of these sizes.
TEST_P(SubGroups, GiveRightMaps) {
  const auto [lanes, work_group, tile_z, precision] = GetParam();
  std::vector<Device> able = devices();
  std::erase_if(able, [](const Device& device) {
    return device.type != DeviceType::cpu ||
           !opencl::has_extension(device, "cl_intel_required_subgroup_size");
  });
  if (able.empty()) GTEST_SKIP() << "no CPU runtime here has sub-groups of a chosen size";
  for (const Device& device : able) {
    expect_right_maps(
        device, {.kernel = Kernel::tiled,
                 .precision = precision,
                 .work_group = work_group,
                 .parameters = {{"tile_z", tile_z}},
                 .build_options = fmt::format("-DUSE_SUB_GROUPS=1 -DSUB_GROUP_SIZE={}", lanes)});
  }
}

// With 256 work-items and 4 planes, 16 teams share 8 tiles.
INSTANTIATE_TEST_SUITE_P(Every, SubGroups,
                         testing::Values(SubGroupCase{16, 256, 2}, SubGroupCase{16, 256, 4},
                                         SubGroupCase{16, 64, 2, Precision::float64},
                                         SubGroupCase{32, 256, 2}, SubGroupCase{64, 256, 2},
                                         SubGroupCase{64, 64, 4, Precision::float64}));

}  // namespace
}  // namespace cutcp::test
