#include "bench/report/tables.hpp"

#include <algorithm>

#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string result_name(const std::string& workload, const std::string& device,
                        const std::string& kernel) {
  return fmt::format("{} on {} ({})", workload, device, kernel);
}

std::string labelled(const std::string& label) {
  return label.empty() ? "" : fmt::format("label “{}”", label);
}

std::string time_change(Part part, double ratio, const std::string& detail) {
  return fmt::format("{} time {} ({})", name_of(part), percent_change(ratio), detail);
}

constexpr std::array suite_tests{"float64", "PME map", "field", "PB map"};

// The median over a place's devices. A test that one of them failed shows no figure.
std::string suite_cell(const std::string& test, const Section& section, const Standing& standing,
                       const Comparison& comparison) {
  std::set<std::size_t> devices;
  for (const std::size_t i : standing.alike) devices.insert(section.measurements[i].device);
  std::vector<Score> scores;
  for (const Section& other : comparison.sections) {
    // The Poisson-Boltzmann map has only some of the atoms.
    if (other.workload.name != section.workload.name ||
        (other.workload.atoms != section.workload.atoms && other.settings.potential != "pb"))
      continue;
    for (const Measurement& measurement : other.measurements) {
      if (measurement.runs.front().suite_test != test || !devices.contains(measurement.device))
        continue;
      if (!measurement.is_ranked()) return "failed";
      scores.push_back(measurement.score);
    }
  }
  if (scores.empty()) return "-";
  std::ranges::sort(scores, {}, &Score::per_second);
  const Score& middle = scores[(scores.size() - 1) / 2];
  return middle.unit == Score::Unit::pairs ? score_text(middle)
                                           : format_seconds(1 / middle.per_second);
}

Cells ranking_row(const Section& section, const Standing& standing, const Comparison& comparison) {
  const std::vector<Measurement>& all = section.measurements;
  const auto pooled = [&](std::optional<double> Measurement::*figure, const char* unit) {
    const auto value = median_of(standing.alike, [&](std::size_t i) { return all[i].*figure; });
    return value ? format_rate(*value, unit) : "-";
  };
  const Measurement& best = all[standing.best];
  const ComparedDevice& device = comparison.devices[best.device];
  const std::size_t count = standing.alike.size();
  std::string covers;
  for (const std::size_t i : standing.alike) {
    if (all[i].pairs_per_joule) covers = all[i].runs.back().energy.value_or(EnergyRecord()).covers;
  }
  Cells cells{
      device.model_name,
      join({device.record.type == "cpu" ? "" : runtime_name(device.record), labelled(device.label),
            count > 1 ? "median of " + count_of(count, "result") : "", titled("watts of", covers)}),
      marks_of(best),
      score_text(best.score),
      standing.portable ? score_text(all[*standing.portable].score) : "-",
      format_share(best.share_of_limit),
      pooled(&Measurement::sustained_pairs_per_second, "pairs/s"),
      pooled(&Measurement::pairs_per_joule, "pairs/J")};
  for (const char* test : suite_tests)
    cells.push_back(suite_cell(test, section, standing, comparison));
  return cells;
}

// Devices with the same reason share a line.
std::vector<std::string> unranked_lines(const Section& section, const Comparison& comparison) {
  std::vector<std::string> reasons(comparison.devices.size(), "no result here; try --workload");
  for (const Measurement& result : section.measurements)
    reasons[result.device] = result.why_unranked;
  for (const Standing& place : section.ranking)
    reasons[section.measurements[place.best].device] = "";
  std::map<std::string, Cells> names;
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (!reasons[i].empty()) names[reasons[i]].push_back(tag(i) + ' ' + comparison.devices[i].name);
  }
  return collect(names, [](const auto& item) {
    return fmt::format("Not ranked: {}: {}.", join(item.second, "; "), item.first);
  });
}

// A ratio and its interval, such as "1.20× slower than [1]" and "1.12 to 1.29". An interval covers
// the noise between runs, which says nothing about two models. A compile time may be a cache's.
Cells ratio_cells(const Section& section, const Row& row, Part part, const Comparison& comparison) {
  if (!row.against || !row.ratios.contains(part)) return {"", ""};
  const Measurement &own = section.measurements[row.measurement],
                    &other = section.measurements[*row.against];
  const ComparedDevice& device = comparison.devices[own.device];
  const bool alike =
      device.model == comparison.devices[other.device].model || device.baseline == other.device;
  if (part == Part::compile && !(alike && compiled_cold(own) && compiled_cold(other)))
    return {"", ""};
  Ratio ratio = row.ratios.at(part);
  if (alike && !ratio.slower() && !ratio.faster()) {
    return {"inside the noise of " + tag(other.device),
            percent_change(ratio.low) + " to " + percent_change(ratio.high)};
  }
  const bool faster = ratio.value < 1;
  if (faster) ratio = {1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
  return {fmt::format("{}× {} than {}", format_figure(ratio.value), faster ? "faster" : "slower",
                      tag(other.device)),
          alike ? format_figure(ratio.low) + " to " + format_figure(ratio.high) : ""};
}

// A device's name can be longer than the rest of a row, so it gets a line of its own.
void add_times(Table& table, const Section& section, const Row& row, const Comparison& comparison) {
  const std::string indent(6, ' ');
  const Measurement& measurement = section.measurements[row.measurement];
  table.rows.push_back({"  " + subject_of(measurement, comparison)});
  if (!measurement.is_ranked())
    table.rows.push_back({indent + "no score, " + measurement.why_unranked});
  for (const auto& [part, time] : measurement.times) {
    if (part == Part::transfer || (part == Part::kernel && (section.settings.task == "field" ||
                                                            section.settings.potential == "pb")))
      continue;
    const bool rated = part == Part::kernel && measurement.is_ranked() &&
                       measurement.score.unit == Score::Unit::pairs;
    const Cells ratio = ratio_cells(section, row, part, comparison);
    table.rows.push_back({indent + name_of(part), format_seconds(time.seconds),
                          rated ? score_text(measurement.score) : "",
                          rated ? format_share(measurement.share_of_limit) : "", ratio[0],
                          ratio[1]});
  }
  if (const Result* run = sustained_run(measurement)) {
    for (const std::string& line : sustained_lines(*run)) table.rows.push_back({indent + line});
  }
}

}  // namespace

Table ranking_table(const Section& section, const Comparison& comparison) {
  if (section.models.empty()) return {};
  const bool by_pairs =
      section.measurements[section.models[0].best].score.unit == Score::Unit::pairs;
  Table table{fmt::format("Ranking on {}, by {}", section.title,
                          by_pairs ? "pairs per second of kernel time" : "solve time"),
              {{"rank", Align::right}, {"device"}, {"runtime"}, {"marks"}},
              {},
              unranked_lines(section, comparison)};
  for (const char* title : {"score", "portable", "of limit", "sustained", "efficiency"}) {
    table.columns.push_back({title, Align::right});
  }
  for (const char* title : suite_tests) table.columns.push_back({title, Align::right});
  for (const Standing& standing : section.models) {
    Cells& row = table.rows.emplace_back(ranking_row(section, standing, comparison));
    row.insert(row.begin(), fmt::format("{}.", table.rows.size()));
  }
  for (auto column = std::ssize(table.columns); --column > score_column;) {
    if (std::ranges::any_of(table.rows, [&](auto& row) { return row[column] != "-"; })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (Cells& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

Table times_table(const Section& section, const Comparison& comparison) {
  Table table{"Times and ratios",
              {{""},
               {"time", Align::right},
               {"rate", Align::right},
               {"of limit", Align::right},
               {"ratio"},
               {"95% interval"}}};
  for (const KernelClass& kernels : section.classes) {
    table.rows.push_back({kernels.title});
    for (const Row& row : kernels.rows) add_times(table, section, row, comparison);
  }
  return table;
}

Table device_table(const Comparison& comparison) {
  Table table{"Files and devices", {{"", Align::right}, {""}}};
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    const ComparedDevice& device = comparison.devices[i];
    if (i == 0 || device.side != comparison.devices[i - 1].side) {
      const Side& side = comparison.sides[device.side];
      const bool baseline = device.side == 0 && comparison.sides.size() > 1;
      table.rows.push_back(
          {join({side.name, side.runs.size() > 1 ? count_of(side.runs.size(), "run") : "",
                 labelled(device.label)}) +
           (baseline ? " (baseline)" : "")});
    }
    table.rows.push_back({"  " + tag(i), join({device.name, runtime_name(device.record)})});
  }
  return table;
}

Table gate_table(const Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  if (!options.has_gate()) return {};
  Table table{.columns = {{"outcome"}, {"result"}, {"detail"}}};
  std::vector<Verdict> verdicts = comparison.verdicts;
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::outcome);
  for (const Verdict& verdict : verdicts) {
    table.rows.push_back(
        {name_of(verdict.outcome), verdict_subject(verdict, comparison), verdict_detail(verdict)});
  }
  std::string counts;
  for (const Outcome outcome : all_outcomes) {
    const auto count = std::ranges::count(verdicts, outcome, &Verdict::outcome);
    counts = join({counts, fmt::format("{} {}", count, name_of(outcome))});
  }
  const auto limit = [](std::optional<double> percent, const char* what) {
    return percent ? fmt::format("{}%{}", *percent, what) : "";
  };
  table.title = fmt::format(
      "{} at {}: {}.", options.strict ? "Gate" : "Lenient gate",
      join({limit(options.fail_slower, ""), limit(options.fail_slower_compile, " to compile")},
           " and "),
      counts);
  return table;
}

Table screening_table(const Comparison& comparison) {
  const auto& [slow_devices, screened, unjudged, missing] = comparison.screening;
  if (slow_devices.empty() && !comparison.options.fail_slow_device) return {};
  Table table{.columns = {{"outcome"}, {"finding"}}};
  std::set<std::size_t> devices;
  for (const SlowDevice& slow : slow_devices) {
    devices.insert(comparison.sections[slow.section].measurements[slow.measurement].device);
    table.rows.push_back({"slow", slow_line(slow, comparison)});
  }
  for (const MissingDevice& absent : missing)
    table.rows.push_back({"missing", missing_line(absent)});
  for (const std::size_t device : unjudged) {
    table.rows.push_back({"not judged", comparison.devices[device].name + ": " + why_unjudged});
  }
  table.title = fmt::format(
      "Screened {} of {} against others of their model: {} slow or without a score{}.",
      screened.size(), count_of(comparison.devices.size(), "device"), devices.size(),
      missing.empty() ? "" : ", and " + count_of(missing.size(), "node") + " with a GPU missing");
  return table;
}

std::string subject_of(const Measurement& measurement, const Comparison& comparison) {
  return join({tag(measurement.device) + ' ' + comparison.devices[measurement.device].name,
               join({measurement.kernel, changes_in(measurement)})},
              ": ");
}

std::string score_text(const Score& score) {
  return score.unit == Score::Unit::pairs ? format_rate(score.per_second, "pairs/s")
                                          : format_seconds(1 / score.per_second) + " per solve";
}

double share_of_leader(const Section& section, std::size_t measurement) {
  const std::vector<Measurement>& all = section.measurements;
  return all[measurement].score.per_second / all[section.models.front().best].score.per_second;
}

const Result* sustained_run(const Measurement& measurement) {
  const auto last = std::find_if(measurement.runs.rbegin(), measurement.runs.rend(),
                                 [](const Result& run) { return run.sustained; });
  return measurement.is_ranked() && last != measurement.runs.rend() ? &*last : nullptr;
}

std::string interval_explanation() {
  return fmt::format(
      "Intervals are 95% confidence intervals, and percentages are changes in time. Runs are "
      "assumed\n"
      "to differ by {} or more. To narrow the intervals, give each side several files.\n",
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
  std::string changes, advice;
  for (const auto& [part, ratio, outcome] : verdict.checks) {
    if (outcome != verdict.outcome) continue;
    const std::string interval = percent_change(ratio.low) + " to " + percent_change(ratio.high);
    changes = join({changes, time_change(part, ratio.value, interval)});
  }
  if (verdict.more_runs) {
    advice = fmt::format("about {} on each side would settle it",
                         count_of(*verdict.more_runs, "more run"));
  } else if (verdict.outcome == Outcome::inconclusive && !changes.empty()) {
    advice = fmt::format("{} more runs on each side would not settle it; try a quieter machine",
                         most_more_runs);
  }
  return join({changes, verdict.reason, advice}, "; ");
}

std::string slow_line(const SlowDevice& slow, const Comparison& comparison) {
  const Section& section = comparison.sections[slow.section];
  const Measurement& measurement = section.measurements[slow.measurement];
  std::vector<std::string> findings{measurement.fault};
  for (const auto& [part, healthy] : slow.healthy_seconds) {
    const double seconds = measurement.seconds(part);
    findings.push_back(time_change(
        part, seconds / healthy, format_seconds(seconds) + " against " + format_seconds(healthy)));
  }
  return join({comparison.sides.size() > 1 ? side_of(measurement, comparison).name : "",
               comparison.devices[measurement.device].name,
               join({section.title, measurement.kernel}, " with "), join(findings)},
              ": ");
}

std::string missing_line(const MissingDevice& missing) {
  return fmt::format("{} has {} of {}, where another node has {}", missing.host, missing.found,
                     missing.model_name, missing.expected);
}

const Measurement& measurement_at(const Series& series, std::size_t point,
                                  const Comparison& comparison) {
  return comparison.sections[series.section].measurements[series.points[point]];
}

const Side& side_of(const Measurement& measurement, const Comparison& comparison) {
  return comparison.sides[comparison.devices[measurement.device].side];
}

Table series_table(const Series& series, const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const std::vector<Step>& steps : group_by(series.steps, &Step::point)) {
    const Measurement& first = measurement_at(series, steps[0].point, comparison);
    const Report& run = side_of(first, comparison).runs.front();
    std::string changes;
    for (const Step& step : steps) {
      const std::string times = format_seconds(step.before) + " to " + format_seconds(step.after);
      changes = join({changes, time_change(step.part, step.after / step.before, times)});
    }
    lines.push_back(fmt::format(
        "step from {}: {}",
        join({run.date, labelled(run.label), titled("driver", first.runs.front().device.driver)}),
        join({changes, titled("changed:", join(steps[0].changes))}, "; ")));
  }
  std::size_t scored = series.points.size();
  for (std::size_t point = 0; point < series.points.size(); ++point) {
    const Measurement& run = measurement_at(series, point, comparison);
    if (run.has_score()) continue;
    --scored;
    lines.push_back("no score on " + side_of(run, comparison).runs[0].date + ", " + run.fault);
  }
  if (scored < least_history) {
    lines.push_back(fmt::format("too few runs to find a step: {} of {}", scored, least_history));
  } else if (series.steps.empty()) {
    lines.push_back("no lasting step in " + count_of(scored, "run"));
  }
  const Measurement& latest = measurement_at(series, series.points.size() - 1, comparison);
  return {.title = result_name(comparison.sections[series.section].title,
                               comparison.devices[latest.device].name, latest.kernel),
          .remarks = lines};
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
