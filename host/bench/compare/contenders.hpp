// Which results come from the same device, within a side and across sides.
#pragma once

#include <vector>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {

/// One result, and where it came from.
struct Entry {
  const Report* report;
  const Result* result;
  std::size_t contender;
};

struct Roster {
  std::vector<Contender> contenders;  ///< side by side, each in order of first appearance
  std::vector<Entry> entries;         ///< these point into the sides
};

Roster find_contenders(const std::vector<Side>& sides);

}  // namespace cutcp::bench
