// The page's charts: throughput, where the solve time goes, and scaling with size.
#include <algorithm>
#include <cmath>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/views.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// Whole decades around some positive values. GPUs and CPUs lie two decades apart.
class LogAxis {
 public:
  explicit LogAxis(const std::vector<double>& values) {
    const auto [least, greatest] = std::ranges::minmax(values);
    first_ = static_cast<int>(std::ceil(std::log10(least))) - 1;
    last_ = static_cast<int>(std::ceil(std::log10(greatest)));
  }

  /// From 0 at the first tick to 1 at the last.
  double position(double value) const { return (std::log10(value) - first_) / (last_ - first_); }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int decade = first_; decade <= last_; ++decade) values.push_back(std::pow(10.0, decade));
    return values;
  }

 private:
  int first_, last_;
};

// The first two charts are tables with a strip of SVG in each row, so the browser lays out names.
Markup name_cell(const Measurement& measurement, const Comparison& comparison) {
  return Markup("<td>{}{} <small>{}</small></td>", badge(measurement.device),
                comparison.devices[measurement.device].name, measurement.kernel);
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
  const double rate = measurement.pairs_per_second;
  const std::optional<double> share = measurement.share_of_limit;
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

using Points = std::vector<const Measurement*>;

const WorkloadRecord& workload_of(const Measurement* point) {
  return point->runs.front().workload;
}

double pairs_of(const Measurement* point) {
  return static_cast<double>(workload_of(point).pairs);
}

// "water" for water:100. Users' files are one family.
std::string family_of(const Measurement* point) {
  const std::string& name = workload_of(point).name;
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "input files" : name.substr(0, colon);
}

const char* dashes_of(const Measurement& point) {
  const KernelRecord& kernel = point.runs.front().kernel;
  if (!is_optimized(kernel)) return "2 5";
  return kernel.vendor_instructions ? "none" : "9 4";
}

// Log-log axes in a view box of 1000 by 380, with room at the left and below for their labels.
class Plot {
 public:
  Plot(const std::vector<double>& pairs, const std::vector<double>& rates)
      : pairs_(pairs), rates_(rates) {}

  Markup grid() const {
    Markup marks("<text x='{}' y='374' text-anchor='middle'>pairs in the workload</text>",
                 (left + right) / 2);
    for (const double tick : pairs_.ticks()) {
      marks += Markup(
          "<line x1='{0:.1f}' x2='{0:.1f}' y1='{1}' y2='{2}'/>"
          "<text x='{0:.1f}' y='{2}' dy='19' text-anchor='middle'>{3}</text>",
          x(tick), top, bottom, format_decade(tick));
    }
    for (const double tick : rates_.ticks()) {
      marks += Markup(
          "<line x1='{1}' x2='{2}' y1='{0:.1f}' y2='{0:.1f}'/>"
          "<text x='{1}' y='{0:.1f}' dx='-8' dy='4' text-anchor='end'>{3}/s</text>",
          y(tick), left, right, format_decade(tick));
    }
    return marks;
  }

  Markup line(const Points& points) const {
    Markup corners, dots;
    for (const Measurement* point : points) {
      const double rate = point->pairs_per_second;
      corners += Markup("{:.1f},{:.1f} ", x(pairs_of(point)), y(rate));
      dots += Markup("<circle cx='{:.1f}' cy='{:.1f}' r='4'><title>{}: {}</title></circle>",
                     x(pairs_of(point)), y(rate), workload_of(point).name, format_rate(rate));
    }
    return Markup("<g class='{}'><polyline stroke-dasharray='{}' points='{}'/>{}</g>\n",
                  color_class(points.front()->device), dashes_of(*points.front()), corners, dots);
  }

 private:
  static constexpr double left = 64, right = 980, top = 10, bottom = 336;

  double x(double pairs) const { return std::lerp(left, right, pairs_.position(pairs)); }
  double y(double rate) const { return std::lerp(bottom, top, rates_.position(rate)); }

  LogAxis pairs_, rates_;
};

Markup legend_entry(const Measurement& point, const Comparison& comparison) {
  return Markup(
      "<div class='{}'><svg height='10'><polyline stroke-dasharray='{}' points='0,5 35,5'/></svg>"
      "{}{} <small>{}</small></div>\n",
      color_class(point.device), dashes_of(point), badge(point.device), point.kernel,
      comparison.devices[point.device].name);
}

Markup family_chart(const Points& family, const Comparison& comparison) {
  std::vector<Points> lines = group_by(
      family, [](const Measurement* point) { return std::pair(point->device, point->kernel); });
  if (lines.size() == family.size()) return {};  // nothing ran at two sizes

  std::vector<double> pairs, rates;
  for (const Measurement* point : family) {
    pairs.push_back(pairs_of(point));
    rates.push_back(point->pairs_per_second);
  }
  const Plot plot(pairs, rates);
  Markup drawing = plot.grid();
  Markup legend;
  for (Points& line : lines) {
    std::ranges::sort(line, {}, pairs_of);
    drawing += plot.line(line);
    legend += legend_entry(*line.front(), comparison);
  }
  return Markup(R"(<section><h3>Scaling with size: {}</h3>
<p>Pairs a second of kernel time. A line levels off once the workload fills the device.<br>{}</p>
<svg class='plot' viewBox='0 0 1000 380'>{}</svg><div class='legend'>{}</div></section>
)",
                family_of(family.front()), settings_list(family.front()->runs.front().settings),
                drawing, legend);
}

}  // namespace

std::map<std::size_t, const Measurement*> leading_measurements(const Section& section) {
  std::map<std::size_t, const Measurement*> leading;
  for (const KernelClass& kernels : section.classes) {
    for (const Row& row : kernels.rows) {
      const Measurement& measurement = section.measurements[row.measurement];
      if (measurement.has_score()) leading.emplace(measurement.device, &measurement);
    }
  }
  return leading;
}

Markup throughput_chart(const Section& section, const Comparison& comparison) {
  std::vector<double> rates;
  for (const Measurement& measurement : section.measurements) {
    if (measurement.has_score()) rates.push_back(measurement.pairs_per_second);
  }
  if (rates.empty() || std::ranges::min(rates) <= 0) return {};
  const LogAxis axis(rates);

  Markup rows;
  for (const KernelClass& kernels : section.classes) {
    rows += Markup("<tr><th colspan='5'>{}</th></tr>\n", kernels.title);
    for (const Row& row : kernels.rows) {
      const Measurement& measurement = section.measurements[row.measurement];
      rows += Markup("<tr class='{}'>{}{}</tr>\n", color_class(measurement.device),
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

Markup solve_chart(const Section& section, const Comparison& comparison) {
  Markup rows;
  for (const auto& [device, measurement] : leading_measurements(section)) {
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

Markup scaling_charts(const Comparison& comparison) {
  Points points;
  for (const Section& section : comparison.sections) {
    for (const Measurement& point : section.measurements) {
      if (point.pairs_per_second > 0) points.push_back(&point);
    }
  }
  const auto kind = [](const Measurement* point) {
    return std::pair(family_of(point), settings_list(point->runs.front().settings));
  };
  Markup charts;
  for (const Points& family : group_by(points, kind)) charts += family_chart(family, comparison);
  return charts;
}

}  // namespace cutcp::bench
