// Runs in order of date, and the lasting steps in their times.
#include <algorithm>
#include <cmath>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {
namespace {

// Dates of this form sort as text.
bool starts_with_date(const std::string& text) {
  constexpr std::string_view form = "0000-00-00";
  const auto fits = [](char c, char model) {
    return model == '0' ? c >= '0' && c <= '9' : c == model;
  };
  return std::ranges::equal(text.substr(0, form.size()), form, fits);
}

// The standard deviation from run to run, judged by neighbours so that steps do not count. The
// median of their distances finds the odd runs, and the others give a steadier figure than it.
double noise_of(const std::vector<double>& logs) {
  constexpr double least_noise = 0.01;
  constexpr double odd_distance = 5;  // in medians: 3.4 standard deviations
  std::vector<double> distances;
  for (std::size_t i = 1; i < logs.size(); ++i)
    distances.push_back(std::abs(logs[i] - logs[i - 1]));
  const double limit = odd_distance * median(distances);
  std::erase_if(distances, [&](double distance) { return distance > limit; });
  double squares = 0;
  for (const double distance : distances) squares += distance * distance;
  return std::max(least_noise, std::sqrt(squares / static_cast<double>(2 * distances.size())));
}

// What differs between two runs of one device and kernel, and might explain a step.
std::vector<std::string> changes_between(const Comparison& comparison, const Measurement& before,
                                         const Measurement& after) {
  const auto traits = [&](const Measurement& measurement) {
    const Report& report = comparison.sides[comparison.devices[measurement.device].side].runs[0];
    const Result& run = measurement.runs.front();
    return std::vector<std::pair<const char*, std::string>>{
        {"driver", run.device.driver},
        {"platform", run.device.platform},
        {"cutcp", report.version},
        {"kernel source", run.kernel.source_hash},
        {"build options", run.kernel.build_options},
        {"environment", assignments(run.device.environment)},
        {"parameters", parameter_list(run.kernel)},
        {"system", report.host.system},
        {"host", run.host_name}};
  };
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  const auto a = traits(before), b = traits(after);
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i]) continue;
    changes.push_back(
        fmt::format("{} {} to {}", a[i].first, shown(a[i].second), shown(b[i].second)));
  }
  return changes;
}

void add_steps(Series& series, Part part, const Comparison& comparison) {
  const auto at = [&](std::size_t point) -> const Measurement& {
    return comparison.sections[series.section].measurements[series.points[point]];
  };
  std::vector<std::size_t> scored;
  std::vector<double> seconds;
  for (std::size_t point = 0; point < series.points.size(); ++point) {
    if (!at(point).has_score()) continue;
    scored.push_back(point);
    seconds.push_back(at(point).seconds(part));
  }
  std::vector<std::size_t> bounds = find_steps(seconds);
  bounds.insert(bounds.begin(), 0);
  bounds.push_back(seconds.size());
  const auto level = [&](std::size_t i) {
    return median(std::span(seconds).subspan(bounds[i], bounds[i + 1] - bounds[i]));
  };
  for (std::size_t i = 1; i + 1 < bounds.size(); ++i) {
    const std::size_t point = scored[bounds[i]];
    series.steps.push_back({point, part, level(i - 1), level(i),
                            changes_between(comparison, at(scored[bounds[i] - 1]), at(point))});
  }
}

}  // namespace

std::vector<Side> sides_by_date(const std::vector<Side>& sides) {
  std::vector<Side> dated;
  for (const Side& side : sides) {
    for (std::size_t i = 0; i < side.runs.size(); ++i) {
      const std::string& name = side.run_names[i];
      if (!starts_with_date(side.runs[i].date)) {
        throw InputError(printable(name + ": a history needs a date such as 2030-12-31T23:59:00Z"));
      }
      dated.push_back({name, {side.runs[i]}, {name}});
    }
  }
  std::ranges::stable_sort(dated, {}, [](const Side& side) { return side.runs.front().date; });
  return dated;
}

// Fits level stretches to the times at the least cost. A run costs its squared distance from its
// level, in units of the noise, and each step has a price. A run's cost is capped, so that no one
// or two runs can pay for a step, however odd they are.
std::vector<std::size_t> find_steps(const std::vector<double>& seconds) {
  if (seconds.size() < least_history) return {};
  constexpr double cap = 10;
  constexpr double levels_per_unit = 4;
  const double price = 18 + 2 * std::log(static_cast<double>(seconds.size()));

  std::vector<double> heights = collect(seconds, [](double time) { return std::log(time); });
  const double noise = noise_of(heights);

  // For each level, the cheapest fit so far that ends on it, and where its last stretch starts.
  struct Fit {
    double cost = 0;
    std::size_t start = 0;
  };
  std::map<double, Fit> fits;
  for (double& height : heights) {
    height /= noise;
    fits[std::round(height * levels_per_unit) / levels_per_unit] = {};
  }
  std::vector<Fit> cheapest{{}};  // of the first 0, 1, 2... runs
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const Fit with_step{cheapest[i].cost + price, i};
    Fit best{HUGE_VAL};
    for (auto& [level, fit] : fits) {
      if (with_step.cost <= fit.cost) fit = with_step;
      fit.cost += std::min((heights[i] - level) * (heights[i] - level), cap);
      if (fit.cost < best.cost) best = fit;
    }
    cheapest.push_back(best);
  }

  std::vector<std::size_t> steps;
  for (std::size_t i = cheapest.back().start; i > 0; i = cheapest[i].start) steps.push_back(i);
  std::ranges::reverse(steps);
  return steps;
}

std::vector<Series> trace_history(const Comparison& comparison) {
  const auto device_and_kernel = [&](const Measurement& measurement) {
    return std::pair(comparison.devices[measurement.device].identity, measurement.kernel);
  };
  std::vector<Series> history;
  for (std::size_t i = 0; i < comparison.sections.size(); ++i) {
    for (const auto& points : group_measurements(comparison.sections[i], device_and_kernel)) {
      Series& series = history.emplace_back(Series{i, points});
      for (const Part part : {Part::kernel, Part::solve}) add_steps(series, part, comparison);
      std::ranges::stable_sort(series.steps, {}, &Step::point);
    }
  }
  return history;
}

}  // namespace cutcp::bench
