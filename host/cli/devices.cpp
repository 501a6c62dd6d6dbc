#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/options.hpp"
#include "cutcp/device.hpp"
#include "cutcp/internal/warnings.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"
#include "support/output_file.hpp"

namespace cutcp::cli {
namespace {

std::string as_table(int default_index) {
  TextTable table({{"index", Align::right},
                   {"name"},
                   {"type"},
                   {"units", Align::right},
                   {"MHz", Align::right},
                   {"memory", Align::right},
                   {"float64"},
                   {"PCI address"},
                   {"runtime"}});
  std::string notes = "* the default device\n";
  for (const Device& device : devices()) {
    const std::string runtime = device.too_old ? "too old: OpenCL " + device.version + ", " : "";
    table.add_row({fmt::format("{}{}", device.index == default_index ? "* " : "", device.index),
                   full_name(device), std::string(to_string(device.type)),
                   std::to_string(device.compute_units), std::to_string(device.clock_mhz),
                   format_bytes(static_cast<double>(device.memory_bytes)),
                   device.has_float64 ? "yes" : "no", device.pci_address,
                   runtime + device.platform + " " + device.driver});
    if (device.uuid.empty()) continue;
    notes += fmt::format("device {} has the UUID {}\n", device.index, device.uuid);
  }
  for (const std::string& message : empty_platforms()) notes += printable(message) + '\n';
  return table.str() + notes;
}

std::string as_json(int default_index, bool with_uuid) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Device& device : devices()) {
    list.push_back({{"index", device.index},
                    {"default", device.index == default_index},
                    {"name", device.name},
                    {"type", to_string(device.type)},
                    {"vendor", device.vendor},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"compute_units", device.compute_units},
                    {"clock_mhz", device.clock_mhz},
                    {"float64", device.has_float64},
                    {"shares_host_memory", device.shares_host_memory},
                    {"max_work_group", device.max_work_group},
                    {"memory_bytes", device.memory_bytes},
                    {"max_buffer_bytes", device.max_buffer_bytes},
                    {"local_memory_bytes", device.local_memory_bytes},
                    {"board_name", device.board_name},
                    {"pci_address", device.pci_address},
                    {"opencl_version", device.version},
                    {"too_old", device.too_old},
                    {"full_name", full_name(device)},
                    {"environment", device.environment}});
    if (with_uuid) list.back()["uuid"] = device.uuid;
  }
  return Json{{"schema", 1}, {"devices", list}}.dump(2, ' ', false,
                                                     Json::error_handler_t::replace) +
         '\n';
}

Exit run_devices(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  arguments.require_operands(0, 0, "only options");
  const int default_index = default_device().index;
  for (const std::string& message : broken_platforms()) invocation.console.warn(message);
  if (arguments.has("json")) {
    write_file(arguments.text("json"), as_json(default_index, arguments.has("host-name")));
  }
  if (!arguments.has("json") || !invocation.console.quiet) {
    invocation.console.print(as_table(default_index));
  }
  return Exit::done;
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .summary = "List the OpenCL devices",
          .details =
              "To choose a device in another command, give --device its index or part of its name.",
          .examples = {"--json devices.json"},
          .options = {{"General",
                       {{"json", "OUT", "write the list as JSON, with the devices' limits"},
                        {"host-name", "", "also write the UUIDs, which identify this machine"}}}},
          .ranks = Ranks::leader,
          .run = run_devices};
}

}  // namespace cutcp::cli
