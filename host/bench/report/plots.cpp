// The page's plots of lines on two axes: scaling with size, a sustained load, and a history.
#include <algorithm>
#include <cmath>

#include "bench/report/markup.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using Label = std::function<std::string(double)>;

std::string plain(double value) {
  return fmt::format("{:g}", value);
}

struct Axis {
  std::vector<double> ticks;
  Label label;
  bool logarithmic = false;

  /// From 0 at the first value to 100 at the last.
  double percent(double value) const {
    const double first = ticks.front(), last = ticks.back();
    if (logarithmic) return 100 * std::log(value / first) / std::log(last / first);
    return 100 * (value - first) / (last - first);
  }
};

// Whole decades around some positive values. GPUs and CPUs lie two decades apart.
Axis decades(const std::vector<double>& values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  const auto decade_over = [](double value) {
    return static_cast<int>(std::ceil(std::log10(value)));
  };
  std::vector<double> ticks;
  for (int decade = decade_over(least) - 1; decade <= decade_over(greatest); ++decade) {
    ticks.push_back(std::pow(10.0, decade));
  }
  return {ticks, plain, true};
}

// At most five round steps that cover a range.
Axis round_steps(double least, double greatest, const Label& label) {
  const double range = std::clamp(greatest - least, 1e-15, 1e30);
  double step = std::pow(10.0, std::floor(std::log10(range)) - 1);
  for (const double factor : {2.0, 2.5, 2.0, 2.0, 2.5}) {
    if (range > 4 * step) step *= factor;
  }
  std::vector<double> ticks{step * std::floor(least / step)};
  while (ticks.size() < 2 || (ticks.back() < greatest && ticks.size() < 6)) {
    ticks.push_back(ticks.back() + step);
  }
  return {ticks, label};
}

struct Point {
  double x, y;
  std::string title;  ///< if given, the point gets a dot that shows it
};

using Line = std::vector<Point>;

// Places are percentages, so a plot fits any width and its text keeps its size. `rules` are places
// along x that get a dashed line.
Markup plot(const std::string& caption, int height, const Axis& x, const Axis& y,
            const std::vector<Line>& lines, const std::vector<double>& rules = {}) {
  Markup marks;
  for (const double tick : x.ticks) {
    const char* anchor = tick == x.ticks.front()  ? "start"
                         : tick == x.ticks.back() ? "end"
                                                  : "middle";
    marks += Markup(
        "<line x1='{0:.1f}%' x2='{0:.1f}%' y2='100%'/>"
        "<text x='{0:.1f}%' y='100%' dy='18' text-anchor='{1}'>{2}</text>",
        x.percent(tick), anchor, x.label(tick));
  }
  for (const double tick : y.ticks) {
    marks += Markup(
        "<line x2='100%' y1='{0:.1f}%' y2='{0:.1f}%'/>"
        "<text y='{0:.1f}%' dx='-8' dy='4' text-anchor='end'>{1}</text>",
        100 - y.percent(tick), y.label(tick));
  }
  for (const double rule : rules) {
    marks += Markup("<line class='step' x1='{0:.2f}%' x2='{0:.2f}%' y2='100%'/>", x.percent(rule));
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Markup corners, dots;
    for (const Point& point : lines[i]) {
      const double left = x.percent(point.x), top = 100 - y.percent(point.y);
      corners += Markup("{:.2f},{:.2f} ", left, top);
      if (point.title.empty()) continue;
      dots += Markup("<circle cx='{:.2f}%' cy='{:.2f}%' r='3'><title>{}</title></circle>", left,
                     top, point.title);
    }
    marks += Markup(
        "<g class='c{}'><svg viewBox='0 0 100 100' preserveAspectRatio='none'>"
        "<polyline points='{}'/></svg>{}</g>\n",
        i, corners, dots);
  }
  return Markup("<figure><figcaption>{}</figcaption><svg height='{}'>{}</svg></figure>\n", caption,
                height, marks);
}

// Scaling with size.

using Measurements = std::vector<const Measurement*>;

// "water" for water:100. Users' files are one family.
std::string family_of(const Measurement* measurement) {
  const std::string& name = measurement->runs.front().workload.name;
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "input files" : name.substr(0, colon);
}

// In billions of pairs.
Point size_and_rate(const Measurement* measurement) {
  const WorkloadRecord& workload = measurement->runs.front().workload;
  return {static_cast<double>(workload.pairs) / 1e9, measurement->score.per_second / 1e9,
          workload.name + ": " + score_text(measurement->score)};
}

// The measurements are in order of falling rate.
Markup family_plot(const Measurements& family, const Comparison& comparison) {
  constexpr std::size_t most_lines = 8;  // the page has no more colours
  const auto device_and_kernel = [](const Measurement* m) {
    return std::pair(m->device, m->kernel);
  };
  std::vector<Line> lines;
  Line all;
  Markup legend;
  for (const Measurements& sizes : group_by(family, device_and_kernel)) {
    if (sizes.size() < 2 || lines.size() == most_lines) continue;
    legend +=
        Markup("<div class='key c{}'>{}</div>\n", lines.size(), subject_of(*sizes[0], comparison));
    std::ranges::sort(lines.emplace_back(collect(sizes, size_and_rate)), {}, &Point::x);
    all.insert(all.end(), lines.back().begin(), lines.back().end());
  }
  if (lines.empty()) return {};
  return Markup(R"(<section><h3>Scaling with size: {}</h3>
<p>A line levels off once the workload fills the device. At most the {} fastest are drawn.<br>{}</p>
{}<div class='legend'>{}</div></section>
)",
                family_of(family.front()), most_lines,
                settings_list(family.front()->runs.front().settings),
                plot("Gpairs/s of kernel time, by Gpairs in the workload", 320,
                     decades(collect(all, &Point::x)), decades(collect(all, &Point::y)), lines),
                legend);
}

// A sustained load.

Markup load_plot(const Result& run, const char* caption, const auto& figure_of) {
  Line line;
  for (const SustainedInterval& interval : run.sustained->series) {
    const double figure = std::optional(std::invoke(figure_of, interval)).value_or(-1);
    if (figure >= 0 && figure < 1e30 && interval.end >= 0) line.push_back({interval.end, figure});
  }
  if (line.size() < 2) return {};
  const auto in_seconds = [](double time) { return plain(time) + " s"; };
  return plot(caption, 130, round_steps(0, std::ranges::max(collect(line, &Point::x)), in_seconds),
              round_steps(0, std::ranges::max(collect(line, &Point::y)), plain), {line});
}

// A history.

Markup time_plot(const Series& series, Part part, const Comparison& comparison) {
  const auto run_at = [&](std::size_t point) -> const Report& {
    return side_of(measurement_at(series, point, comparison), comparison).runs.front();
  };
  std::vector<Point> points;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const Measurement& measurement = measurement_at(series, i, comparison);
    if (!measurement.has_score()) continue;
    const double seconds = measurement.seconds(part);
    points.push_back({static_cast<double>(i), seconds,
                      join({format_seconds(seconds), run_at(i).date, run_at(i).label,
                            runtime_name(measurement.runs.front().device)})});
  }
  if (points.size() < 2) return {};
  const auto [least, greatest] = std::ranges::minmax(points, {}, &Point::y);
  const auto last = static_cast<double>(series.points.size() - 1);
  const auto day = [&](double point) {
    return run_at(static_cast<std::size_t>(point)).date.substr(0, std::size("2030-12-31") - 1);
  };
  std::vector<double> rules;
  for (const Step& step : series.steps) {
    if (step.part == part) rules.push_back(static_cast<double>(step.point));
  }
  // With a margin, so that a little noise does not fill the height.
  return plot(fmt::format("{} time", name_of(part)), 150, {{0, last}, day},
              round_steps(0.97 * least.y, 1.03 * greatest.y, format_seconds), {points}, rules);
}

}  // namespace

Markup scaling_plots(const Comparison& comparison) {
  Measurements all;
  for (const Section& section : comparison.sections) {
    // Two devices get a line for each kernel. More get one each, for their best.
    for (const Measurement& measurement : section.measurements) {
      const auto is_it = [&](const Standing& place) {
        return &section.measurements[place.best] == &measurement;
      };
      if (!measurement.is_ranked() || measurement.score.unit != Score::Unit::pairs) continue;
      if (comparison.devices.size() <= 2 || std::ranges::any_of(section.ranking, is_it))
        all.push_back(&measurement);
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](auto* m) { return m->score.per_second; });
  const auto kind = [](const Measurement* measurement) {
    return std::pair(family_of(measurement), work_of(measurement->runs.front())[1]);
  };
  Markup plots;
  for (const Measurements& family : group_by(all, kind)) plots += family_plot(family, comparison);
  return plots;
}

Markup sustained_plots(const Section& section, const Comparison& comparison) {
  Markup plots;
  for (const Measurement& measurement : section.measurements) {
    const Result* run = sustained_run(measurement);
    if (run == nullptr) continue;
    plots +=
        html({.title = "Under sustained load: " + subject_of(measurement, comparison),
              .remarks = sustained_lines(*run)},
             Markup("<div class='plots'>{}{}{}</div>",
                    load_plot(*run, "solves per second", &SustainedInterval::solves_per_second),
                    load_plot(*run, "power, W", &SustainedInterval::watts),
                    load_plot(*run, "clock, MHz", &SustainedInterval::clock_mhz)));
  }
  return plots;
}

Markup history_plot(const Series& series, const Comparison& comparison) {
  return html(series_table(series, comparison),
              Markup("<div class='plots'>{}{}</div>", time_plot(series, Part::kernel, comparison),
                     time_plot(series, Part::solve, comparison)));
}

}  // namespace cutcp::bench
