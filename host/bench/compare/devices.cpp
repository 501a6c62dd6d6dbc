// Which results come from the same model and the same device, within a side and across sides.
//
// Results start in groups by name. A group is then split by one trait after another, but only by a
// trait in which its results differ. So a device is named by no more than it needs, and still
// matches itself in a file that records less.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/compare/comparison.hpp"
#include "cutcp/error.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

struct Member {
  Entry entry;
  std::size_t model = 0, identity = 0;
  std::vector<std::string> details;  // the traits that its group was split by

  const Result& result() const { return *entry.result; }
  const DeviceRecord& device() const { return entry.result->device; }
};

using Group = std::vector<Member*>;
using Trait = std::function<std::string(const Member&)>;  // empty if it was not recorded
using Condition = bool (*)(const Group&, const Trait&);

template <class ScopeOf>
bool differs_within(const Group& group, const Trait& trait, ScopeOf scope_of) {
  std::map<std::decay_t<std::invoke_result_t<ScopeOf, Entry>>, std::string> first;
  return std::ranges::any_of(group, [&](const Member* member) {
    const std::string value = trait(*member);
    return !value.empty() &&
           first.emplace(std::invoke(scope_of, member->entry), value).first->second != value;
  });
}

bool differs(const Group& group, const Trait& trait) {
  return differs_within(group, trait, [](const Entry&) { return 0; });
}

bool differs_in_a_side(const Group& group, const Trait& trait) {
  return differs_within(group, trait, &Entry::side);
}

bool differs_in_a_run(const Group& group, const Trait& trait) {
  return differs_within(group, trait, &Entry::report);
}

// A rack has the same hosts and addresses each time. Rented machines have new ones in each run.
bool differs_and_recurs(const Group& group, const Trait& trait) {
  std::map<std::string, std::size_t> first_side;
  std::size_t later = 0, recurring = 0;
  for (const Member* member : group) {
    const std::string value = trait(*member);
    const std::size_t side = member->entry.side;
    if (first_side.emplace(value, side).first->second < side && !value.empty()) ++recurring;
    if (side != group.front()->entry.side) ++later;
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
    for (Member* member : group) member->details.push_back(trait(*member));
    std::ranges::move(group_by(group, [](const Member* member) { return member->details.back(); }),
                      std::back_inserter(parts));
  }
  groups = std::move(parts);
}

// Mesa ends a name with its versions, and PoCL starts it with a word that changed in release 4.
std::string lasting_name(const Member& member) {
  std::string name = member.device().name;
  name = name.substr(0, std::min(name.find("LLVM "), name.find("DRM ")));
  name.erase(name.find_last_not_of(" (,") + 1);
  return name.starts_with("pthread-") ? "cpu" + name.substr(name.find('-')) : name;
}

// Drivers and ECC keep back a little memory, so sizes within a tenth count as one.
Trait memory_size(const std::vector<Group>& groups) {
  std::map<const Member*, std::string> sizes;
  for (Group group : groups) {
    std::ranges::sort(group, {},
                      [](const Member* member) { return member->device().memory_bytes; });
    double least = 0;
    for (const Member* member : group) {
      const auto bytes = static_cast<double>(member->device().memory_bytes);
      if (bytes > 1.1 * least) least = bytes;
      sizes[member] = least > 0 && member->device().type != "cpu" ? format_bytes(least) : "";
    }
  }
  return [sizes = std::move(sizes)](const Member& member) { return sizes.at(&member); };
}

std::string counted(int count, const char* unit) {
  return count > 0 ? fmt::format("{} {}", count, unit) : "";
}

// ROCm names a GPU by its instruction set, and llvmpipe does not name the processor.
std::string last_clue(const Member& member) {
  const DeviceRecord& device = member.device();
  if (device.name.starts_with("llvmpipe")) return member.entry.report->host.processor;
  const bool unnamed = device.name.starts_with("gfx") && device.board_name.empty();
  return unnamed ? counted(device.clock_mhz, "MHz") : "";
}

std::string rank_of(const Member& member) {
  const std::optional<int> rank = member.result().rank;
  return rank ? fmt::format("rank {}", *rank) : "";
}

void number(const std::vector<Group>& groups, std::size_t Member::*field) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (Member* member : groups[i]) member->*field = i;
  }
}

void identify(const Group& all, const CompareOptions& options) {
  std::vector<Group> groups = group_by(all, [](const Member* member) {
    return std::pair(lasting_name(*member), member->device().type);
  });
  split(groups, differs,
        [](const Member& m) { return counted(m.device().compute_units, "units"); });
  split(groups, differs, memory_size(groups));
  split(groups, differs, [](const Member& m) { return m.device().board_name; });
  split(groups, differs, last_clue);
  number(groups, &Member::model);

  const bool pairing = options.has_gate() || options.history || options.same_device;
  const Condition by_place = pairing && !options.nodes ? differs_and_recurs : differs;
  split(groups, by_place, [](const Member& m) { return m.result().host_name; });
  // Platforms' names and indices change with the drivers that are being compared.
  split(groups, differs_in_a_side, [](const Member& m) { return m.device().platform; });
  split(groups, by_place, [](const Member& m) { return m.device().pci_address; });
  split(groups, differs_in_a_run,
        [](const Member& m) { return fmt::format("device {}", m.device().index); });
  split(groups, differs_in_a_run, rank_of);
  number(groups, &Member::identity);
}

// Such as "Radeon RX 6800 (gfx1030, 0000:c1:00.0) on node7".
ComparedDevice device_of(const Group& group) {
  const Member& first = *group.front();
  const DeviceRecord& record = first.device();
  const auto on_first_host = [&](const Member* member) {
    return member->result().host_name == first.result().host_name;
  };
  const std::string host =
      std::ranges::all_of(group, on_first_host) ? first.result().host_name : "";
  const std::string title = record.board_name.empty() ? record.name : record.board_name;
  std::vector<std::string> details{record.name};
  details.insert(details.end(), first.details.begin(), first.details.end());
  if (host.empty() && details.back() != rank_of(first)) details.push_back(rank_of(first));
  std::erase(details, title);
  std::erase(details, host);
  const std::string name =
      join(details).empty() ? title : fmt::format("{} ({})", title, join(details));
  return {first.entry.side, join({name, host}, " on "), host, record, first.model, first.identity};
}

// The devices of a later side that match none of the baseline's take those that are left, in order.
void pair_the_rest(Comparison& comparison) {
  std::vector<ComparedDevice*> all;
  all.reserve(comparison.devices.size());
  for (ComparedDevice& device : comparison.devices) all.push_back(&device);
  const auto sides = group_by(all, &ComparedDevice::side);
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

std::vector<Member> members_of(Comparison& comparison) {
  std::vector<Member> members;
  for (std::size_t i = 0; i < comparison.sides.size(); ++i) {
    Side& side = comparison.sides[i];
    for (std::size_t run = 0; run < side.runs.size(); ++run) {
      for (Result& result : side.runs[run].results) {
        const bool nameless = result.host_name.empty() && !result.rank;
        if (comparison.options.nodes && nameless) result.host_name = side.run_names[run];
        members.push_back({{i, &side.runs[run], &result, 0}});
      }
    }
  }
  return members;
}

}  // namespace

std::vector<Entry> find_devices(Comparison& comparison) {
  std::vector<Member> members = members_of(comparison);
  Group all(members.size());
  std::ranges::transform(members, all.begin(), [](Member& member) { return &member; });
  identify(all, comparison.options);

  std::vector<ComparedDevice>& devices = comparison.devices;
  const auto side_and_identity = [](const Member* m) {
    return std::pair(m->entry.side, m->identity);
  };
  for (const Group& group : group_by(all, side_and_identity)) {
    for (Member* member : group) member->entry.device = devices.size();
    devices.push_back(device_of(group));
  }
  if (comparison.options.same_device) pair_the_rest(comparison);
  std::map<std::size_t, std::size_t> in_baseline;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const auto same = in_baseline.find(devices[i].identity);
    if (same != in_baseline.end()) devices[i].baseline = same->second;
    if (devices[i].side == 0) in_baseline[devices[i].identity] = i;
  }

  std::vector<Entry> entries(members.size());
  std::ranges::transform(members, entries.begin(), &Member::entry);
  return entries;
}

}  // namespace cutcp::bench
