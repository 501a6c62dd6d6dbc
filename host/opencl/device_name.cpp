// From the names that drivers give their devices to the names that owners know.
#include <fmt/core.h>

#include <algorithm>

#include "cutcp/device.hpp"
#include "opencl/quirks.hpp"

namespace cutcp {
namespace {

std::string without_trademarks(std::string name) {
  for (const std::string_view mark : {"(R)", "(TM)", "(tm)"}) {
    for (std::size_t at = 0; (at = name.find(mark)) != std::string::npos;) {
      name.erase(at, mark.size());
    }
  }
  return name;
}

// PoCL puts its driver and LLVM's name for the processor first, in lower case, as in
// "pthread-skylake-avx512-AMD EPYC". On Arm there may be only those two, as in "cpu-cortex-a72".
std::string without_pocl_prefix(const std::string& name) {
  const std::size_t capital = name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const std::size_t dash = capital == std::string::npos ? name.find('-') : name.rfind('-', capital);
  const std::size_t start = name.find_first_not_of('-', dash);
  return start == std::string::npos ? name : name.substr(start);
}

// Mesa ends a GPU's name with its versions: "Radeon RX 6800 (radeonsi, navi21, LLVM 17.0.6,
// DRM 3.57)".
std::string without_mesa_versions(const std::string& name) {
  const std::size_t versions = std::min(name.find(", LLVM "), name.find(", DRM "));
  return versions == std::string::npos ? name : name.substr(0, versions) + ')';
}

// Such as "PoCL 3.1", for the driver "3.1+debian".
std::string short_runtime(const Device& device) {
  const std::string name = opencl::is_pocl(device.platform) ? "PoCL" : device.platform;
  std::string version = device.driver.substr(0, device.driver.find_first_not_of("0123456789."));
  version = version.substr(0, version.find('.', version.find('.') + 1));
  return name.empty() || version.empty() ? name : name + ' ' + version;
}

// A CPU's speed depends on its runtime, and on how many cores that may use. The name gets no comma,
// so that it can stand in a list of devices.
std::string cpu_name(const Device& device) {
  std::string model =
      opencl::is_pocl(device.platform) ? without_pocl_prefix(device.name) : device.name;
  const int cores = device.usable_cores > 0 ? device.usable_cores : device.compute_units;
  if (cores <= 0) return model;
  const std::string runtime = short_runtime(device);
  return fmt::format("{} ({} core{}{})", model, cores, cores == 1 ? "" : "s",
                     runtime.empty() ? "" : " on " + runtime);
}

}  // namespace

std::string full_name(const Device& device) {
  if (device.type == DeviceType::cpu) return without_trademarks(cpu_name(device));
  const bool has_board = !device.board_name.empty() && device.board_name != device.name;
  return without_trademarks(has_board ? fmt::format("{} ({})", device.board_name, device.name)
                                      : without_mesa_versions(device.name));
}

}  // namespace cutcp
