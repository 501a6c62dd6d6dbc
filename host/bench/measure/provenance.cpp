#include "bench/measure/provenance.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "cutcp/version.hpp"
#include "solver/kernel_shape.hpp"
#include "solver/sources.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace cutcp::bench {

Report start_report(const std::string& label) {
  return {.version = std::string(version()),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .label = label,
          .host = {.system = system_name(),
                   .processor = processor_name(),
                   .threads = host_threads(),
                   .compiler = CUTCP_COMPILER}};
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
