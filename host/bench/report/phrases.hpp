// The parts of a comparison in words, alike in every view. The text is not yet printable.
#pragma once

#include "bench/compare/comparison.hpp"
#include "support/display/text_table.hpp"

namespace cutcp::bench {

/// Cells that each view lays out in its own way.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

/// Such as "1 run" or "3 runs".
std::string count_of(std::size_t count, const char* noun);

/// Such as "2.50 T/s" for pairs, or "2.00 ms" for a solve.
std::string score_text(const Score& score);
/// Such as "water:100, by pairs a second of kernel time". The ranking must not be empty.
std::string ranking_title(const Section& section);
/// A row for each standing: its scores, and those other figures that any device has.
Table ranking_figures(const Section& section);
/// A measurement's score over the best of its section, from 0 to 1.
double share_of_leader(const Section& section, std::size_t measurement);
/// Names the devices that a ranking leaves out; empty if there are none.
std::string unranked_line(const Section& section, const Comparison& comparison);

/// The last of its runs that had a sustained load; null without one, or without a score.
const Result* sustained_run(const Measurement& measurement);

/// Such as "1.20× slower than [1]" and "1.12 to 1.29", or "inside the noise of [1]" and
/// "-6.2% to +7.7%". Both are empty if the row has no such ratio.
struct RatioText {
  std::string words, interval;
};
RatioText ratio_text(const Section& section, const Row& row, Part part);

/// Such as "new.json, 3 runs, label “nightly”".
std::string side_summary(const Side& side);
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
/// The worst first.
std::vector<Verdict> sorted_verdicts(const Comparison& comparison);
/// The count of each outcome, in one sentence.
std::string gate_summary(const Comparison& comparison);

std::string slow_line(const SlowDevice& slow, const Comparison& comparison);
/// Empty unless a device is slow, or screening was asked for.
std::string screening_summary(const Comparison& comparison);

const Measurement& measurement_at(const Series& series, std::size_t point,
                                  const Comparison& comparison);
/// In a history, a side is one run.
const Side& side_of(const Measurement& measurement, const Comparison& comparison);
/// Such as "water:100 on GPU (classic)".
std::string series_title(const Series& series, const Comparison& comparison);
/// Its steps or that it has none, and its runs without a score.
std::vector<std::string> series_lines(const Series& series, const Comparison& comparison);
std::string history_summary(const Comparison& comparison);

}  // namespace cutcp::bench
