#include "bench/provenance.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <ctime>
#include <fstream>

#include "cutcp/version.hpp"
#include "model/parallel.hpp"
#include "model/text.hpp"
#include "solver/kernel_shape.hpp"
#include "solver/sources.hpp"

namespace cutcp::bench {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return system_names().machine;
}

}  // namespace

Report start_report(const std::string& label) {
  const utsname names = system_names();
  return {.version = std::string(version()),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .label = label,
          .host = {.system = fmt::format("{} {} {}", names.sysname, names.release, names.machine),
                   .processor = processor_name(),
                   .threads = host_threads(),
                   .compiler = CUTCP_COMPILER}};
}

std::string host_name() {
  return system_names().nodename;
}

DeviceRecord device_record(const Device& device) {
  return {.name = device.name,
          .type = std::string(to_string(device.type)),
          .vendor = device.vendor,
          .platform = device.platform,
          .driver = device.driver,
          .index = device.index,
          .compute_units = device.compute_units,
          .clock_mhz = device.clock_mhz,
          .memory_bytes = device.memory_bytes};
}

Device host_as_device() {
  return {.index = -1,
          .name = processor_name() + ", without OpenCL",
          .type = DeviceType::cpu,
          .compute_units = host_threads()};
}

std::string source_hash(const Device& device, const SolverOptions& options) {
  const Kernel kernel = resolve(options.kernel, device);
  if (kernel == Kernel::reference) return "";
  return fingerprint(
      program_text(load_sources(options.kernel_folder), std::string(to_string(kernel))));
}

}  // namespace cutcp::bench
