// Which results come from the same device, within a side and across sides.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

// A device is known by its name alone wherever that will do, since indices and platform names
// change with the drivers that are being compared.
class DeviceNames {
 public:
  explicit DeviceNames(const std::vector<Side>& sides) {
    for (const Side& side : sides) {
      for (const Report& report : side.runs) note_equal_names(report);
    }
  }

  std::string of(const Result& result) const {
    const DeviceRecord& device = result.device;
    const std::string detail =
        join({need_platform_.contains(device.name) ? device.platform : "",
              result.rank ? fmt::format("rank {}", *result.rank) : "",
              need_index_.contains(device.name) ? fmt::format("device {}", device.index) : ""});
    return detail.empty() ? device.name : fmt::format("{} ({})", device.name, detail);
  }

 private:
  void note_equal_names(const Report& report) {
    std::map<std::pair<std::string, std::optional<int>>, std::map<std::string, int>> seen;
    for (const Result& result : report.results) {
      const DeviceRecord& device = result.device;
      auto& index_on_platform = seen[{device.name, result.rank}];
      const int index = index_on_platform.emplace(device.platform, device.index).first->second;
      if (index != device.index) need_index_.insert(device.name);
      if (index_on_platform.size() > 1) need_platform_.insert(device.name);
    }
  }

  std::set<std::string> need_platform_;
  std::set<std::string> need_index_;
};

// Some runtimes put their own version into the device's name, so an upgrade renames it.
bool is_renamed(const std::vector<ComparedDevice>& devices, const ComparedDevice& later) {
  const DeviceRecord &a = devices.front().record, &b = later.record;
  return std::ranges::count(devices, 0U, &ComparedDevice::side) == 1 &&
         std::ranges::count(devices, later.side, &ComparedDevice::side) == 1 && a.type == b.type &&
         a.platform == b.platform && a.compute_units == b.compute_units && a.driver != b.driver;
}

}  // namespace

std::vector<Entry> find_devices(Comparison& comparison) {
  const DeviceNames names(comparison.sides);
  std::vector<ComparedDevice>& devices = comparison.devices;
  std::map<std::pair<std::size_t, std::string>, std::size_t> known;
  std::vector<Entry> entries;
  for (std::size_t side = 0; side < comparison.sides.size(); ++side) {
    for (const Report& report : comparison.sides[side].runs) {
      for (const Result& result : report.results) {
        const std::string name = names.of(result);
        const auto [place, is_new] = known.emplace(std::pair(side, name), devices.size());
        if (is_new) devices.push_back({side, name, result.device});
        entries.push_back({&report, &result, place->second});
      }
    }
  }
  for (ComparedDevice& device : devices) {
    if (device.side == 0) continue;
    if (is_renamed(devices, device)) device.baseline = 0;
    if (known.contains({0, device.name})) device.baseline = known.at({0, device.name});
  }
  return entries;
}

}  // namespace cutcp::bench
