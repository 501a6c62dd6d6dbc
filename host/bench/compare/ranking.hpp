// Like beside like: the classes of kernel, and whom each contender is measured against.
#pragma once

#include <vector>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {

/// Ranks one problem's measurements. Each appears in at least one ranking, and none is empty.
std::vector<Ranking> rank(const std::vector<Measurement>& measurements,
                          const std::vector<Contender>& contenders);

/// Both need a score.
Relation relate(const Measurement& measurement, const Measurement& yardstick);

}  // namespace cutcp::bench
