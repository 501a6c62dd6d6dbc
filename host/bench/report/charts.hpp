// The page's charts, each a <section>. One that would have nothing to show is empty.
#pragma once

#include "bench/compare/comparison.hpp"
#include "bench/report/markup.hpp"

namespace cutcp::bench {

/// Pairs a second and the share of the limit, by class of kernel and contender.
Markup throughput_chart(const Problem& problem, const Comparison& comparison);

/// Where the solve time of each contender's leading kernel goes.
Markup solve_chart(const Problem& problem, const Comparison& comparison);

/// Pairs a second against size, for each family of workloads that ran at several sizes.
Markup scaling_charts(const Comparison& comparison);

/// The contender's scored measurement in the first ranking that has one, or null.
const Measurement* leading_measurement(const Problem& problem, std::size_t contender);

}  // namespace cutcp::bench
