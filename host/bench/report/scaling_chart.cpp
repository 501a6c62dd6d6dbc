#include <algorithm>
#include <cmath>

#include "bench/compare/grouping.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/charts.hpp"
#include "bench/report/log_axis.hpp"
#include "bench/report/style.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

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

bool same_family(const Measurement* a, const Measurement* b) {
  return family_of(a) == family_of(b) && a->runs.front().settings == b->runs.front().settings;
}

bool same_line(const Measurement* a, const Measurement* b) {
  return a->contender == b->contender && variant_name(a->kernel()) == variant_name(b->kernel());
}

const char* dashes_of(const KernelRecord& kernel) {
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
    Markup corners;
    Markup dots;
    for (const Measurement* point : points) {
      const double rate = point->pairs_per_second();
      corners += Markup("{:.1f},{:.1f} ", x(pairs_of(point)), y(rate));
      dots += Markup("<circle cx='{:.1f}' cy='{:.1f}' r='4'><title>{}: {}</title></circle>",
                     x(pairs_of(point)), y(rate), workload_of(point).name, format_rate(rate));
    }
    return Markup("<g class='{}'><polyline stroke-dasharray='{}' points='{}'/>{}</g>\n",
                  color_class(points.front()->contender), dashes_of(points.front()->kernel()),
                  corners, dots);
  }

 private:
  static constexpr double left = 64, right = 980, top = 10, bottom = 336;

  double x(double pairs) const { return std::lerp(left, right, pairs_.position(pairs)); }
  double y(double rate) const { return std::lerp(bottom, top, rates_.position(rate)); }

  LogAxis pairs_;
  LogAxis rates_;
};

Markup legend_entry(const Measurement& point, const Comparison& comparison) {
  return Markup(
      "<div class='{}'><svg height='10'><polyline stroke-dasharray='{}' points='0,5 35,5'/></svg>"
      "{}{} <small>{}</small></div>\n",
      color_class(point.contender), dashes_of(point.kernel()), badge(point.contender),
      variant_name(point.kernel()), comparison.contenders[point.contender].name);
}

Markup family_chart(const Points& family, const Comparison& comparison) {
  std::vector<Points> lines = group_by(family, same_line);
  if (lines.size() == family.size()) return {};  // nothing ran at two sizes

  std::vector<double> pairs;
  std::vector<double> rates;
  for (const Measurement* point : family) {
    pairs.push_back(pairs_of(point));
    rates.push_back(point->pairs_per_second());
  }
  const Plot plot(pairs, rates);
  Markup drawing = plot.grid();
  Markup legend;
  for (Points& line : lines) {
    std::sort(line.begin(), line.end(),
              [](const auto* a, const auto* b) { return pairs_of(a) < pairs_of(b); });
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

Markup scaling_charts(const Comparison& comparison) {
  Points points;
  for (const Problem& problem : comparison.problems) {
    for (const Measurement& point : problem.measurements) {
      if (point.has_score() && point.pairs_per_second() > 0) points.push_back(&point);
    }
  }
  Markup charts;
  for (const Points& family : group_by(points, same_family))
    charts += family_chart(family, comparison);
  return charts;
}

}  // namespace cutcp::bench
