// A comparison for the terminal.
#include <algorithm>
#include <cmath>

#include "bench/report/tables.hpp"
#include "cutcp/internal/comparing.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// Empty for empty text.
std::string line(const std::string& text) {
  return text.empty() ? "" : printable(text) + '\n';
}

std::string bar(double share) {
  constexpr int columns = 20;
  constexpr std::array ends{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long eighths = std::max(1L, std::lround(share * columns * 8));
  std::string text;
  for (long i = 0; i < eighths / 8; ++i) text += "█";
  return text + ends.at(eighths % 8);
}

std::string laid_out(const Table& table, int indent) {
  TextTable text(table.columns);
  for (const Cells& row : table.rows) row.size() == 1 ? text.add_line(row[0]) : text.add_row(row);
  return text.str(indent);
}

// Each place takes two lines: its words, and then its bar and its figures.
std::string leaderboard(const Comparison& comparison) {
  if (!comparison.leaderboard) return "";
  const Section& section = comparison.sections[*comparison.leaderboard];
  const Table ranking = ranking_table(section, comparison);
  Table table{.columns = {ranking.columns.begin() + marks_column, ranking.columns.end()}};
  table.columns[0].title = "";
  for (std::size_t i = 0; i < ranking.rows.size(); ++i) {
    const Cells& row = ranking.rows[i];
    table.rows.push_back(
        {fmt::format("{:<4}{}", row[place_column],
                     join({row[name_column], row[marks_column], row[about_column]}, "; "))});
    table.rows.emplace_back(row.begin() + marks_column, row.end())[0] =
        "    " + bar(share_of_leader(section, section.models[i].best));
  }
  std::string text = line(ranking.title) + '\n' + laid_out(table, 0);
  for (const std::string& remark : ranking.remarks) text += line(remark);
  return text;
}

// The kernel times of the latest runs, a character each.
std::string small_chart(const Series& series, const Comparison& comparison) {
  constexpr std::size_t most_runs = 60;
  constexpr double least_range = 0.1;  // so that a little noise does not fill the height
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<double> times;
  for (std::size_t point = 0; point < series.points.size(); ++point) {
    const Measurement& measurement = measurement_at(series, point, comparison);
    if (measurement.has_score()) times.push_back(measurement.seconds(Part::kernel));
  }
  if (times.empty()) return "";
  const auto latest = std::span(times).last(std::min(times.size(), most_runs));
  const auto [least, greatest] = std::ranges::minmax(latest);
  const double range = std::max(greatest - least, least_range * least);
  std::string chart;
  for (const double time : latest) chart += blocks.at(std::lround(7 * (time - least) / range));
  return fmt::format("  {}  kernel time {} to {}, latest {}\n", chart, format_seconds(least),
                     format_seconds(greatest), format_seconds(latest.back()));
}

std::string history_text(const Comparison& comparison) {
  std::string text;
  for (const Series& series : comparison.history) {
    const Table table = series_table(series, comparison);
    text += line(table.title) + small_chart(series, comparison);
    for (const std::string& remark : table.remarks) text += line("  " + remark);
    text += '\n';
  }
  return text + line(history_summary(comparison));
}

}  // namespace

std::string findings_text(const Comparison& comparison) {
  std::string text;
  for (const Table& table : {screening_table(comparison), gate_table(comparison)}) {
    for (const Cells& row : table.rows) text += line(join(row, ": "));
    text += line(table.title);
  }
  return text;
}

std::string to_text(const Comparison& comparison) {
  // Before and after share a row of the ranking, so only their ratios say anything.
  const auto is_paired = [](const ComparedDevice& device) {
    return device.side == 0 || device.baseline;
  };
  const bool wants_ratios = comparison.sides.size() > 1 && !comparison.options.has_gate() &&
                            std::ranges::all_of(comparison.devices, is_paired);
  if (wants_ratios || !comparison.leaderboard) return to_verbose_text(comparison);
  const std::string notes =
      comparison.notes.empty() ? "" : ", and " + count_of(comparison.notes.size(), "note");
  return join(
      {leaderboard(comparison), "--verbose adds each file's times and ratios" + notes + ".\n",
       findings_text(comparison)},
      "\n");
}

std::string to_verbose_text(const Comparison& comparison) {
  if (comparison.options.history) return history_text(comparison);
  std::vector<std::string> parts{leaderboard(comparison), laid_out(device_table(comparison), 0)};
  for (const Section& section : comparison.sections) {
    parts.push_back(line(join({workload_title(section.measurements[0].runs[0]),
                               workload_size(section.workload)},
                              ": ")) +
                    line(settings_list(section.settings)) + line(section.why_apart) + '\n' +
                    laid_out(times_table(section, comparison), 2));
  }
  std::string notes;
  for (const std::string& note : comparison.notes) notes += line("Note: " + note);
  return join({join(parts, "\n"), notes, interval_explanation(), findings_text(comparison)}, "\n");
}

}  // namespace cutcp::bench
