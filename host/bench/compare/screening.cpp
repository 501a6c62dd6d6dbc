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

// A node without any score has failed already.
std::vector<MissingDevice> missing_devices(const Comparison& comparison, bool by_side) {
  struct Node {
    std::size_t side = 0;
    std::multiset<std::size_t> gpus;  // their models
    bool has_score = false;
  };
  std::map<std::pair<std::size_t, std::string>, Node> nodes;
  std::map<std::size_t, std::string> model_names;
  const auto node_of = [&](const ComparedDevice& device) -> Node& {
    return nodes.try_emplace({by_side ? device.side : 0, device.host}, Node{device.side})
        .first->second;
  };
  for (const ComparedDevice& device : comparison.devices) {
    model_names[device.model] = device.model_name;
    if (device.record.type != "cpu" && device.record.index >= 0)
      node_of(device).gpus.insert(device.model);
  }
  for (const Section& section : comparison.sections) {
    for (const Measurement& measurement : section.measurements) {
      node_of(comparison.devices[measurement.device]).has_score |= measurement.has_score();
    }
  }
  std::erase_if(
      nodes, [](const auto& node) { return node.first.second.empty() || !node.second.has_score; });

  std::vector<MissingDevice> missing;
  for (const auto& [place, node] : nodes) {
    const std::multiset<std::size_t>* fullest = &node.gpus;
    for (const auto& [other_place, other] : nodes) {
      if (other_place.first == place.first && std::ranges::includes(other.gpus, *fullest))
        fullest = &other.gpus;
    }
    for (const std::size_t model : std::set(fullest->begin(), fullest->end())) {
      const auto found = static_cast<int>(node.gpus.count(model));
      const auto expected = static_cast<int>(fullest->count(model));
      if (found < expected)
        missing.push_back({node.side, place.second, model_names[model], found, expected});
    }
  }
  return missing;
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
  if (!comparison.options.fail_slow_device) return screening;
  std::set<std::size_t> judged = screening.screened;
  for (const SlowDevice& slow : screening.slow) {
    judged.insert(comparison.sections[slow.section].measurements[slow.measurement].device);
  }
  for (std::size_t device = 0; device < devices.size(); ++device) {
    if (!judged.contains(device)) screening.unjudged.push_back(device);
  }
  screening.missing = missing_devices(comparison, by_side);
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
