#include "bench/compare/contenders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

// A device is known by its name alone wherever that will do, since indices and platform names
// change with the drivers that are being compared.
class DeviceNames {
 public:
  explicit DeviceNames(const std::vector<Side>& sides) {
    for (const Side& side : sides) {
      for (const Report& report : side.runs) note_namesakes(report);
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
  void note_namesakes(const Report& report) {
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

std::optional<std::size_t> find(const std::vector<Contender>& contenders, std::size_t side,
                                const std::string& name) {
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    if (contenders[i].side == side && contenders[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> counterpart(const std::vector<Contender>& contenders,
                                       const Contender& later) {
  if (const auto namesake = find(contenders, 0, later.name)) return namesake;
  // Some runtimes put their own version into the device's name, so an upgrade renames it.
  const auto has_one_device = [&](std::size_t side) {
    return std::count_if(contenders.begin(), contenders.end(),
                         [&](const Contender& other) { return other.side == side; }) == 1;
  };
  const DeviceRecord& first = contenders.front().device;
  const bool renamed = has_one_device(0) && has_one_device(later.side) &&
                       first.type == later.device.type && first.platform == later.device.platform &&
                       first.compute_units == later.device.compute_units &&
                       first.driver != later.device.driver;
  return renamed ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace

Roster find_contenders(const std::vector<Side>& sides) {
  const DeviceNames names(sides);
  std::vector<Contender> contenders;
  std::vector<Entry> entries;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (const Report& report : sides[side].runs) {
      for (const Result& result : report.results) {
        const std::string name = names.of(result);
        const std::size_t index = find(contenders, side, name).value_or(contenders.size());
        if (index == contenders.size()) contenders.push_back({side, name, result.device});
        entries.push_back({&report, &result, index});
      }
    }
  }
  for (Contender& contender : contenders) {
    if (contender.side > 0) contender.counterpart = counterpart(contenders, contender);
  }
  return {contenders, entries};
}

}  // namespace cutcp::bench
