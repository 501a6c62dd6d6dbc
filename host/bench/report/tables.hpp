// The parts of a comparison as tables of words, which each view lays out in its own way. The text
// is not yet printable.
#pragma once

#include "bench/compare/comparison.hpp"
#include "support/display/text_table.hpp"

namespace cutcp::bench {

using Cells = std::vector<std::string>;

/// One without a title has nothing to show.
struct Table {
  std::string title;
  std::vector<Column> columns;
  std::vector<Cells> rows;  ///< a row of one cell runs across the table
  std::vector<std::string> remarks;
};

/// A row for each of the section's `models`. After the first columns come its score, and those
/// other figures that any row has. The remarks name the devices that have no rank.
Table ranking_table(const Section& section, const Comparison& comparison);
enum RankingColumn { place_column, name_column, about_column, marks_column, score_column };
/// Each measurement's times and ratios, by class of kernel.
Table times_table(const Section& section, const Comparison& comparison);
/// Each side's devices, with their numbers.
Table device_table(const Comparison& comparison);
/// The verdicts, worst first. The title counts them.
Table gate_table(const Comparison& comparison);
Table screening_table(const Comparison& comparison);

/// Such as "[2] GPU: tiled, vendor", with the user's changes.
std::string subject_of(const Measurement& measurement, const Comparison& comparison);
/// Such as "2,500 Gpairs/s" or "2.00 ms per solve".
std::string score_text(const Score& score);
/// A measurement's score over the best of its section's `models`.
double share_of_leader(const Section& section, std::size_t measurement);
/// The last of its runs that had a sustained load; null without one, or without a rank.
const Result* sustained_run(const Measurement& measurement);
/// What the intervals mean, as lines of a paragraph.
std::string interval_explanation();

inline constexpr std::array all_outcomes{Outcome::passed, Outcome::regressed, Outcome::inconclusive,
                                         Outcome::not_tested};
/// Such as "not tested".
const char* name_of(Outcome outcome);
/// Such as "new.json: water:100 on GPU (classic)".
std::string verdict_subject(const Verdict& verdict, const Comparison& comparison);
/// Its changes in time with their intervals, its reason, and the runs that would settle it.
std::string verdict_detail(const Verdict& verdict);
std::string slow_line(const SlowDevice& slow, const Comparison& comparison);
std::string missing_line(const MissingDevice& missing);
inline constexpr const char* why_unjudged = "no other device of its model ran the same work";

const Measurement& measurement_at(const Series& series, std::size_t point,
                                  const Comparison& comparison);
/// In a history, a side is one run.
const Side& side_of(const Measurement& measurement, const Comparison& comparison);
/// The title names the series. The remarks are its steps, and its runs without a score.
Table series_table(const Series& series, const Comparison& comparison);
std::string history_summary(const Comparison& comparison);

}  // namespace cutcp::bench
