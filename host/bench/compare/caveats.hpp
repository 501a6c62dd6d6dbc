// What a reader must know before trusting a comparison's ratios.
#pragma once

#include <string>
#include <vector>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {

/// One sentence each, none twice. The text is not yet printable.
std::vector<std::string> caveats(const Comparison& comparison);

}  // namespace cutcp::bench
