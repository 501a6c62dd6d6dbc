#include "opencl/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "cutcp/error.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

std::pair<int, std::int64_t> merit(const Device& device) {
  int tier = 0;
  if (device.type == DeviceType::gpu) tier = device.shares_host_memory ? 2 : 3;
  if (device.type == DeviceType::cpu) tier = 1;
  return {tier, std::int64_t{device.compute_units} * device.clock_mhz};
}

template <class Predicate>
std::vector<Device> those(std::span<const Device> available, Predicate predicate) {
  std::vector<Device> matches;
  std::copy_if(available.begin(), available.end(), std::back_inserter(matches), predicate);
  return matches;
}

std::string listing(std::span<const Device> devices) {
  std::string text;
  for (const Device& device : devices) {
    text += fmt::format("{}{}: {} ({})", text.empty() ? "" : "; ", device.index, device.name,
                        to_string(device.type));
  }
  return text;
}

std::vector<Device> select_entry(std::span<const Device> available, const std::string& entry) {
  const std::string wanted = lower_case(entry);
  if (wanted == "all") return {available.begin(), available.end()};
  for (const Device& device : available) {
    if (wanted == std::to_string(device.index)) return {device};
  }
  const bool by_type = wanted == "gpu" || wanted == "cpu";
  // One or two digits are an index that does not exist, not a piece of a model number.
  const bool by_name = wanted.size() > 2 || wanted.find_first_not_of("0123456789") != wanted.npos;
  const std::vector<Device> matches = those(available, [&](const Device& device) {
    if (by_type) return to_string(device.type) == wanted;
    return by_name && lower_case(device.name).find(wanted) != std::string::npos;
  });
  if (matches.empty()) {
    throw InputError(
        fmt::format("no device matches '{}'; the devices are {}", entry, listing(available)));
  }
  for (const Device& device : matches) {
    if (lower_case(device.name) == wanted) return {device};
  }
  for (const Device& device : matches) {
    if (!by_type && device.name != matches[0].name) {
      throw InputError(fmt::format("'{}' matches different devices: {}", entry, listing(matches)));
    }
  }
  return {opencl::best_of(matches)};
}

}  // namespace

const Device& opencl::best_of(std::span<const Device> available) {
  return *std::max_element(available.begin(), available.end(),
                           [](const Device& a, const Device& b) { return merit(a) < merit(b); });
}

std::vector<Device> opencl::select(std::span<const Device> available, std::string_view selection) {
  std::vector<Device> chosen;
  for (const std::string& entry : split_list(selection)) {
    for (const Device& device : select_entry(available, entry)) {
      const auto same = [&](const Device& other) { return other.index == device.index; };
      if (std::none_of(chosen.begin(), chosen.end(), same)) chosen.push_back(device);
    }
  }
  return chosen;
}

std::vector<Device> opencl::cooperating(std::span<const Device> available) {
  const Device& best = best_of(available);
  return those(available, [&](const Device& device) {
    return device.type == best.type &&
           (best.type == DeviceType::gpu || device.platform_index == best.platform_index);
  });
}

std::string_view to_string(DeviceType type) {
  constexpr std::array names{"gpu", "cpu", "accelerator", "other"};
  return names.at(static_cast<std::size_t>(type));
}

Device default_device() {
  return opencl::best_of(devices());
}

std::vector<Device> find_devices(std::string_view selection) {
  return opencl::select(devices(), selection);
}

}  // namespace cutcp
