#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "bench/compare/estimate.hpp"
#include "bench/compare/grouping.hpp"
#include "bench/compare/likeness.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/result_table.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

bool are_siblings(const Result& a, const Result& b) {
  return a.device.name == b.device.name && a.device.platform == b.device.platform &&
         variant_name(a.kernel) == variant_name(b.kernel) && same_problem(a, b);
}

Estimate kernel_time(const Result& result) {
  return estimate_time({&result.kernel_samples, 1});
}

// The sibling at the faster quartile. The median would be slow itself once half of them are, and
// the fastest of a large cluster is a lucky one.
Estimate healthy_time(const std::vector<Result>& siblings) {
  std::vector<Estimate> times(siblings.size());
  std::transform(siblings.begin(), siblings.end(), times.begin(), kernel_time);
  std::sort(times.begin(), times.end(),
            [](const Estimate& a, const Estimate& b) { return a.seconds < b.seconds; });
  return times[(times.size() - 1) / 4];
}

}  // namespace

std::vector<std::string> slow_siblings(const Report& report) {
  std::vector<Result> gathered;
  std::copy_if(report.results.begin(), report.results.end(), std::back_inserter(gathered),
               [](const Result& result) { return result.rank && result.has_score(); });

  std::vector<std::string> lines;
  for (const std::vector<Result>& siblings : group_by(gathered, are_siblings)) {
    const Estimate healthy = healthy_time(siblings);
    for (const Result& result : siblings) {
      const Estimate time = kernel_time(result);
      const Ratio ratio = time_ratio(time, healthy);
      if (!ratio.slower()) continue;
      lines.push_back(printable(fmt::format(
          "{}, device {} ({}) is {} slower than its siblings on {} with {}: {} against {}",
          join({fmt::format("rank {}", result.rank.value_or(0)), result.host_name}, " on "),
          result.device.index, result.device.name, format_share(ratio.value - 1),
          result.workload.name, variant_name(result.kernel), format_seconds(time.seconds),
          format_seconds(healthy.seconds))));
    }
  }
  return lines;
}

}  // namespace cutcp::bench
