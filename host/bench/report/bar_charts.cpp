// These charts are tables with a strip of SVG in each row, so the browser lays out the names.
#include <algorithm>
#include <array>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/charts.hpp"
#include "bench/report/log_axis.hpp"
#include "bench/report/style.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

Markup name_cell(const Measurement& measurement, const Comparison& comparison) {
  return Markup("<td>{}{} <small>{}</small></td>", badge(measurement.contender),
                comparison.contenders[measurement.contender].name,
                variant_name(measurement.kernel()));
}

// A length on a logarithmic axis means nothing, so the rate is a dot and not a bar.
Markup rate_strip(double rate, const LogAxis& axis) {
  Markup marks("<line x2='100%' y1='9' y2='9'/>");
  for (const double tick : axis.ticks()) {
    marks +=
        Markup("<line x1='{0:.1f}%' x2='{0:.1f}%' y1='-4' y2='22'/>", 100 * axis.position(tick));
  }
  return Markup("<svg height='18'>{}<circle cx='{:.1f}%' cy='9' r='7'/></svg>", marks,
                100 * axis.position(rate));
}

Markup rate_labels(const LogAxis& axis) {
  Markup labels;
  for (const double tick : axis.ticks()) {
    labels += Markup("<text x='{:.1f}%' y='13' text-anchor='middle'>{}</text>",
                     100 * axis.position(tick), format_decade(tick));
  }
  return Markup("<svg height='18'>{}</svg>", labels);
}

Markup share_strip(std::optional<double> share) {
  if (!share) return Markup("<small>not measured</small>");
  return Markup(
      "<svg height='12'><rect class='track' width='100%' height='12' rx='3'/>"
      "<rect width='{:.1f}%' height='12' rx='3'/></svg>",
      100 * std::min(*share, 1.0));
}

Markup throughput_cells(const Measurement& measurement, const LogAxis& axis) {
  if (!measurement.has_score()) return Markup("<td colspan='4' class='fault'>no score</td>");
  const double rate = measurement.pairs_per_second();
  const std::optional<double> share = measurement.share_of_limit();
  return Markup("<td>{}</td><td class='number'>{}</td><td class='number'>{}</td><td>{}</td>",
                rate_strip(rate, axis), format_rate(rate), format_share(share), share_strip(share));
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
  const double kernel = measurement.kernel_time.seconds;
  const double download = typical(&PhaseRecord::download);
  const double other = measurement.solve_time.seconds - (binning + upload + kernel + download);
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
    if (width >= 11) {
      parts += Markup("<text class='on-{}' x='{:.2f}%' y='14' text-anchor='middle'>{}</text>",
                      phase.name, start + width / 2, format_seconds(phase.seconds));
    }
    start += width;
  }
  return Markup("<svg class='phases' height='20'>{}</svg>", parts);
}

}  // namespace

const Measurement* leading_measurement(const Problem& problem, std::size_t contender) {
  for (const Ranking& ranking : problem.rankings) {
    for (const Standing& standing : ranking.standings) {
      const Measurement& measurement = standing.measurement;
      if (measurement.contender == contender && measurement.has_score()) return &measurement;
    }
  }
  return nullptr;
}

Markup throughput_chart(const Problem& problem, const Comparison& comparison) {
  std::vector<double> rates;
  for (const Measurement& measurement : problem.measurements) {
    if (measurement.has_score()) rates.push_back(measurement.pairs_per_second());
  }
  if (rates.empty() || *std::min_element(rates.begin(), rates.end()) <= 0) return {};
  const LogAxis axis(rates);

  Markup rows;
  for (const Ranking& ranking : problem.rankings) {
    rows += Markup("<tr><th colspan='5'>{}</th></tr>\n", ranking.title);
    for (const Standing& standing : ranking.standings) {
      const Measurement& measurement = standing.measurement;
      rows += Markup("<tr class='{}'>{}{}</tr>\n", color_class(measurement.contender),
                     name_cell(measurement, comparison), throughput_cells(measurement, axis));
    }
  }
  return Markup(R"(<section><h3>Throughput</h3>
<p>Pairs a second of kernel time, on a logarithmic scale: further right is faster. The limit is what
the device's own square roots and multiply-adds allow, as measured in the same run.</p>
<table class='chart'><thead><tr><th style='width:36%'></th><th>{}</th>
<th class='number' style='width:10%'>pairs</th><th class='number' style='width:8%'>of limit</th>
<th style='width:13%'></th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                rate_labels(axis), rows);
}

Markup solve_chart(const Problem& problem, const Comparison& comparison) {
  Markup rows;
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    const Measurement* measurement = leading_measurement(problem, i);
    if (measurement == nullptr) continue;
    rows += Markup("<tr>{}<td>{}</td><td class='number'>{}</td></tr>\n",
                   name_cell(*measurement, comparison), phase_strip(*measurement),
                   format_seconds(measurement->solve_time.seconds));
  }
  if (rows.empty()) return {};
  Markup keys;
  for (const Phase& phase : phases_of({}))
    keys += Markup("<span class='key {0}'>{0}</span>", phase.name);
  return Markup(R"(<section><h3>Where the solve time goes</h3>
<p>From unsorted atoms to the finished map, both in host memory. On a GPU the parts overlap, so they
can add up to more than the solve.</p>
<table class='chart'><thead><tr><th style='width:36%'></th><th>{}</th>
<th class='number' style='width:10%'>solve</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                keys, rows);
}

}  // namespace cutcp::bench
