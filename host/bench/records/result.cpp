#include "cutcp/bench/result.hpp"

#include "bench/records/statistics.hpp"

namespace cutcp::bench {

bool Result::has_score() const {
  return verified && error.empty() && !kernel_samples.empty() && !solve_samples.empty();
}

std::optional<double> Result::pairs_per_second() const {
  if (!has_score()) return std::nullopt;
  return static_cast<double>(workload.pairs) / median(kernel_samples);
}

std::optional<double> Result::share_of_limit() const {
  const std::optional<double> rate = pairs_per_second();
  if (!rate || !limit || !(limit->pairs_per_second() > 0)) return std::nullopt;
  return *rate / limit->pairs_per_second();
}

}  // namespace cutcp::bench
