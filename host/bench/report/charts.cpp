// The page's charts that have a row for each device: the ranking, and where the solve time goes.
// They are tables with bars in them, so that the browser lays out the names.
#include <algorithm>

#include "bench/report/markup.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

Markup bars(const Section& section, const Standing& standing) {
  const auto bar = [&](const char* kind, std::size_t measurement) {
    return Markup("<div class='{}' style='width:{:.2f}%'></div>", kind,
                  100 * share_of_leader(section, measurement));
  };
  Markup markup = bar("best", standing.best);
  if (standing.portable) markup += bar("portable", *standing.portable);
  return markup;
}

struct Phase {
  const char* name;  ///< also its class
  double seconds;
};

std::array<Phase, 5> phases_of(const Measurement& measurement) {
  const auto typical = [&](double PhaseRecord::*phase) {
    std::vector<double> times;
    times.reserve(measurement.runs.size());
    for (const Result& run : measurement.runs) times.push_back(std::max(run.phases.*phase, 0.0));
    return median(times);
  };
  const double binning = typical(&PhaseRecord::binning);
  const double upload = typical(&PhaseRecord::upload);
  const double kernel = measurement.seconds(Part::kernel);
  const double download = typical(&PhaseRecord::download);
  const double other = measurement.seconds(Part::solve) - (binning + upload + kernel + download);
  return {{{"binning", binning},
           {"upload", upload},
           {"kernel", kernel},
           {"download", download},
           {"other", std::max(other, 0.0)}}};
}

Markup phase_strip(const Measurement& measurement) {
  const std::array<Phase, 5> phases = phases_of(measurement);
  double total = 0;
  for (const Phase& phase : phases) total += phase.seconds;
  Markup parts;
  double start = 0;
  for (const Phase& phase : phases) {
    const double width = 100 * phase.seconds / total;
    parts += Markup(
        "<rect class='{0}' x='{1:.2f}%' width='{2:.2f}%' height='20'><title>{0} {3}</title></rect>",
        phase.name, start, width, format_seconds(phase.seconds));
    if (width >= 18) {
      parts += Markup("<text class='on-{}' x='{:.2f}%' y='14' text-anchor='middle'>{}</text>",
                      phase.name, start + width / 2, format_seconds(phase.seconds));
    }
    start += width;
  }
  return Markup("<svg class='phases' height='20'>{}</svg>", parts);
}

}  // namespace

Markup ranking_chart(const Section& section, const Comparison& comparison) {
  if (section.ranking.empty()) return {};
  const Table figures = ranking_figures(section);
  Markup titles, rows;
  for (const Column& column : figures.columns) {
    titles += Markup("<th class='number'>{}</th>", column.title);
  }
  for (std::size_t place = 0; place < section.ranking.size(); ++place) {
    const Standing& standing = section.ranking[place];
    const Measurement& best = section.measurements[standing.best];
    Markup cells;
    for (std::size_t i = 0; i < figures.columns.size(); ++i) {
      cells += Markup("<td class='number' data-title='{}'>{}</td>", figures.columns[i].title,
                      figures.rows[place][i]);
    }
    const bool paired = comparison.sides.size() > 1 && comparison.devices.back().baseline;
    rows += Markup(
        "<tr class='{}'><td class='name'><b class='place'>{}.</b>{} <span class='variant'>{}</span>"
        "</td><td class='bars'>{}</td>{}</tr>\n",
        color_class(best.device), place + 1, name_of(best, comparison),
        paired ? "· " + side_of(best, comparison).name : "", bars(section, standing), cells);
  }
  return Markup(R"(<section><h3>Ranking on {}</h3>
<p>Longer is faster. The thick bar is a device's best kernel, and the thin one its best without
vendor instructions.</p>
<table class='chart'><thead><tr><th class='name'></th><th class='bars'></th>{}</tr></thead>
<tbody>{}</tbody></table></section>
)",
                ranking_title(section), titles, rows);
}

Markup solve_chart(const Section& section, const Comparison& comparison) {
  if (section.ranking.empty()) return {};
  Markup keys, rows;
  for (const Phase& phase : phases_of(section.measurements[section.ranking[0].best])) {
    keys += Markup("<span class='key {0}'>{0}</span> ", phase.name);
  }
  for (const Standing& standing : section.ranking) {
    const Measurement& best = section.measurements[standing.best];
    rows += Markup(
        "<tr><td class='name'>{}</td><td class='bars wide'>{}</td>"
        "<td class='number' data-title='solve'>{}</td></tr>\n",
        name_of(best, comparison), phase_strip(best), format_seconds(best.seconds(Part::solve)));
  }
  return Markup(R"(<section><h3>Where the solve time goes</h3>
<p>From unsorted atoms to the finished map, both in host memory. On a GPU the parts overlap, so they
can add up to more than the solve.</p><p>{}</p>
<table class='chart'><tbody>{}</tbody></table></section>
)",
                keys, rows);
}

}  // namespace cutcp::bench
