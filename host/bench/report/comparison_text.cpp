// A comparison for the terminal.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/records/wording.hpp"
#include "bench/report/phrases.hpp"
#include "support/display/printable.hpp"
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

std::string leaderboard(const Comparison& comparison) {
  if (!comparison.leaderboard || comparison.devices.size() < 2) return "";
  const Section& section = comparison.sections[*comparison.leaderboard];
  auto [columns, rows] = ranking_figures(section);
  columns.insert(columns.begin(), {{"", Align::right}, {""}});
  columns.push_back({""});
  TextTable table(columns);
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const std::size_t index = section.ranking[place].best;
    const Measurement& best = section.measurements[index];
    std::vector<std::string>& cells = rows[place];
    cells.insert(cells.begin(),
                 {fmt::format("{}.", place + 1), bar(share_of_leader(section, index))});
    cells.push_back(join({tag(best.device), comparison.devices[best.device].name,
                          is_optimized(best.runs[0].kernel) ? "" : "(" + best.kernel + " only)"},
                         " "));
    table.add_row(cells);
  }
  return line("Ranking on " + ranking_title(section)) + '\n' + table.str(2) +
         line(unranked_line(section, comparison));
}

std::string legend(const Comparison& comparison) {
  TextTable table({{"", Align::right}, {""}});
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    const ComparedDevice& compared = comparison.devices[i];
    if (i == 0 || compared.side != comparison.devices[i - 1].side) {
      const bool baseline = compared.side == 0 && comparison.sides.size() > 1;
      table.add_line(side_summary(comparison.sides[compared.side]) +
                     (baseline ? " (baseline)" : ""));
    }
    table.add_row(
        {fmt::format("  {}", tag(i)), join({compared.name, runtime_name(compared.record)})});
  }
  return table.str();
}

// Device names can be longer than the rest of a row, so they get a line of their own.
void add_row(TextTable& table, const Section& section, const Row& row,
             const Comparison& comparison) {
  const std::string indent(6, ' ');
  const Measurement& measurement = section.measurements[row.measurement];
  table.add_line(fmt::format("  {} {}: {}", tag(measurement.device),
                             comparison.devices[measurement.device].name, measurement.kernel));
  if (!measurement.has_score()) return table.add_line(indent + "no score, " + measurement.fault);
  for (const auto& [part, time] : measurement.times) {
    if (part == Part::transfer) continue;
    const bool has_pairs = part == Part::kernel && measurement.score.unit == Score::Unit::pairs;
    const RatioText ratio = ratio_text(section, row, part);
    table.add_row({indent + name_of(part), format_seconds(time.seconds),
                   has_pairs ? score_text(measurement.score) : "",
                   has_pairs ? format_share(measurement.share_of_limit) : "", ratio.words,
                   ratio.interval});
  }
  if (const Result* run = sustained_run(measurement)) {
    for (const std::string& text : sustained_lines(*run)) table.add_line(indent + text);
  }
}

std::string section_text(const Section& section, const Comparison& comparison) {
  TextTable table({{""},
                   {"time", Align::right},
                   {"pairs", Align::right},
                   {"of limit", Align::right},
                   {"ratio"},
                   {"interval"}});
  for (const KernelClass& kernels : section.classes) {
    table.add_line(kernels.title);
    for (const Row& row : kernels.rows) add_row(table, section, row, comparison);
  }
  return line(section.workload.name + ": " + workload_size(section.workload)) +
         line(settings_list(section.settings)) + line(section.why_apart) + '\n' + table.str(2);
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
    text += line(series_title(series, comparison)) + small_chart(series, comparison);
    for (const std::string& finding : series_lines(series, comparison))
      text += line("  " + finding);
    text += '\n';
  }
  return text + line(history_summary(comparison));
}

}  // namespace

std::string findings_text(const Comparison& comparison) {
  std::string text;
  for (const SlowDevice& slow : comparison.screening.slow) {
    text += line("slow: " + slow_line(slow, comparison));
  }
  text += line(screening_summary(comparison));
  if (!comparison.options.has_gate()) return text;
  for (const Verdict& verdict : sorted_verdicts(comparison)) {
    text += line(fmt::format("{}: {}: {}", name_of(verdict.outcome),
                             verdict_subject(verdict, comparison), verdict_detail(verdict)));
  }
  return text + line(gate_summary(comparison));
}

std::string to_text(const Comparison& comparison) {
  if (comparison.options.history) return history_text(comparison);
  std::vector<std::string> parts{leaderboard(comparison), legend(comparison)};
  for (const Section& section : comparison.sections) {
    parts.push_back(section_text(section, comparison));
  }
  std::string notes;
  for (const std::string& note : comparison.notes) notes += line("Note: " + note);
  return join({join(parts, "\n"), notes, interval_explanation(), findings_text(comparison)}, "\n");
}

}  // namespace cutcp::bench
