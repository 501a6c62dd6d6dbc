// Finding the devices of a cluster that are slower than others of their model.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "bench/compare/comparison.hpp"
#include "bench/records/wording.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {

std::vector<std::string> slow_devices(const Report& report) {
  std::vector<Result> ranks = report.results;
  std::erase_if(ranks, [](const Result& result) { return !result.rank || !result.has_score(); });
  const auto model_and_work = [](const Result& r) {
    return std::tuple(r.device.name, r.device.platform, variant_name(r.kernel), work_of(r));
  };
  const auto time_of = [](const Result& r) { return estimate_time({&r.kernel_samples, 1}); };

  std::vector<std::string> lines;
  for (const std::vector<Result>& results : group_by(ranks, model_and_work)) {
    std::vector<Estimate> times(results.size());
    std::ranges::transform(results, times.begin(), time_of);
    std::ranges::sort(times, {}, &Estimate::seconds);
    // The median would be slow itself once half of them are, and the fastest of many is lucky.
    const Estimate healthy = times[(times.size() - 1) / 4];
    for (const Result& result : results) {
      const Ratio ratio = time_ratio(time_of(result), healthy);
      if (!ratio.slower()) continue;
      lines.push_back(printable(fmt::format(
          "{}, device {} ({}) is {} slower than its siblings on {} with {}: {} against {}",
          join({fmt::format("rank {}", result.rank.value_or(0)), result.host_name}, " on "),
          result.device.index, result.device.name, format_share(ratio.value - 1),
          result.workload.name, variant_name(result.kernel),
          format_seconds(time_of(result).seconds), format_seconds(healthy.seconds))));
    }
  }
  return lines;
}

}  // namespace cutcp::bench
