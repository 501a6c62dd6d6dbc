// The page's plots of lines on two axes: scaling with size, a sustained load, and a history.
#include <algorithm>
#include <cmath>

#include "bench/records/wording.hpp"
#include "bench/report/markup.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using Label = std::function<std::string(double)>;

struct Axis {
  double first, last;
  std::vector<double> ticks;
  Label label;
  bool logarithmic = false;

  /// From 0 at the first value to 100 at the last.
  double percent(double value) const {
    if (logarithmic) return 100 * std::log(value / first) / std::log(last / first);
    return 100 * (value - first) / (last - first);
  }
};

// Whole decades around some positive values. GPUs and CPUs lie two decades apart.
Axis decades(const std::vector<double>& values, const Label& label) {
  const auto [least, greatest] = std::ranges::minmax(values);
  const auto decade_over = [](double value) {
    return static_cast<int>(std::ceil(std::log10(value)));
  };
  std::vector<double> ticks;
  for (int decade = decade_over(least) - 1; decade <= decade_over(greatest); ++decade) {
    ticks.push_back(std::pow(10.0, decade));
  }
  return {ticks.front(), ticks.back(), ticks, label, true};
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
  return {ticks.front(), ticks.back(), ticks, label};
}

struct Point {
  double x, y;
  std::string title;  ///< if given, the point gets a dot that shows it
};

// Places are percentages, so a plot fits any width and its text keeps its size.
class Plot {
 public:
  Plot(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {
    for (const double tick : x_.ticks) {
      const double at = x_.percent(tick);
      marks_ += Markup(
          "<line x1='{0:.1f}%' x2='{0:.1f}%' y2='100%'/>"
          "<text x='{0:.1f}%' y='100%' dy='18' text-anchor='{1}'>{2}</text>",
          at,
          at < 1    ? "start"
          : at > 99 ? "end"
                    : "middle",
          x_.label(tick));
    }
    for (const double tick : y_.ticks) {
      marks_ += Markup(
          "<line x2='100%' y1='{0:.1f}%' y2='{0:.1f}%'/>"
          "<text y='{0:.1f}%' dx='-8' dy='4' text-anchor='end'>{1}</text>",
          100 - y_.percent(tick), y_.label(tick));
    }
  }

  void add_line(const std::vector<Point>& points, const Markup& classes) {
    Markup corners, dots;
    for (const Point& point : points) {
      const double x = x_.percent(point.x), y = 100 - y_.percent(point.y);
      corners += Markup("{:.2f},{:.2f} ", x, y);
      if (point.title.empty()) continue;
      dots += Markup("<circle cx='{:.2f}%' cy='{:.2f}%' r='3'><title>{}</title></circle>", x, y,
                     point.title);
    }
    marks_ += Markup(
        "<g class='{}'><svg viewBox='0 0 100 100' preserveAspectRatio='none'>"
        "<polyline points='{}'/></svg>{}</g>\n",
        classes, corners, dots);
  }

  void add_rule(double x) {
    marks_ += Markup("<line class='step' x1='{0:.2f}%' x2='{0:.2f}%' y2='100%'/>", x_.percent(x));
  }

  Markup figure(const std::string& caption, int height) const {
    return Markup("<figure><figcaption>{}</figcaption><svg height='{}'>{}</svg></figure>\n",
                  caption, height, marks_);
  }

 private:
  Axis x_, y_;
  Markup marks_;
};

// Scaling with size.

using Measurements = std::vector<const Measurement*>;

const WorkloadRecord& workload_of(const Measurement* measurement) {
  return measurement->runs.front().workload;
}

double pairs_of(const Measurement* measurement) {
  return static_cast<double>(workload_of(measurement).pairs);
}

// "water" for water:100. Users' files are one family.
std::string family_of(const Measurement* measurement) {
  const std::string& name = workload_of(measurement).name;
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "input files" : name.substr(0, colon);
}

Markup line_classes(const Measurement& measurement) {
  const KernelRecord& kernel = measurement.runs.front().kernel;
  return Markup("{} {}", color_class(measurement.device),
                !is_optimized(kernel)        ? "dotted"
                : kernel.vendor_instructions ? "solid"
                                             : "dashed");
}

Markup family_plot(const Measurements& family, const Comparison& comparison) {
  std::vector<Measurements> lines =
      group_by(family, [](const Measurement* m) { return std::pair(m->device, m->kernel); });
  if (lines.size() == family.size()) return {};  // nothing ran at two sizes

  std::vector<double> pairs, rates;
  for (const Measurement* measurement : family) {
    pairs.push_back(pairs_of(measurement));
    rates.push_back(measurement->score.per_second);
  }
  Plot plot(decades(pairs, format_decade),
            decades(rates, [](double rate) { return format_decade(rate) + "/s"; }));
  Markup legend;
  for (Measurements& line : lines) {
    std::ranges::sort(line, {}, pairs_of);
    std::vector<Point> points;
    for (const Measurement* m : line) {
      points.push_back(
          {pairs_of(m), m->score.per_second,
           fmt::format("{} {}: {}", tag(m->device), workload_of(m).name, score_text(m->score))});
    }
    plot.add_line(points, line_classes(*line[0]));
    legend +=
        Markup("<div class='{}'><svg height='10'><polyline points='0,5 35,5'/></svg>{}</div>\n",
               line_classes(*line[0]), name_of(*line[0], comparison));
  }
  return Markup(R"(<section><h3>Scaling with size: {}</h3>
<p>A line levels off once the workload fills the device.<br>{}</p>
{}<div class='legend'>{}</div></section>
)",
                family_of(family.front()), settings_list(family.front()->runs.front().settings),
                plot.figure("pairs a second of kernel time, by pairs in the workload", 320),
                legend);
}

// A sustained load.

template <class FigureOf>
Markup load_plot(const Measurement& measurement, const SustainedRecord& load, const char* caption,
                 FigureOf figure_of, const Label& label) {
  std::vector<Point> points;
  double latest = 0, greatest = 0;
  for (const SustainedInterval& interval : load.series) {
    const std::optional<double> figure = std::invoke(figure_of, interval);
    if (!figure || !(*figure >= 0 && *figure < 1e30 && interval.end >= 0)) continue;
    points.push_back({interval.end, *figure});
    latest = std::max(latest, interval.end);
    greatest = std::max(greatest, *figure);
  }
  if (points.size() < 2) return {};
  Plot plot(round_steps(0, latest, [](double time) { return fmt::format("{:g} s", time); }),
            round_steps(0, greatest, label));
  plot.add_line(points, color_class(measurement.device));
  return plot.figure(caption, 130);
}

Markup load_section(const Measurement& measurement, const Result& run, const SustainedRecord& load,
                    const Comparison& comparison) {
  const bool by_pairs = measurement.score.unit == Score::Unit::pairs;
  const auto throughput = [&](const SustainedInterval& interval) {
    return interval.solves_per_second * (by_pairs ? pairs_of(&measurement) : 1);
  };
  const auto plain = [](double value) { return fmt::format("{:g}", value); };
  return Markup(
      "<section><h3>Under sustained load: {}</h3><p>{}</p><div "
      "class='plots'>{}{}{}</div></section>\n",
      name_of(measurement, comparison), join(sustained_lines(run), " · "),
      load_plot(measurement, load, by_pairs ? "pairs a second" : "solves a second", throughput,
                format_decade),
      load_plot(measurement, load, "power, W", &SustainedInterval::watts, plain),
      load_plot(measurement, load, "clock, MHz", &SustainedInterval::clock_mhz, plain));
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
  // With a margin, so that a little noise does not fill the height.
  Plot plot({0, last, {0, last}, day},
            round_steps(0.97 * least.y, 1.03 * greatest.y, format_seconds));
  for (const Step& step : series.steps) {
    if (step.part == part) plot.add_rule(static_cast<double>(step.point));
  }
  plot.add_line(points, color_class(0));
  return plot.figure(fmt::format("{} time", name_of(part)), 150);
}

}  // namespace

Markup scaling_plots(const Comparison& comparison) {
  constexpr std::size_t most_devices_in_full = 4;  // more get a line each, for their best kernel
  Measurements all;
  for (const Section& section : comparison.sections) {
    if (comparison.devices.size() <= most_devices_in_full) {
      for (const Measurement& measurement : section.measurements) all.push_back(&measurement);
    } else {
      for (const Standing& place : section.ranking)
        all.push_back(&section.measurements[place.best]);
    }
  }
  std::erase_if(all, [](const Measurement* m) {
    return !m->has_score() || m->score.unit != Score::Unit::pairs;
  });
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
    if (run == nullptr || !run->sustained) continue;
    plots += load_section(measurement, *run, *run->sustained, comparison);
  }
  return plots;
}

Markup history_plot(const Series& series, const Comparison& comparison) {
  Markup findings;
  for (const std::string& line : series_lines(series, comparison)) {
    findings += Markup("<li>{}</li>", line);
  }
  return Markup(
      "<section class='{}'><h3>{}</h3><ul>{}</ul><div class='plots'>{}{}</div></section>\n",
      series.steps.empty() ? "" : "notes", series_title(series, comparison), findings,
      time_plot(series, Part::kernel, comparison), time_plot(series, Part::solve, comparison));
}

}  // namespace cutcp::bench
