// Finding the devices that are slower than their siblings: the others of their model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "bench/compare/comparison.hpp"
#include "opencl/quirks.hpp"

namespace cutcp::bench {
namespace {

using Siblings = std::vector<std::size_t>;  // measurements of one section

// The median would be slow itself once half of them are, and the fastest of many is lucky.
std::map<Part, Estimate> healthy_times(const Section& section, const Siblings& siblings) {
  std::map<Part, std::vector<Estimate>> all;
  for (const std::size_t sibling : siblings) {
    for (const auto& [part, time] : section.measurements[sibling].times) all[part].push_back(time);
  }
  all.erase(Part::compile);
  std::map<Part, Estimate> healthy;
  for (auto& [part, times] : all) {
    std::ranges::sort(times, {}, &Estimate::seconds);
    healthy[part] = times[(times.size() - 1) / 4];
  }
  return healthy;
}

std::map<Part, double> slow_parts(const Measurement& measurement,
                                  const std::map<Part, Estimate>& healthy) {
  constexpr double least_ratio = 1.07;           // sound chips of one model differ by a few percent
  constexpr double least_share_of_solve = 0.02;  // a CPU's transfers are brief, and vary widely
  std::map<Part, double> slow;
  for (const auto& [part, time] : measurement.times) {
    const auto usual = healthy.find(part);
    if (usual == healthy.end()) continue;
    const Ratio ratio = time_ratio(time, usual->second);
    const double lost = time.seconds - usual->second.seconds;
    const bool matters =
        part != Part::transfer || lost > least_share_of_solve * measurement.seconds(Part::solve);
    if (ratio.slower() && ratio.value > least_ratio && matters) slow[part] = usual->second.seconds;
  }
  // All siblings may throttle alike, as when a fan fails. That shows against a load's own start.
  constexpr double most_throttling = 1.5;
  const std::optional<SustainedRecord>& load = measurement.runs.back().sustained;
  if (measurement.times.contains(Part::sustained) && load && !load->series.empty()) {
    const double at_first = 1 / load->series.front().solves_per_second;
    if (measurement.seconds(Part::sustained) > most_throttling * at_first)
      slow.emplace(Part::sustained, at_first);
  }
  return slow;
}

}  // namespace

Screening screen(const Comparison& comparison) {
  const std::vector<ComparedDevice>& devices = comparison.devices;
  // Sides that share a device are its states before and after. Others are parts of one cluster.
  std::set<std::size_t> identities;
  for (const ComparedDevice& device : devices) identities.insert(device.identity);
  const bool by_side = identities.size() < devices.size() || comparison.options.has_gate();
  const auto kind = [&](const Measurement& measurement) {
    const ComparedDevice& device = devices[measurement.device];
    return std::tuple(by_side ? device.side : 0, device.model, device.record.platform,
                      measurement.kernel);
  };

  Screening screening;
  for (std::size_t i = 0; i < comparison.sections.size(); ++i) {
    const Section& section = comparison.sections[i];
    for (const Siblings& siblings : group_measurements(section, kind)) {
      const std::map<Part, Estimate> healthy = healthy_times(section, siblings);
      for (const std::size_t sibling : siblings) {
        const Measurement& measurement = section.measurements[sibling];
        if (siblings.size() > 1) screening.screened.insert(measurement.device);
        const SlowDevice found{i, sibling, slow_parts(measurement, healthy)};
        const bool broken = comparison.options.fail_slow_device && !measurement.has_score();
        if (broken || !found.healthy_seconds.empty()) screening.slow.push_back(found);
      }
    }
  }
  return screening;
}

void mark_slow_devices(Report& report) {
  report = compare({.sides = {{.runs = {report}}}}).sides.front().runs.front();
}

std::vector<std::string> shared_devices(const Report& report) {
  std::vector<const Result*> placed;
  for (const Result& result : report.results) {
    if (result.rank && !result.host_name.empty()) placed.push_back(&result);
  }
  const auto has_address = [](const DeviceRecord& device) {
    return !device.pci_address.empty() &&
           !opencl::lacks_pci_domain(device.platform, device.pci_address);
  };
  const auto place = [&](const Result* result) {
    const DeviceRecord& device = result->device;
    return std::tuple(result->host_name, device.pci_address, device.uuid,
                      has_address(device) ? 0 : device.index);
  };
  std::vector<std::string> sentences;
  for (const std::vector<const Result*>& results : group_by(placed, place)) {
    std::set<int> ranks;
    for (const Result* result : results) ranks.insert(result->rank.value_or(0));
    if (ranks.size() < 2) continue;
    // A scheduler may show each rank its own GPU as device 0.
    const DeviceRecord& device = results.front()->device;
    const bool certain = device.type == "cpu" || has_address(device) || !device.uuid.empty();
    sentences.push_back(fmt::format("ranks {} {} one {}, and so slow each other down",
                                    fmt::join(ranks, ", "), certain ? "share" : "may share",
                                    device_name(device)));
  }
  return sentences;
}

}  // namespace cutcp::bench
