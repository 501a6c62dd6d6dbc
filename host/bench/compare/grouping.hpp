// Sorting results into groups without disturbing the order in which they were measured.
#pragma once

#include <algorithm>
#include <vector>

namespace cutcp::bench {

/// Groups of the items that are `alike`, in order of first appearance. None is empty.
template <class Item, class Alike>
std::vector<std::vector<Item>> group_by(const std::vector<Item>& items, Alike alike) {
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& members) {
      return alike(members.front(), item);
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(item);
  }
  return groups;
}

}  // namespace cutcp::bench
