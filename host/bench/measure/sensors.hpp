// A device's energy, clocks and temperature: NVML for NVIDIA, hwmon for other GPUs, RAPL for CPUs.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cutcp/device.hpp"

namespace cutcp::bench {

/// What the sensor does not give is absent.
struct Reading {
  std::optional<double> joules;  ///< a counter, since any time
  std::optional<double> watts;
  std::optional<double> clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> celsius;
  std::vector<std::string> throttle_reasons;
};

struct Sensor {
  std::string name;    ///< empty if there is none
  std::string reason;  ///< why there is none
  std::function<Reading()> read = [] { return Reading(); };
  std::string covers;  ///< as in EnergyRecord
};

struct SensorPlaces {
  std::filesystem::path sysfs = "/sys";
  std::vector<std::string> nvml_names{"libnvidia-ml.so.1", "nvml.dll"};
};

/// A GPU's sensor is the one at its PCI address. A CPU's is the sum of the machine's packages.
Sensor find_sensor(const Device& device, const SensorPlaces& places = {});

}  // namespace cutcp::bench
