// The first half of a counting sort: each item's key, and its place among the items of that key.
#pragma once

#include <cstdint>
#include <limits>
#include <mutex>
#include <vector>

#include "support/parallel.hpp"

namespace cutcp {

struct Ranking {
  /// The key of an item that is left out.
  static constexpr std::uint32_t dropped = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::size_t chunk = 1 << 12;

  std::vector<std::uint32_t> keys;
  std::vector<std::uint32_t> ranks;  ///< the earlier items with the same key

  /// find_keys(first, end) fills in those keys, on any thread. `counts` starts as zeros.
  ///
  /// Counting must go in order, so one core does it, from the front, while the others find keys
  /// from the back. The two stay separate loops: fused, each store's address would hang on a chain
  /// of floating-point work, and processors that do not speculate past stores would wait for it.
  template <class FindKeys>
  void rank(std::size_t items, std::uint32_t* counts, const FindKeys& find_keys) {
    keys.resize(items);
    ranks.resize(items);
    const std::size_t chunks = (items + chunk - 1) / chunk;
    const auto end_of = [&](std::size_t index) { return std::min((index + 1) * chunk, items); };
    std::vector<std::once_flag> found(chunks);
    const auto find = [&](std::size_t index) {
      std::call_once(found[index], find_keys, index * chunk, end_of(index));
    };
    // The counting core would be past the first few chunks before another had woken.
    const auto helped = std::max<std::int64_t>(static_cast<std::int64_t>(chunks) - 3, 0);
    parallel_for(1 + helped, [&](std::size_t task) {
      if (task > 0) return find(chunks - task);
      for (std::size_t index = 0; index < chunks; ++index) {
        find(index);
        for (std::size_t n = index * chunk, end = end_of(index); n < end; ++n) {
          if (keys[n] != dropped) ranks[n] = counts[keys[n]]++;
        }
      }
    });
  }
};

}  // namespace cutcp
