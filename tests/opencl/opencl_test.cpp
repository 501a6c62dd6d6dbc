// Choosing devices, on made-up lists; errors; launch sizes.
#include <gmock/gmock.h>

#include "common/files.hpp"
#include "common/gpus.hpp"
#include "opencl/launch.hpp"
#include "opencl/quirks.hpp"
#include "opencl/selection.hpp"

namespace cutcp::test {
namespace {

using testing::ElementsAre;

Device cpu(const std::string& name, int platform, int units) {
  return {.platform_index = platform,
          .name = name,
          .type = DeviceType::cpu,
          .shares_host_memory = true,
          .compute_units = units,
          .clock_mhz = 3000};
}

Device gpu(const std::string& name, int platform, int units, int clock_mhz = 2000) {
  return {.platform_index = platform,
          .name = name,
          .type = DeviceType::gpu,
          .compute_units = units,
          .clock_mhz = clock_mhz};
}

Device integrated(Device device) {
  device.shares_host_memory = true;
  return device;
}

std::vector<Device> numbered(std::vector<Device> devices) {
  for (int index = 0; index < std::ssize(devices); ++index) devices[index].index = index;
  return devices;
}

std::vector<int> indices(const std::vector<Device>& devices) {
  std::vector<int> found;
  found.reserve(devices.size());
  for (const Device& device : devices) found.push_back(device.index);
  return found;
}

std::vector<Device> workstation() {
  return numbered({cpu("pthread-Ryzen 9", 0, 256), integrated(gpu("Intel UHD 770", 1, 512)),
                   gpu("GeForce RTX 3080 Ti", 2, 80), gpu("GeForce RTX 4090", 2, 128),
                   gpu("GeForce RTX 4090", 2, 128), gpu("GeForce RTX 3080", 2, 68)});
}

std::vector<int> selected(std::string_view selection) {
  return indices(opencl::select(workstation(), selection));
}

TEST(Ranking, PutsDiscreteGpusBeforeOtherGpusBeforeCpus) {
  const Device card{
      .name = "card", .type = DeviceType::accelerator, .compute_units = 999, .clock_mhz = 9999};
  std::vector<Device> devices{card, cpu("cpu", 0, 256), integrated(gpu("integrated", 1, 24)),
                              gpu("discrete", 2, 2)};
  for (; !devices.empty(); devices.pop_back()) {
    EXPECT_EQ(opencl::best_of(devices).name, devices.back().name);
  }
}

TEST(Ranking, GoesByUnitsTimesClockAndThenByOrder) {
  const std::vector<Device> devices =
      numbered({gpu("wide", 0, 100, 1000), gpu("fast", 0, 10, 3000), gpu("both", 1, 60, 2000),
                gpu("both", 1, 60, 2000)});
  EXPECT_EQ(opencl::best_of(devices).index, 2);
}

Device with_units(Device device, int units) {
  device.compute_units = units;
  return device;
}

TEST(Ranking, AllowsForWhatEachMakerCallsAUnit) {
  const Device a310 = with_units(intel_gpu(), 96);
  const Device a770 = with_units(intel_gpu(), 512);
  const Device rtx3060 = with_units(nvidia_gpu(), 28);
  const Device rtx4070 = with_units(nvidia_gpu(), 60);
  for (const auto& [slower, faster] : {std::pair(intel_gpu(), nvidia_gpu()),
                                       {a310, amd_gpu()},
                                       {a770, amd_gpu()},
                                       {rtx3060, a770},
                                       {rtx4070, amd_gpu()},
                                       {amd_gpu(), nvidia_gpu()}}) {
    EXPECT_EQ(opencl::best_of(numbered({slower, faster})).index, 1) << faster.name;
  }
}

Device on_pocl(const std::string& name, int cores = 8) {
  Device device = cpu(name, 0, cores);
  device.platform = "Portable Computing Language";
  device.driver = "3.1+debian";
  return device;
}

TEST(Names, AreTheOnesThatOwnersKnow) {
  Device by_intel = cpu("Intel(R) Xeon(R) Gold 6338 CPU @ 2.00GHz", 0, 64);
  by_intel.platform = "Intel(R) OpenCL";
  by_intel.driver = "2024.18.7.0.11_160000";
  const std::vector<std::pair<Device, std::string>> cases{
      {on_pocl("pthread-skylake-avx512-AMD EPYC"), "AMD EPYC (8 cores on PoCL 3.1)"},
      {on_pocl("cpu-znver3-AMD Ryzen 9 5950X 16-Core Processor", 1),
       "AMD Ryzen 9 5950X 16-Core Processor (1 core on PoCL 3.1)"},
      {on_pocl("cpu-alderlake-12th Gen Intel(R) Core(TM) i7-12700H"),
       "12th Gen Intel Core i7-12700H (8 cores on PoCL 3.1)"},
      {on_pocl("cpu--cortex-a72"), "cortex-a72 (8 cores on PoCL 3.1)"},
      {on_pocl("pthread"), "pthread (8 cores on PoCL 3.1)"},
      {by_intel, "Intel Xeon Gold 6338 CPU @ 2.00GHz (64 cores on Intel OpenCL 2024.18)"},
      {gpu("Intel(R) Arc(TM) A310 Graphics", 0, 96), "Intel Arc A310 Graphics"},
      {gpu("AMD Radeon RX 6800 (radeonsi, navi21, LLVM 17.0.6, DRM 3.57, 6.8)", 0, 60),
       "AMD Radeon RX 6800 (radeonsi, navi21)"},
      {amd_gpu(), "Radeon RX 7900 XTX (gfx1100)"}};
  for (const auto& [device, name] : cases) EXPECT_EQ(full_name(device), name);
}

TEST(Selection, TakesTheDriversNameAndTheOwners) {
  const std::vector<Device> devices =
      numbered({on_pocl("pthread-haswell-AMD EPYC"), on_pocl("cpu-haswell-Intel(R) Core(TM) i7")});
  for (const std::string& name :
       {full_name(devices[1]), devices[1].name, std::string("intel core"), std::string("core")}) {
    EXPECT_THAT(indices(opencl::select(devices, name)), ElementsAre(1)) << name;
  }
}

TEST(Selection, TakesPartOfABoardName) {
  Device other = amd_gpu();
  other.board_name = "Radeon RX 7900 XT";
  const std::vector<Device> one = numbered({nvidia_gpu(), amd_gpu()});
  for (const char* selection : {"radeon", "7900", "gfx1100"}) {
    EXPECT_THAT(indices(opencl::select(one, selection)), ElementsAre(1)) << selection;
  }
  const std::vector<Device> two = numbered({amd_gpu(), other});
  EXPECT_THAT(indices(opencl::select(two, "radeon rx 7900 xt")), ElementsAre(1));
  EXPECT_THAT([&] { opencl::select(two, "radeon"); }, fails_with("1: Radeon RX 7900 XT (gfx1100)"));
}

TEST(Selection, PassesOverADriverThatIsTooOld) {
  Device old = gpu("Radeon RX 7900 XTX (navi31)", 1, 999);
  old.too_old = true;
  const std::vector<Device> devices = numbered({old, amd_gpu()});
  for (const char* selection : {"radeon", "gpu", "all"}) {
    EXPECT_THAT(indices(opencl::select(devices, selection)), ElementsAre(1)) << selection;
  }
  EXPECT_THAT(indices(opencl::cooperating(devices)), ElementsAre(1));
}

TEST(Selection, TakesAnIndexATypeOrPartOfAName) {
  EXPECT_THAT(selected("1"), ElementsAre(1));
  EXPECT_THAT(selected("4"), ElementsAre(4));
  EXPECT_THAT(selected("GPU"), ElementsAre(3));
  EXPECT_THAT(selected("cpu"), ElementsAre(0));
  EXPECT_THAT(selected("4090"), ElementsAre(3));
  EXPECT_THAT(selected("770"), ElementsAre(1));
  EXPECT_THAT(selected("RYZEN"), ElementsAre(0));
}

TEST(Selection, WholeNameWinsOverALongerOne) {
  EXPECT_THAT(selected("geforce rtx 3080"), ElementsAre(5));
}

TEST(Selection, ListsKeepTheirOrderWithoutRepeats) {
  EXPECT_THAT(selected("4, cpu,0,4090"), ElementsAre(4, 0, 3));
  EXPECT_THAT(selected("all"), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Selection, DifferentModelsAreAnErrorThatListsThem) {
  EXPECT_THAT([] { selected("3080"); },
              testing::ThrowsMessage<InputError>(
                  testing::StrEq("'3080' matches different devices: 2: GeForce RTX 3080 Ti (gpu); "
                                 "5: GeForce RTX 3080 (gpu)")));
}

TEST(Selection, NoMatchIsAnErrorThatListsAllDevices) {
  // "9" and "40" occur in names, but read as indices.
  for (const char* selection : {"radeon", "6", "9", "40", "-1", "", "0,", " "}) {
    EXPECT_THAT(
        [&] { selected(selection); },
        fails_with("the devices are 0: pthread-Ryzen 9 (256 cores); 1: Intel UHD 770 (gpu); 2:"))
        << "'" << selection << "'";
  }
  const std::vector<Device> no_gpu{cpu("a CPU with gpu in its name", 0, 4)};
  EXPECT_THAT([&] { opencl::select(no_gpu, "gpu"); }, fails_with("no device matches 'gpu'"));
}

TEST(Cooperating, AreDiscreteGpusOrOtherGpusOrTheBestCpuRuntime) {
  EXPECT_THAT(indices(opencl::cooperating(workstation())), ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(indices(opencl::cooperating(std::span<const Device>(workstation()).first(2))),
              ElementsAre(1));
  const std::vector<Device> cpus = numbered(
      {cpu("llvmpipe", 0, 1), cpu("pthread", 1, 8), cpu("pthread", 1, 4), cpu("Xeon", 2, 6)});
  EXPECT_THAT(indices(opencl::cooperating(cpus)), ElementsAre(1, 2));
}

TEST(Cooperating, TakeACardOnceThoughTwoDriversOfferIt) {
  std::vector<Device> devices = numbered(
      {gpu("Mesa's", 0, 8), gpu("the maker's", 1, 9), gpu("another", 0, 4), gpu("a third", 2, 4)});
  devices[0].pci_address = devices[1].pci_address = "0000:03:00.0";
  EXPECT_THAT(indices(opencl::cooperating(devices)), ElementsAre(1, 2, 3));
}

TEST(Cooperating, LeaveOutWhatWindowsOffersASecondTime) {
  std::vector<Device> devices = numbered({gpu("GeForce", 0, 80), gpu("GeForce", 1, 1, 12)});
  devices[0].pci_address = "0000:03:00.0";
  devices[1].platform = "OpenCLOn12";
  EXPECT_THAT(indices(opencl::cooperating(devices)), ElementsAre(0));
  EXPECT_EQ(opencl::pinning_flags(devices[1]), std::nullopt);
}

TEST(HostMemory, IsNeverVideoMemoryOnIntel) {
  Device arc = intel_gpu();
  EXPECT_EQ(opencl::pinning_flags(arc), CL_MEM_FORCE_HOST_MEMORY_INTEL);
  arc.extensions = "cl_intel_mem_force_host_memory_of_another_kind";
  EXPECT_EQ(opencl::pinning_flags(arc), std::nullopt);
  for (const Device& other : {integrated(arc), amd_gpu(), nvidia_gpu()}) {
    EXPECT_EQ(opencl::pinning_flags(other), CL_MEM_ALLOC_HOST_PTR) << other.name;
  }
}

TEST(CheckError, NamesTheCallTheStatusAndThePlace) {
  EXPECT_NO_THROW(CHECK_ERROR("clFinish", CL_SUCCESS));
  const std::string place = "(opencl_test.cpp:" + std::to_string(__LINE__ + 1) + ")";
  const auto fail = [] { CHECK_ERROR("clFinish", CL_OUT_OF_RESOURCES); };
  EXPECT_THAT(fail, fails_with<SystemError>("clFinish failed with CL_OUT_OF_RESOURCES " + place));
  EXPECT_THAT([] { CHECK_ERROR("clFinish", -9999); }, fails_with<SystemError>("status -9999"));
  EXPECT_THAT([] { CHECK_ERROR("clCreateBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE); },
              fails_with<SystemError>("`device_memory`"));
}

TEST(CheckError, MakesItsCallOnce) {
  int calls = 0;
  const auto call = [&] { return ++calls == 1 ? CL_INVALID_VALUE : CL_SUCCESS; };
  EXPECT_THROW(CHECK_ERROR("call", call()), SystemError);
  EXPECT_EQ(calls, 1);
}

TEST(GlobalSize, RoundsUpToWholeGroups) {
  EXPECT_EQ(opencl::global_size({0}, {64}), 0);
  EXPECT_EQ(opencl::global_size({1}, {64}), 64);
  EXPECT_EQ(opencl::global_size({64}, {64}), 64);
  EXPECT_EQ(opencl::global_size({65}, {64}), 128);
  EXPECT_EQ(opencl::global_size({7}, {1}), 7);
  EXPECT_EQ(opencl::global_size({5'000'000'001}, {48}), 5'000'000'016);
}

}  // namespace
}  // namespace cutcp::test
