#include "bench/measure/sensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <utility>

#include "opencl/quirks.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace cutcp::bench {
namespace {

namespace fs = std::filesystem;

Sensor no_sensor(const std::string& reason) {
  return {.reason = reason};
}

// NVML's C interface, as far as it is needed. Its functions return 0 on success.
class Nvml {
 public:
  explicit Nvml(const std::string& name) : library_(name), started_(call("nvmlInit_v2")) {}
  ~Nvml() {
    if (started_) call("nvmlShutdown");
  }

  bool started() const { return started_; }
  bool choose(const std::string& pci_address) {
    return call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device_);
  }

  Reading read() const {
    constexpr int multiprocessor_clock = 1;
    constexpr int memory_clock = 2;
    constexpr int die = 0;
    return {.joules = figure<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption", 1e-3),
            .watts = figure<unsigned>("nvmlDeviceGetPowerUsage", 1e-3),
            .clock_mhz = figure<unsigned>("nvmlDeviceGetClockInfo", 1, multiprocessor_clock),
            .memory_clock_mhz = figure<unsigned>("nvmlDeviceGetClockInfo", 1, memory_clock),
            .celsius = figure<unsigned>("nvmlDeviceGetTemperature", 1, die),
            .throttle_reasons = throttle_reasons()};
  }

 private:
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(library_.find(name));
    return function != nullptr && function(arguments...) == 0;
  }

  template <class Number>
  std::optional<double> figure(const char* name, double unit, auto... which) const {
    Number value = 0;
    if (!call(name, device_, which..., &value)) return std::nullopt;
    return unit * static_cast<double>(value);
  }

  // Bit 0, which says that the GPU is idle, is left out.
  std::vector<std::string> throttle_reasons() const {
    constexpr std::array known{"idle",          "clock setting", "power cap",   "hardware slowdown",
                               "sync boost",    "temperature",   "overheating", "power brake",
                               "display clock", "board limit",   "reliability"};
    unsigned long long bits = 0;
    call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &bits);
    std::vector<std::string> names;
    for (std::size_t bit = 1; bit < 64; ++bit) {
      if ((bits >> bit & 1) == 0) continue;
      names.push_back(bit < known.size() ? known[bit] : fmt::format("reason {:#x}", 1ULL << bit));
    }
    return names;
  }

  SharedLibrary library_;
  bool started_;
  void* device_ = nullptr;
};

Sensor nvml_sensor(const std::string& pci_address, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto nvml = std::make_shared<Nvml>(name);
    if (!nvml->started()) continue;
    if (!nvml->choose(pci_address)) return no_sensor("NVML knows no GPU at " + pci_address);
    return {.name = "NVML", .read = [nvml] { return nvml->read(); }};
  }
  return no_sensor("NVML is not installed, or does not start");
}

std::string word_in(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

// The number in the first of these files that has one.
std::optional<double> number_in(const fs::path& folder, std::initializer_list<const char*> files,
                                double unit) {
  for (const char* file : files) {
    if (const std::optional<double> value = parse_number(word_in(folder / file)))
      return *value * unit;
  }
  return std::nullopt;
}

std::vector<fs::path> entries(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

// Intel's drivers count energy and AMD's give power. The units are µJ, µW, Hz and 0.001 °C.
Reading read_hwmon(const fs::path& folder) {
  return {.joules = number_in(folder, {"energy1_input", "energy2_input"}, 1e-6),
          .watts = number_in(folder, {"power1_average", "power1_input"}, 1e-6),
          .clock_mhz = number_in(folder, {"freq1_input"}, 1e-6),
          .memory_clock_mhz = number_in(folder, {"freq2_input"}, 1e-6),
          .celsius = number_in(folder, {"temp1_input", "temp2_input"}, 1e-3)};
}

// Intel's driver has a folder for the card, and one called i915_gtN for each of its tiles. An MI250
// reports the power of both its dies on the first.
Sensor hwmon_sensor(const fs::path& pci_device) {
  std::vector<fs::path> found = entries(pci_device / "hwmon");
  const auto tiles = std::erase_if(found, [](const fs::path& folder) {
    return word_in(folder / "name").starts_with("i915_gt");
  });
  if (found.empty())
    return no_sensor("there is no hwmon sensor at " + pci_device.filename().string());
  const std::string model = word_in(pci_device / "device");
  const bool is_mi250 = model == "0x7408" || model == "0x740c";
  return {.name = "hwmon",
          .read = [folder = std::ranges::min(found)] { return read_hwmon(folder); },
          .covers = is_mi250    ? "both dies of the board"
                    : tiles > 1 ? "all tiles of the card"
                                : ""};
}

// ROCm gives every GPU the PCI domain 0000, and the GPUs of an MI300A node differ in nothing else.
Sensor rocm_sensor(const std::string& pci_address, const fs::path& pci_devices) {
  const std::string place = pci_address.substr(pci_address.find(':'));
  std::vector<fs::path> found = entries(pci_devices);
  std::erase_if(found, [&](const fs::path& folder) {
    return !folder.string().ends_with(place) || word_in(folder / "vendor") != "0x1002";
  });
  if (found.size() == 1) return hwmon_sensor(found.front());
  return no_sensor(fmt::format("the driver gives no PCI domain, and {} AMD GPUs are at *{}",
                               found.size(), place));
}

// A package's counter starts again from 0 at the end of its range, within minutes under load.
struct Package {
  fs::path folder;
  double counter = 0;
  double joules = 0;

  bool update() {
    const std::optional<double> now = number_in(folder, {"energy_uj"}, 1e-6);
    if (!now) return false;
    if (*now < counter)
      joules += number_in(folder, {"max_energy_range_uj"}, 1e-6).value_or(counter);
    joules += *now - std::exchange(counter, *now);
    return true;
  }
};

// The other zones are parts of a package, more than one, or the same package by another route.
Sensor rapl_sensor(const fs::path& sysfs) {
  std::vector<Package> packages;
  for (const fs::path& zone : entries(sysfs / "class/powercap")) {
    if (!zone.filename().string().starts_with("intel-rapl:")) continue;
    if (!word_in(zone / "name").starts_with("package")) continue;
    if (!packages.emplace_back(Package{zone}).update()) {
      return no_sensor("RAPL's counters are not readable; that often takes root");
    }
  }
  if (packages.empty()) return no_sensor("this machine has no RAPL counters");
  return {.name = "RAPL", .read = [packages]() mutable {
            double joules = 0;
            for (Package& package : packages) {
              if (!package.update()) return Reading();
              joules += package.joules;
            }
            return Reading{.joules = joules};
          }};
}

}  // namespace

Sensor find_sensor(const Device& device, const SensorPlaces& places) {
  if (device.type == DeviceType::cpu) return rapl_sensor(places.sysfs);
  if (device.pci_address.empty()) return no_sensor("the driver gives no PCI address");
  if (lower_case(device.vendor).starts_with("nvidia")) {
    return nvml_sensor(device.pci_address, places.nvml_names);
  }
  const fs::path pci_devices = places.sysfs / "bus/pci/devices";
  return opencl::lacks_pci_domain(device.platform, device.pci_address)
             ? rocm_sensor(device.pci_address, pci_devices)
             : hwmon_sensor(pci_devices / device.pci_address);
}

}  // namespace cutcp::bench
