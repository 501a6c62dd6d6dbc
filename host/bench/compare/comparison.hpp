// Result files set side by side, like beside like. docs/comparing.md has the method.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bench/compare/estimate.hpp"
#include "bench/records/result.hpp"

namespace cutcp::bench {

/// One party to a comparison. Several reports are repeated runs of the same thing.
struct Side {
  std::string name;
  std::vector<Report> runs;
};

/// One device of one side. Readers know it by its place in the comparison, as [1], [2] and so on.
struct Contender {
  std::size_t side = 0;
  std::string name;  ///< the device's, with whatever tells it from others of that name
  DeviceRecord device;
  std::optional<std::size_t> counterpart;  ///< the same device on the baseline side
};

/// What one contender achieved on one problem with one variant of a kernel.
struct Measurement {
  std::size_t contender = 0;
  std::vector<Result> runs;  ///< one for each report that has it
  std::string fault;         ///< why it has no score: one bad run is enough
  Estimate kernel_time;      ///< only with a score
  Estimate solve_time;

  bool has_score() const { return fault.empty(); }
  const KernelRecord& kernel() const { return runs.front().kernel; }

  /// These need a score.
  double pairs_per_second() const;
  std::optional<double> share_of_limit() const;
};

/// A measurement's times over those of another contender.
struct Relation {
  std::size_t contender = 0;
  Ratio kernel_time;
  Ratio solve_time;
};

struct Standing {
  Measurement measurement;
  std::optional<Relation> relation;  ///< absent for the yardstick, and without a score
};

/// The contenders in one class of kernel.
struct Ranking {
  std::string title;  ///< such as "best", "portable", "best and portable" or "classic"
  std::vector<Standing> standings;
};

/// One workload under one set of settings. Nothing is ranked across problems.
struct Problem {
  WorkloadRecord workload;
  SettingsRecord settings;
  std::string why_apart;  ///< how it differs from the most similar problem before it
  std::vector<Measurement> measurements;
  std::vector<Ranking> rankings;
};

struct Comparison {
  std::vector<Side> sides;
  std::vector<Contender> contenders;
  std::vector<Problem> problems;
  std::vector<std::string> notes;  ///< what a reader must know before trusting a ratio
};

/// The first side is the baseline.
Comparison compare(const std::vector<Side>& sides);

struct Verdict {
  std::vector<std::string> regressions;  ///< one printable line each
  std::vector<std::string> failures;     ///< results that are wrong, failed or missing
  int compared = 0;                      ///< pairs of scored results that were tested
};

/// Tests each later side against the baseline, on the same device, problem and kernel variant.
/// A regression is a kernel or solve time that is longer beyond the noise and by over `percent`.
Verdict judge(const Comparison& comparison, double percent);

std::string comparison_text(const Comparison& comparison);

/// One page that needs no other file, no script and no network.
std::string comparison_html(const Comparison& comparison);

}  // namespace cutcp::bench
