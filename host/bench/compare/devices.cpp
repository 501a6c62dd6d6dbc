// Which results come from the same model and the same device, within a side and across sides.
//
// Results start in groups by name. A group is then split by one trait after another, but only by a
// trait in which its results differ. So a device is named by no more than it needs, and still
// matches itself in a file that records less.
#include <algorithm>
#include <numeric>
#include <set>

#include "bench/compare/comparison.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using Group = std::vector<Entry*>;
using Trait = std::function<std::string(const Entry&)>;  // empty if it was not recorded
using Condition = bool (*)(const Group&, const Trait&);

template <class Item>
std::vector<Item*> pointers_to(std::vector<Item>& items) {
  std::vector<Item*> pointers(items.size());
  std::iota(pointers.begin(), pointers.end(), items.data());
  return pointers;
}

bool differs(const Group& group, const Trait& trait) {
  std::set<std::string> values;
  for (const Entry* entry : group) values.insert(trait(*entry));
  values.erase("");
  return values.size() > 1;
}

// Whether the trait has two values within one scope, such as one side or one run.
template <auto scope>
bool differs_within(const Group& group, const Trait& trait) {
  return std::ranges::any_of(group_by(group, scope),
                             [&](const Group& part) { return differs(part, trait); });
}

// A rack has the same hosts and addresses each time. Rented machines have new ones in each run.
bool differs_and_recurs(const Group& group, const Trait& trait) {
  std::map<std::string, std::size_t> first_side;
  std::size_t later = 0, recurring = 0;
  for (const Entry* entry : group) {
    const std::string value = trait(*entry);
    const std::size_t side = entry->side;
    if (first_side.emplace(value, side).first->second < side && !value.empty()) ++recurring;
    if (side != group.front()->side) ++later;
  }
  return differs(group, trait) && (later == 0 || 2 * recurring > later);
}

void split(std::vector<Group>& groups, Condition condition, const Trait& trait) {
  std::vector<Group> parts;
  for (Group& group : groups) {
    if (!condition(group, trait)) {
      parts.push_back(std::move(group));
      continue;
    }
    for (Entry* entry : group) entry->details.push_back(trait(*entry));
    std::ranges::move(group_by(group, [](const Entry* entry) { return entry->details.back(); }),
                      std::back_inserter(parts));
  }
  groups = std::move(parts);
}

// Mesa ends a name with its versions, and PoCL starts it with a word that changed in release 4.
std::string lasting_name(const Entry& entry) {
  std::string name = entry.result->device.name;
  name = name.substr(0, std::min(name.find("LLVM "), name.find("DRM ")));
  name.erase(name.find_last_not_of(" (,") + 1);
  return name.starts_with("pthread-") ? "cpu" + name.substr(name.find('-')) : name;
}

// Drivers and ECC keep back a little memory, so sizes within a tenth count as one.
Trait memory_size(const std::vector<Group>& groups) {
  std::map<const Entry*, std::string> sizes;
  for (Group group : groups) {
    std::ranges::sort(group, {},
                      [](const Entry* entry) { return entry->result->device.memory_bytes; });
    double least = 0;
    for (const Entry* entry : group) {
      const auto bytes = static_cast<double>(entry->result->device.memory_bytes);
      if (bytes > 1.1 * least) least = bytes;
      sizes[entry] = least > 0 && entry->result->device.type != "cpu" ? format_bytes(least) : "";
    }
  }
  return [sizes = std::move(sizes)](const Entry& entry) { return sizes.at(&entry); };
}

// ROCm names a GPU by its instruction set, and llvmpipe does not name the processor.
std::string last_clue(const Entry& entry) {
  const DeviceRecord& device = entry.result->device;
  if (device.name.starts_with("llvmpipe")) return entry.report->host.processor;
  const bool unnamed = device.name.starts_with("gfx") && device.board_name.empty();
  return unnamed ? clock_of(device) : "";
}

std::string rank_of(const Entry& entry) {
  const std::optional<int> rank = entry.result->rank;
  return rank ? fmt::format("rank {}", *rank) : "";
}

void number(const std::vector<Group>& groups, std::size_t Entry::*field) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (Entry* entry : groups[i]) entry->*field = i;
  }
}

// Such as "Radeon RX 6800 (gfx1030, 0000:c1:00.0)". What the name says already is left out.
std::string with_details(const Entry& entry, std::vector<std::string> details) {
  std::string name = device_name(entry.result->device);
  std::erase_if(details, [&](const std::string& detail) { return name.find(detail) != name.npos; });
  if (details.empty()) return name;
  return (name.ends_with(')') ? name.substr(0, name.size() - 1) + ", " : name + " (") +
         join(details) + ')';
}

void identify(const Group& all, const CompareOptions& options) {
  // One CPU has the same name with and without AVX-512. Only the driver's name for it differs.
  std::vector<Group> namesakes =
      group_by(all, [](const Entry* e) { return device_name(e->result->device); });
  split(namesakes, differs, lasting_name);

  std::vector<Group> groups = group_by(all, [](const Entry* entry) {
    return std::pair(lasting_name(*entry), entry->result->device.type);
  });
  split(groups, differs, [](const Entry& e) { return units_of(e.result->device); });
  split(groups, differs, memory_size(groups));
  split(groups, differs, [](const Entry& e) { return e.result->device.board_name; });
  split(groups, differs, last_clue);
  number(groups, &Entry::model);
  for (Entry* entry : all) entry->model_name = with_details(*entry, entry->details);

  const bool pairing = options.has_gate() || options.history || options.same_device;
  const Condition by_place = pairing && !options.nodes ? differs_and_recurs : differs;
  split(groups, by_place, [](const Entry& e) { return e.result->host_name; });
  // Platforms' names and indices change with the drivers that are being compared.
  split(groups, differs_within<&Entry::side>,
        [](const Entry& e) { return e.result->device.platform; });
  split(groups, by_place, [](const Entry& e) { return e.result->device.pci_address; });
  split(groups, differs_within<&Entry::report>,
        [](const Entry& e) { return fmt::format("device {}", e.result->device.index); });
  split(groups, differs_within<&Entry::report>, rank_of);
  number(groups, &Entry::identity);
}

ComparedDevice device_of(const Group& group) {
  const Entry& first = *group.front();
  const auto on_first_host = [&](const Entry* entry) {
    return entry->result->host_name == first.result->host_name;
  };
  const std::string host = std::ranges::all_of(group, on_first_host) ? first.result->host_name : "";
  std::vector<std::string> details = first.details;
  if (host.empty() && std::ranges::count(details, rank_of(first)) == 0)
    details.push_back(rank_of(first));
  std::erase(details, host);
  return {.side = first.side,
          .name = join({with_details(first, details), host}, " on "),
          .host = host,
          .record = first.result->device,
          .model = first.model,
          .identity = first.identity,
          .model_name = first.model_name,
          .label = first.report->label};
}

// The devices of a later side that match none of the baseline's take those that are left, in order.
void pair_the_rest(Comparison& comparison) {
  const auto sides = group_by(pointers_to(comparison.devices), &ComparedDevice::side);
  const auto unmatched = [](auto devices, const auto& others) {
    std::set<std::size_t> known;
    for (const ComparedDevice* other : others) known.insert(other->identity);
    std::erase_if(devices, [&](const auto* device) { return known.contains(device->identity); });
    std::ranges::stable_sort(devices, {}, [](const auto* device) { return device->record.type; });
    return devices;
  };
  for (std::size_t side = 1; side < sides.size(); ++side) {
    const auto before = unmatched(sides[0], sides[side]), after = unmatched(sides[side], sides[0]);
    if (before.empty() || after.empty()) continue;
    if (before.size() != after.size()) {
      throw InputError(
          printable(fmt::format("`same_device` cannot pair {} of the devices in {} with {} in {}",
                                before.size(), comparison.sides[before[0]->side].name, after.size(),
                                comparison.sides[after[0]->side].name)));
    }
    for (std::size_t i = 0; i < after.size(); ++i) after[i]->identity = before[i]->identity;
  }
}

}  // namespace

std::vector<Entry> find_devices(Comparison& comparison) {
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < comparison.sides.size(); ++i) {
    Side& side = comparison.sides[i];
    for (std::size_t run = 0; run < side.runs.size(); ++run) {
      for (Result& result : side.runs[run].results) {
        const bool nameless = result.host_name.empty() && !result.rank;
        if (comparison.options.nodes && nameless) result.host_name = side.run_names[run];
        entries.push_back({i, &side.runs[run], &result});
      }
    }
  }
  const Group all = pointers_to(entries);
  identify(all, comparison.options);

  std::vector<ComparedDevice>& devices = comparison.devices;
  const auto side_and_identity = [](const Entry* e) { return std::pair(e->side, e->identity); };
  for (const Group& group : group_by(all, side_and_identity)) {
    for (Entry* entry : group) entry->device = devices.size();
    devices.push_back(device_of(group));
  }
  if (comparison.options.same_device) pair_the_rest(comparison);
  std::map<std::size_t, std::size_t> in_baseline;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto same = in_baseline.find(devices[i].identity);
    if (same != in_baseline.end()) devices[i].baseline = same->second;
    if (devices[i].side == 0) in_baseline[devices[i].identity] = i;
  }
  return entries;
}

}  // namespace cutcp::bench
