// The test behind --fail-slower. It pairs kernel variants, not classes: a class holds only a
// device's fastest kernel, and would hide a regression in the others.
#include <fmt/core.h>

#include "bench/compare/comparison.hpp"
#include "bench/compare/comparison_wording.hpp"
#include "bench/compare/ranking.hpp"
#include "bench/records/wording.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

const Measurement* find(const Problem& problem, std::size_t contender, const std::string& variant) {
  for (const Measurement& measurement : problem.measurements) {
    if (measurement.contender == contender && variant_name(measurement.kernel()) == variant) {
      return &measurement;
    }
  }
  return nullptr;
}

// Empty unless `ratio` is a regression.
std::string regression(const char* what, const Ratio& ratio, double percent) {
  if (!ratio.slower() || ratio.value <= 1 + percent / 100) return "";
  return fmt::format("{} time {} ({} to {})", what, percent_change(ratio.value),
                     percent_change(ratio.low), percent_change(ratio.high));
}

void judge_contender(const Comparison& comparison, const Problem& problem, std::size_t index,
                     double percent, Verdict& verdict) {
  const Contender& contender = comparison.contenders[index];
  const auto line = [&](const Measurement& measurement, const std::string& finding) {
    return printable(fmt::format("{}: {} on {} ({}): {}", comparison.sides[contender.side].name,
                                 problem.workload.name, contender.name,
                                 variant_name(measurement.kernel()), finding));
  };

  for (const Measurement& own : problem.measurements) {
    if (own.contender == index && !own.has_score())
      verdict.failures.push_back(line(own, own.fault));
  }
  for (const Measurement& before : problem.measurements) {
    if (before.contender != contender.counterpart) continue;
    const Measurement* after = find(problem, index, variant_name(before.kernel()));
    if (after == nullptr) {
      verdict.failures.push_back(line(before, "missing, or run with other settings"));
    } else if (before.has_score() && after->has_score()) {
      ++verdict.compared;
      const Relation relation = relate(*after, before);
      const std::string finding = join({regression("kernel", relation.kernel_time, percent),
                                        regression("solve", relation.solve_time, percent)});
      if (!finding.empty()) verdict.regressions.push_back(line(*after, finding));
    }
  }
}

}  // namespace

Verdict judge(const Comparison& comparison, double percent) {
  Verdict verdict;
  std::vector<bool> has_results(comparison.sides.size());
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    const std::size_t side = comparison.contenders[i].side;
    has_results[side] = true;
    if (side == 0) continue;
    for (const Problem& problem : comparison.problems) {
      judge_contender(comparison, problem, i, percent, verdict);
    }
  }
  for (std::size_t side = 1; side < has_results.size(); ++side) {
    if (has_results[side]) continue;
    verdict.failures.push_back(printable(comparison.sides[side].name + ": no results"));
  }
  return verdict;
}

}  // namespace cutcp::bench
