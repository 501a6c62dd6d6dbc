#include "bench/report/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

const Measurement& leader_of(const Section& section) {
  return section.measurements[section.ranking.front().best];
}

std::string result_name(const std::string& workload, const std::string& device,
                        const std::string& kernel) {
  return fmt::format("{} on {} ({})", workload, device, kernel);
}

std::string labelled(const Report& run) {
  return run.label.empty() ? "" : fmt::format("label “{}”", run.label);
}

std::string change_text(const Check& check) {
  return fmt::format("{} time {} ({} to {})", name_of(check.part),
                     percent_change(check.ratio.value), percent_change(check.ratio.low),
                     percent_change(check.ratio.high));
}

std::string runs_advice(const Verdict& verdict) {
  if (verdict.outcome != Outcome::inconclusive) return "";
  if (!verdict.more_runs)
    return fmt::format("{} more runs a side would not settle it", most_more_runs);
  return fmt::format("about {} a side would settle it", count_of(*verdict.more_runs, "more run"));
}

std::string step_change(const Step& step) {
  return fmt::format("{} time {} ({} to {})", name_of(step.part),
                     percent_change(step.after / step.before), format_seconds(step.before),
                     format_seconds(step.after));
}

}  // namespace

std::string count_of(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string score_text(const Score& score) {
  return score.unit == Score::Unit::pairs ? format_rate(score.per_second)
                                          : format_seconds(1 / score.per_second);
}

std::string ranking_title(const Section& section) {
  const bool by_pairs = leader_of(section).score.unit == Score::Unit::pairs;
  return section.title + (by_pairs ? ", by pairs a second of kernel time" : ", by solve time");
}

Table ranking_figures(const Section& section) {
  Table table;
  for (const char* title : {"best", "portable", "of limit", "sustained", "pairs a joule"}) {
    table.columns.push_back({title, Align::right});
  }
  for (const Standing& standing : section.ranking) {
    const Measurement& best = section.measurements[standing.best];
    const std::optional<double> sustained = best.sustained_pairs_per_second;
    table.rows.push_back(
        {score_text(best.score),
         standing.portable ? score_text(section.measurements[*standing.portable].score) : "-",
         format_share(best.share_of_limit), sustained ? format_rate(*sustained) : "-",
         best.pairs_per_joule ? format_figure(*best.pairs_per_joule / 1e9) + " G" : "-"});
  }
  for (auto column = std::ssize(table.columns); column-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](auto& row) { return row[column] != "-"; })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<std::string>& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

double share_of_leader(const Section& section, std::size_t measurement) {
  return section.measurements[measurement].score.per_second / leader_of(section).score.per_second;
}

std::string unranked_line(const Section& section, const Comparison& comparison) {
  std::vector<std::string> names;
  names.reserve(comparison.devices.size());
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    names.push_back(tag(i) + ' ' + comparison.devices[i].name);
  }
  for (const Standing& standing : section.ranking) {
    names[section.measurements[standing.best].device].clear();
  }
  const std::string list = join(names, "; ");
  return list.empty() ? "" : "No score on this workload: " + list + '.';
}

const Result* sustained_run(const Measurement& measurement) {
  const Result* last = nullptr;
  for (const Result& run : measurement.runs) {
    if (run.sustained && measurement.has_score()) last = &run;
  }
  return last;
}

RatioText ratio_text(const Section& section, const Row& row, Part part) {
  if (!row.against || !row.ratios.contains(part)) return {};
  const Ratio& ratio = row.ratios.at(part);
  const std::string other = tag(section.measurements[*row.against].device);
  const auto by_factor = [&](const char* direction, const Ratio& factor) -> RatioText {
    return {fmt::format("{}× {} than {}", format_figure(factor.value), direction, other),
            format_figure(factor.low) + " to " + format_figure(factor.high)};
  };
  if (ratio.slower()) return by_factor("slower", ratio);
  if (ratio.faster()) return by_factor("faster", {1 / ratio.value, 1 / ratio.high, 1 / ratio.low});
  return {"inside the noise of " + other,
          percent_change(ratio.low) + " to " + percent_change(ratio.high)};
}

std::string side_summary(const Side& side) {
  return join({side.name, side.runs.size() > 1 ? count_of(side.runs.size(), "run") : "",
               side.runs.empty() ? "" : labelled(side.runs.front())});
}

std::string interval_explanation() {
  return fmt::format(
      "Intervals are at 95% confidence; percentages are changes in time. One run cannot show how\n"
      "much runs differ, so at least {} is assumed: several files a side narrow the intervals.\n",
      format_share(least_run_deviation));
}

const char* name_of(Outcome outcome) {
  constexpr std::array names{"passed", "not tested", "inconclusive", "regressed"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string verdict_subject(const Verdict& verdict, const Comparison& comparison) {
  const std::string& side = comparison.sides[verdict.side].name;
  if (verdict.kernel.empty()) return side;
  return side + ": " + result_name(verdict.workload, verdict.device, verdict.kernel);
}

std::string verdict_detail(const Verdict& verdict) {
  std::vector<std::string> changes;
  for (const Check& check : verdict.checks) {
    if (check.outcome == verdict.outcome) changes.push_back(change_text(check));
  }
  return join({join(changes), verdict.reason, runs_advice(verdict)}, "; ");
}

std::vector<Verdict> sorted_verdicts(const Comparison& comparison) {
  std::vector<Verdict> verdicts = comparison.verdicts;
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::outcome);
  return verdicts;
}

std::string gate_summary(const Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  std::vector<std::string> counts;
  counts.reserve(std::size(all_outcomes));
  for (const Outcome outcome : all_outcomes) {
    counts.push_back(
        fmt::format("{} {}", std::ranges::count(comparison.verdicts, outcome, &Verdict::outcome),
                    name_of(outcome)));
  }
  const auto limit = [](std::optional<double> percent, const char* what) {
    return percent ? fmt::format("{}%{}", *percent, what) : "";
  };
  return fmt::format(
      "{} at {}: {}.", options.strict ? "Strict gate" : "Gate",
      join({limit(options.fail_slower, ""), limit(options.fail_slower_compile, " to compile")},
           " and "),
      join(counts));
}

std::string slow_line(const SlowDevice& slow, const Comparison& comparison) {
  const Section& section = comparison.sections[slow.section];
  const Measurement& measurement = section.measurements[slow.measurement];
  std::vector<std::string> findings{measurement.fault};
  for (const auto& [part, healthy] : slow.healthy_seconds) {
    const double seconds = measurement.seconds(part);
    findings.push_back(fmt::format("{} time {} ({} against {})", name_of(part),
                                   percent_change(seconds / healthy), format_seconds(seconds),
                                   format_seconds(healthy)));
  }
  return join({comparison.sides.size() > 1 ? side_of(measurement, comparison).name : "",
               comparison.devices[measurement.device].name,
               fmt::format("{} with {}", section.title, measurement.kernel), join(findings)},
              ": ");
}

std::string screening_summary(const Comparison& comparison) {
  const Screening& screening = comparison.screening;
  if (screening.slow.empty() && !comparison.options.fail_slow_device) return "";
  const auto device_of = [&](const SlowDevice& slow) {
    return comparison.sections[slow.section].measurements[slow.measurement].device;
  };
  return fmt::format("Screened {} of {} against others of their model: {} slow or without a score.",
                     screening.screened.size(), count_of(comparison.devices.size(), "device"),
                     group_by(screening.slow, device_of).size());
}

const Measurement& measurement_at(const Series& series, std::size_t point,
                                  const Comparison& comparison) {
  return comparison.sections[series.section].measurements[series.points[point]];
}

const Side& side_of(const Measurement& measurement, const Comparison& comparison) {
  return comparison.sides[comparison.devices[measurement.device].side];
}

std::string series_title(const Series& series, const Comparison& comparison) {
  const Measurement& latest = measurement_at(series, series.points.size() - 1, comparison);
  return result_name(comparison.sections[series.section].title,
                     comparison.devices[latest.device].name, latest.kernel);
}

std::vector<std::string> series_lines(const Series& series, const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const std::vector<Step>& steps : group_by(series.steps, &Step::point)) {
    const Measurement& first = measurement_at(series, steps[0].point, comparison);
    const Report& run = side_of(first, comparison).runs.front();
    const std::string& driver = first.runs.front().device.driver;
    std::vector<std::string> changes(steps.size());
    std::ranges::transform(steps, changes.begin(), step_change);
    lines.push_back(fmt::format(
        "step from {}: {}",
        join({run.date, labelled(run), driver.empty() ? "" : "driver " + driver}),
        join({join(changes), steps[0].changes.empty() ? "" : "changed: " + join(steps[0].changes)},
             "; ")));
  }
  std::size_t scored = 0;
  for (std::size_t point = 0; point < series.points.size(); ++point) {
    const Measurement& measurement = measurement_at(series, point, comparison);
    if (measurement.has_score()) {
      ++scored;
    } else {
      lines.push_back(fmt::format(
          "no score on {}, {}", side_of(measurement, comparison).runs[0].date, measurement.fault));
    }
  }
  if (scored < least_history) {
    lines.push_back(fmt::format("too few runs to find a step: {} of {}", scored, least_history));
  } else if (series.steps.empty()) {
    lines.push_back("no lasting step in " + count_of(scored, "run"));
  }
  return lines;
}

std::string history_summary(const Comparison& comparison) {
  if (comparison.sides.empty()) return "No runs.";
  const auto stepped = std::ranges::count_if(
      comparison.history, [](const Series& series) { return !series.steps.empty(); });
  return fmt::format("{} from {} to {}: a lasting step in {} of {} series.",
                     count_of(comparison.sides.size(), "run"),
                     comparison.sides.front().runs[0].date, comparison.sides.back().runs[0].date,
                     stepped, comparison.history.size());
}

}  // namespace cutcp::bench
