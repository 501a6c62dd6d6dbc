#include "opencl/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "cutcp/error.hpp"
#include "opencl/quirks.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

int tier(const Device& device) {
  if (device.too_old) return -1;
  if (device.type == DeviceType::gpu) return device.shares_host_memory ? 2 : 3;
  return device.type == DeviceType::cpu ? 1 : 0;
}

std::pair<int, std::int64_t> merit(const Device& device) {
  const std::int64_t units = device.compute_units;
  return {tier(device), units * opencl::roots_per_unit(device) * device.clock_mhz};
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
    text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", device.index, full_name(device));
    if (device.too_old) {
      text += " (too old)";
    } else if (device.type != DeviceType::cpu) {  // A CPU's name has its cores.
      text += fmt::format(" ({})", to_string(device.type));
    }
  }
  return text;
}

std::vector<Device> select_entry(std::span<const Device> available, const std::string& entry) {
  const std::string wanted = lower_case(entry);
  if (wanted == "all") {
    const bool any_works = !opencl::best_of(available).too_old;
    return those(available, [&](const Device& device) { return !(any_works && device.too_old); });
  }
  for (const Device& device : available) {
    if (wanted == std::to_string(device.index)) return {device};
  }
  const bool by_type = wanted == "gpu" || wanted == "cpu";
  // One or two digits are an index that does not exist, not a piece of a model number.
  const bool by_name = wanted.size() > 2 || wanted.find_first_not_of("0123456789") != wanted.npos;
  const auto holds_wanted = [&](const std::string& name) {
    return by_name && lower_case(name).find(wanted) != std::string::npos;
  };
  std::vector<Device> matches = those(available, [&](const Device& device) {
    if (by_type) return to_string(device.type) == wanted;
    return holds_wanted(device.name) || holds_wanted(device.board_name);
  });
  // The drivers' names come first, so that "core" finds an Intel Core and not every CPU's "cores".
  if (matches.empty() && !by_type) {
    matches =
        those(available, [&](const Device& device) { return holds_wanted(full_name(device)); });
  }
  if (matches.empty()) {
    throw InputError(
        fmt::format("no device matches '{}'; the devices are {}", entry, listing(available)));
  }
  if (!opencl::best_of(matches).too_old) std::erase_if(matches, std::mem_fn(&Device::too_old));
  for (const Device& device : matches) {
    for (const std::string& name : {device.name, device.board_name, full_name(device)}) {
      if (!name.empty() && lower_case(name) == wanted) return {device};
    }
  }
  for (const Device& device : matches) {
    if (!by_type && full_name(device) != full_name(matches[0])) {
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
  std::vector<Device> chosen = those(available, [&](const Device& device) {
    return device.platform_index == best.platform_index && tier(device) == tier(best);
  });
  if (best.type != DeviceType::gpu) return chosen;
  for (const Device& device : available) {
    // Two drivers may offer one card.
    const bool repeats = device.pci_address.empty() ? is_layered(device) || is_layered(best)
                                                    : std::ranges::count(chosen, device.pci_address,
                                                                         &Device::pci_address) > 0;
    if (device.platform_index != best.platform_index && tier(device) == tier(best) && !repeats) {
      chosen.push_back(device);
    }
  }
  std::ranges::sort(chosen, {}, &Device::index);
  return chosen;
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
