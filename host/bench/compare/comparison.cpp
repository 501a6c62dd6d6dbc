#include "bench/compare/comparison.hpp"

#include <fmt/core.h>

#include <utility>

#include "bench/compare/caveats.hpp"
#include "bench/compare/contenders.hpp"
#include "bench/compare/grouping.hpp"
#include "bench/compare/likeness.hpp"
#include "bench/compare/ranking.hpp"
#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

using Entries = std::vector<Entry>;

void append(std::vector<double>& samples, const std::vector<double>& more) {
  samples.insert(samples.end(), more.begin(), more.end());
}

// A report may hold the same thing twice. That is still one process, and so one run.
Result pooled(const Entries& entries) {
  Result run = *entries.front().result;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const Result& more = *entries[i].result;
    if (!more.has_score()) return more;
    append(run.kernel_samples, more.kernel_samples);
    append(run.solve_samples, more.solve_samples);
  }
  return run;
}

Measurement measure(const Entries& entries) {
  Measurement measurement{.contender = entries.front().contender};
  std::vector<std::vector<double>> kernel_samples;
  std::vector<std::vector<double>> solve_samples;
  const auto same_report = [](const Entry& a, const Entry& b) { return a.report == b.report; };
  for (const Entries& of_report : group_by(entries, same_report)) {
    const Result& run = measurement.runs.emplace_back(pooled(of_report));
    if (!run.has_score()) measurement.fault = fault(run);
    kernel_samples.push_back(run.kernel_samples);
    solve_samples.push_back(run.solve_samples);
  }
  if (measurement.has_score()) {
    measurement.kernel_time = estimate_time(kernel_samples);
    measurement.solve_time = estimate_time(solve_samples);
  }
  return measurement;
}

std::string why_apart(const Result& result, const std::vector<Problem>& earlier) {
  std::string reason;
  std::size_t fewest = 0;
  for (const Problem& problem : earlier) {
    const std::vector<std::string> differences =
        problem_differences(result, problem.measurements.front().runs.front());
    // Another input is a greater difference than any number of settings.
    const std::size_t distance =
        differences.size() + (problem.workload.hash == result.workload.hash ? 0 : 100);
    if (!reason.empty() && distance >= fewest) continue;
    fewest = distance;
    reason = fmt::format("Not ranked against {} above: it differs in {}.", problem.workload.name,
                         join(differences));
  }
  return reason;
}

}  // namespace

double Measurement::pairs_per_second() const {
  return static_cast<double>(runs.front().workload.pairs) / kernel_time.seconds;
}

std::optional<double> Measurement::share_of_limit() const {
  std::vector<double> shares;
  for (const Result& run : runs) {
    if (const std::optional<double> share = run.share_of_limit()) shares.push_back(*share);
  }
  return shares.empty() ? std::nullopt : std::optional(median(shares));
}

Comparison compare(const std::vector<Side>& sides) {
  const auto same_work = [](const Entry& a, const Entry& b) {
    return same_problem(*a.result, *b.result);
  };
  const auto same_worker = [](const Entry& a, const Entry& b) {
    return a.contender == b.contender &&
           variant_name(a.result->kernel) == variant_name(b.result->kernel);
  };

  const Roster roster = find_contenders(sides);
  Comparison comparison{.sides = sides, .contenders = roster.contenders};
  for (const Entries& entries : group_by(roster.entries, same_work)) {
    const Result& first = *entries.front().result;
    Problem problem{first.workload, first.settings, why_apart(first, comparison.problems)};
    for (const Entries& repeats : group_by(entries, same_worker)) {
      problem.measurements.push_back(measure(repeats));
    }
    problem.rankings = rank(problem.measurements, comparison.contenders);
    comparison.problems.push_back(std::move(problem));
  }
  comparison.notes = caveats(comparison);
  return comparison;
}

}  // namespace cutcp::bench
