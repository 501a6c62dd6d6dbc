// Sensors, on folders and a library made for the test, and what is made of their readings.
#include "bench/measure/sustain.hpp"

#include <gtest/gtest.h>

#include "bench/records/wording.hpp"
#include "common/files.hpp"

namespace cutcp::bench {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Optional;

auto is_about(double value) {
  return Optional(DoubleNear(value, 1e-6 * value));
}

class Sensors : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& content) {
    std::filesystem::create_directories((sysfs / name).parent_path());
    sysfs.write(name, content + '\n');
  }
  Sensor of_gpu(const std::string& vendor, const std::string& address,
                const std::string& nvml = FAKE_NVML) {
    return find_sensor({.vendor = vendor, .type = DeviceType::gpu, .pci_address = address},
                       {sysfs.path(), {nvml}});
  }
  Sensor of_cpu() { return find_sensor({.type = DeviceType::cpu}, {sysfs.path()}); }

  test::TempFolder sysfs;
};

TEST_F(Sensors, NvmlGivesWhatTheGpuAtThatAddressHas) {
  const Reading reading = of_gpu("NVIDIA Corporation", "0000:3b:00.0").read();
  EXPECT_THAT(reading.joules, is_about(9e6));
  EXPECT_THAT(reading.watts, is_about(400));
  EXPECT_EQ(reading.clock_mhz, 1980);
  EXPECT_EQ(reading.memory_clock_mhz, 2619);
  EXPECT_FALSE(reading.celsius);
  EXPECT_THAT(reading.throttle_reasons,
              testing::ElementsAre("power cap", "temperature", "board limit", "reliability",
                                   "reason 0x1000"));
}

TEST_F(Sensors, HwmonIsMatchedByAddress) {
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon4/power1_average", "212000000");
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon4/temp1_input", "61000");
  write("bus/pci/devices/0000:03:00.0/hwmon/hwmon4/freq1_input", "2105000000");
  write("bus/pci/devices/0000:04:00.0/hwmon/hwmon1/energy1_input", "5500000");
  const Reading amd = of_gpu("Advanced Micro Devices, Inc.", "0000:03:00.0").read();
  EXPECT_THAT(amd.watts, is_about(212));
  EXPECT_THAT(amd.celsius, is_about(61));
  EXPECT_THAT(amd.clock_mhz, is_about(2105));
  const Reading intel = of_gpu("Intel(R) Corporation", "0000:04:00.0").read();
  EXPECT_THAT(intel.joules, is_about(5.5));
  EXPECT_FALSE(intel.watts);
}

TEST_F(Sensors, RocmsAddressMayBeInAnyDomainButMustFitOneGpu) {
  const auto add = [&](const std::string& address, const std::string& vendor) {
    write("bus/pci/devices/" + address + "/vendor", vendor);
    write("bus/pci/devices/" + address + "/hwmon/hwmon1/power1_input",
          "10" + address.substr(3, 1) + "000000");
  };
  const auto of_rocm = [&] {
    return find_sensor({.platform = "AMD Accelerated Parallel Processing",
                        .type = DeviceType::gpu,
                        .pci_address = "0000:02:00.0"},
                       {sysfs.path()});
  };
  add("0000:02:00.0", "0x144d");  // a disk
  EXPECT_THAT(of_rocm().reason, HasSubstr("0 AMD GPUs"));
  add("0001:02:00.0", "0x1002");
  add("0002:03:00.0", "0x1002");
  EXPECT_THAT(of_rocm().read().watts, is_about(101));
  add("0003:02:00.0", "0x1002");
  EXPECT_FALSE(of_rocm().read().watts);
  EXPECT_THAT(of_rocm().reason, HasSubstr("no PCI domain, and 2 AMD GPUs"));
  // Mesa's driver knows the domain.
  EXPECT_THAT(of_gpu("AMD", "0003:02:00.0").read().watts, is_about(103));
}

TEST_F(Sensors, AnIntelMaxIsReadForTheCardAndSaysSo) {
  // Whichever folder the system lists first.
  for (const int card : {1, 2, 3}) {
    for (const int i : {1, 2, 3}) {
      const std::string folder = "bus/pci/devices/0000:29:00.0/hwmon/hwmon" + std::to_string(i);
      write(folder + "/name", i == card ? "i915" : "i915_gt" + std::to_string(i % 2));
      write(folder + "/energy1_input", i == card ? "9000000" : "4000000");
    }
    const Sensor sensor = of_gpu("Intel(R) Corporation", "0000:29:00.0");
    EXPECT_THAT(sensor.read().joules, is_about(9));
    EXPECT_EQ(sensor.covers, "all tiles of the card");
  }
}

TEST_F(Sensors, AnMi250sPowerIsSaidToCoverBothDies) {
  write("bus/pci/devices/0000:c1:00.0/hwmon/hwmon2/power1_average", "500000000");
  write("bus/pci/devices/0000:c1:00.0/device", "0x740f");  // an MI210, which has one die
  EXPECT_EQ(of_gpu("AMD", "0000:c1:00.0").covers, "");
  write("bus/pci/devices/0000:c1:00.0/device", "0x740c");
  const Sensor sensor = of_gpu("AMD", "0000:c1:00.0");
  History history(4, sensor);
  history.add_reading(4, sensor.read());
  history.add_solves(4, 100);
  EXPECT_THAT(sustained_lines({.energy = history.energy(1)}),
              testing::Contains(
                  testing::AllOf(HasSubstr("500 W"), HasSubstr("covers both dies of the board"))));
}

TEST_F(Sensors, RaplSumsThePackagesAndFollowsACounterThatWraps) {
  const auto set = [&](const std::string& zone, const std::string& name, const std::string& count) {
    write("class/powercap/" + zone + "/name", name);
    write("class/powercap/" + zone + "/max_energy_range_uj", "100000000");
    write("class/powercap/" + zone + "/energy_uj", count);
  };
  const auto set_all = [&](const std::string& first, const std::string& others) {
    set("intel-rapl:0", "package-0", first);
    set("intel-rapl:1", "package-1", others);
    set("intel-rapl:0:0", "core", others);
    set("intel-rapl:2", "psys", others);
    set("intel-rapl-mmio:0", "package-0", others);
  };
  set_all("90000000", "1000000");
  const Sensor sensor = of_cpu();
  const double before = sensor.read().joules.value_or(0);
  set_all("5000000", "8000000");
  EXPECT_THAT(sensor.read().joules, is_about(before + 15 + 7));
}

TEST_F(Sensors, OneThatIsMissingHasAReason) {
  EXPECT_THAT(of_gpu("NVIDIA", "0000:3c:00.0").reason, HasSubstr("no GPU at 0000:3c:00.0"));
  EXPECT_THAT(of_gpu("NVIDIA", "0000:3b:00.0", "absent.so").reason, HasSubstr("not installed"));
  EXPECT_THAT(of_gpu("AMD", "0000:03:00.0").reason, HasSubstr("no hwmon"));
  EXPECT_THAT(of_gpu("ARM", "").reason, HasSubstr("no PCI address"));
  EXPECT_THAT(of_cpu().reason, HasSubstr("no RAPL"));
  write("class/powercap/intel-rapl:0/name", "package-0");
  EXPECT_THAT(of_cpu().reason, HasSubstr("not readable"));
}

// 100 solves a second, and from `slow_from` on 80, by a sensor that reads as given.
History history_of(double seconds, double slow_from, const std::function<Reading(double)>& read) {
  History history(seconds, {.name = "NVML"});
  history.add_reading(0, read(0));
  for (int step = 1; step <= 4 * seconds; ++step) {
    const double time = step / 4.0;
    history.add_reading(time, read(time));
    history.add_solves(time, time > slow_from ? 20 : 25);
  }
  return history;
}

Reading steady(double time) {
  return {.joules = 1e6 + 400 * time, .watts = 390, .clock_mhz = 1980, .celsius = 40 + time};
}

TEST(History, GivesRatesAndEnergy) {
  const History history = history_of(10, 10, steady);
  const SustainedRecord sustained = history.throughput(1000);
  EXPECT_EQ(sustained.series.size(), 10);
  EXPECT_THAT(sustained.pairs_per_second, is_about(1e5));
  EXPECT_FALSE(sustained.slowed_after());
  const EnergyRecord energy = history.energy(1000);
  EXPECT_THAT(energy.watts, is_about(400));
  EXPECT_THAT(energy.joules_per_solve, is_about(4));
  EXPECT_THAT(energy.pairs_per_joule, is_about(250));
  EXPECT_THAT(energy.clock_mhz, is_about(1980));
  EXPECT_EQ(energy.peak_celsius, 50);
}

TEST(History, StaysBoundedAndSaysWhenTheDeviceSlowedDown) {
  const SustainedRecord sustained = history_of(36000, 9000, steady).throughput(1);
  EXPECT_LE(sustained.series.size(), History::most_intervals);
  EXPECT_GE(sustained.series.size(), History::most_intervals / 2);
  EXPECT_EQ(sustained.series.back().end, 36000);
  EXPECT_THAT(sustained.last_over_first(), is_about(0.8));
  EXPECT_THAT(sustained.slowed_after(), Optional(DoubleNear(9000, 600)));
}

TEST(History, NeverGuessesEnergy) {
  const EnergyRecord brief = history_of(1, 1, steady).energy(1);
  EXPECT_FALSE(brief.watts);
  EXPECT_THAT(brief.reason, HasSubstr("under 2 s"));
  const EnergyRecord stuck =
      history_of(9, 9, [](double) { return Reading{.joules = 7}; }).energy(1);
  EXPECT_FALSE(stuck.watts || stuck.joules_per_solve);
  EXPECT_THAT(stuck.reason, HasSubstr("neither"));
  const auto reset = [](double time) {
    return Reading{.joules = 400 * time + (time < 4 ? 1e6 : 0)};
  };
  EXPECT_THAT(history_of(9, 9, reset).energy(1).watts, is_about(400));
}

}  // namespace
}  // namespace cutcp::bench
