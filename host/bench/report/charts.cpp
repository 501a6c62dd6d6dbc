// The page's charts that have a row for each model: the ranking, and where the solve time goes.
// They are tables with bars in them, so that the browser lays out the names.
#include <algorithm>
#include <numeric>

#include "bench/report/markup.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// With the page's heading, these fit one screen.
constexpr std::size_t first_places = 12;

Markup ranking_row(const Section& section, const Standing& standing, const Cells& row) {
  const auto bar = [&](const char* kind, std::optional<std::size_t> measurement) {
    const double share = measurement ? std::min(share_of_leader(section, *measurement), 1.0) : 0;
    return Markup("<div class='bar {}' style='width:{:.2f}%'></div>", kind, 100 * share);
  };
  Markup figures;
  for (const std::string& cell : std::span(row).subspan(score_column))
    figures += Markup("<td class='number'>{}</td>", cell);
  return Markup(
      "<tr><td>{}</td><td><b>{}</b><small><mark>{}</mark> {}</small></td><td>{}{}</td>{}</tr>\n",
      row[place_column], row[name_column], row[marks_column], row[about_column],
      bar("best", standing.best), bar("portable", standing.portable), figures);
}

// These are also classes of the style sheet.
constexpr std::array phase_names{"binning", "upload", "kernel", "download", "other"};

Markup phase_strip(const Measurement& measurement) {
  const auto typical = [&](double PhaseRecord::*phase) {
    return median(collect(measurement.runs, [&](const Result& run) { return run.phases.*phase; }));
  };
  const double solve = measurement.seconds(Part::solve);
  std::array times{typical(&PhaseRecord::binning), typical(&PhaseRecord::upload),
                   measurement.seconds(Part::kernel), typical(&PhaseRecord::download), 0.0};
  times.back() = solve - std::reduce(times.begin(), times.end());
  Markup parts;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::string time = format_seconds(times[i]);
    parts +=
        Markup("<div class='{0}' style='flex:{1:.3f}' title='{0} {2}'>{3}</div>", phase_names[i],
               std::max(times[i] / solve, 0.0), time, times[i] > solve / 5 ? time : "");
  }
  return parts;
}

}  // namespace

Markup ranking_chart(const Section& section, const Comparison& comparison) {
  const Table table = ranking_table(section, comparison);
  if (table.title.empty()) return {};
  Markup titles, first, others, remarks;
  for (const Column& column : std::span(table.columns).subspan(score_column)) {
    titles += Markup("<th class='number'>{}</th>", column.title);
  }
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    (i < first_places ? first : others) += ranking_row(section, section.models[i], table.rows[i]);
  }
  const auto board = [&](const Markup& rows) {
    if (rows.empty()) return rows;
    return Markup("<table class='board'><tr><th></th><th></th><th></th>{}</tr>\n{}</table>", titles,
                  rows);
  };
  for (const std::string& remark : table.remarks)
    remarks += Markup("<p class='fault'>{}</p>\n", remark);
  return Markup(
      "<section><h3>{}</h3><p>{}</p>\n{}{}{}</section>\n", table.title,
      join({workload_size(section.workload), settings_list(section.settings)}, " · "), board(first),
      fold(fmt::format("Ranks {} to {}", first_places + 1, table.rows.size()), board(others)),
      remarks);
}

Markup solve_chart(const Section& section, const Comparison& comparison) {
  if (section.models.empty()) return {};
  Markup keys, rows;
  for (const char* phase : phase_names) keys += Markup("<span class='key {0}'>{0}</span> ", phase);
  for (const Standing& standing : section.models) {
    const Measurement& best = section.measurements[standing.best];
    rows += Markup("<tr><td>{} {}</td><td class='phases'>{}</td><td class='number'>{}</td></tr>\n",
                   tag(best.device), comparison.devices[best.device].name, phase_strip(best),
                   format_seconds(best.seconds(Part::solve)));
  }
  return Markup(R"(<section><h3>Where the solve time goes</h3>
<p>From unsorted atoms to the finished map, both in host memory. On a GPU the parts overlap, so they
can add up to more than the solve.</p><p>{}</p><table>{}</table></section>
)",
                keys, rows);
}

}  // namespace cutcp::bench
