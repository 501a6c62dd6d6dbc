// The page's tables, each a <section>.
#pragma once

#include "bench/compare/comparison.hpp"
#include "bench/report/markup.hpp"

namespace cutcp::bench {

/// Every time, and every ratio with its interval.
Markup ratio_table(const Problem& problem, const Comparison& comparison);

/// The files, hosts, devices, drivers and kernels behind the figures.
Markup provenance_table(const Comparison& comparison);

}  // namespace cutcp::bench
