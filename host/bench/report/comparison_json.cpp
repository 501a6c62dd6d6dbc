// A comparison for programs: JSON, and CSV. docs/comparing.md lists the keys.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "bench/report/tables.hpp"

namespace cutcp::bench {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const auto& value) {
  return value ? Json(*value) : Json();
}

Json by_part(const auto& values, const auto& encode) {
  Json object = Json::object();
  for (const auto& [part, value] : values) object[name_of(part)] = encode(value);
  return object;
}

Json ratio_json(const Ratio& ratio) {
  return {{"value", ratio.value}, {"low", ratio.low}, {"high", ratio.high}};
}

Json seconds_json(const Measurement& measurement) {
  return by_part(measurement.times, [](const Estimate& time) { return time.seconds; });
}

Json side_json(const Side& side) {
  return {{"name", side.name}, {"runs", side.run_names}};
}

Json device_json(const ComparedDevice& device) {
  return {{"name", device.name},
          {"side", device.side},
          {"host", device.host},
          {"pci_address", device.record.pci_address},
          {"platform", device.record.platform},
          {"driver", device.record.driver},
          {"model", device.model},
          {"model_name", device.model_name},
          {"label", device.label},
          {"baseline", or_null(device.baseline)}};
}

Json measurement_json(const Measurement& measurement) {
  const bool has_pairs = measurement.has_score() && measurement.score.unit == Score::Unit::pairs;
  return {{"device", measurement.device},
          {"kernel", measurement.kernel},
          {"runs", measurement.runs.size()},
          {"fault", measurement.fault},
          {"why_unranked", measurement.why_unranked},
          {"changes", changes_in(measurement)},
          {"marks", marks_of(measurement)},
          {"seconds", seconds_json(measurement)},
          {"pairs_per_second", has_pairs ? Json(measurement.score.per_second) : Json()},
          {"share_of_limit", or_null(measurement.share_of_limit)},
          {"sustained_pairs_per_second", or_null(measurement.sustained_pairs_per_second)},
          {"pairs_per_joule", or_null(measurement.pairs_per_joule)}};
}

Json class_json(const KernelClass& kernels) {
  const auto row_json = [](const Row& row) -> Json {
    return {{"measurement", row.measurement},
            {"against", or_null(row.against)},
            {"ratios", by_part(row.ratios, ratio_json)}};
  };
  return {{"title", kernels.title}, {"rows", collect(kernels.rows, row_json)}};
}

Json section_json(const Section& section) {
  const auto standing_json = [](const Standing& standing) -> Json {
    return {{"best", standing.best},
            {"portable", or_null(standing.portable)},
            {"alike", standing.alike}};
  };
  return {{"title", section.title},
          {"hash", section.workload.hash},
          {"settings", settings_list(section.settings)},
          {"measurements", collect(section.measurements, measurement_json)},
          {"ranking", collect(section.ranking, standing_json)},
          {"models", collect(section.models, standing_json)},
          {"classes", collect(section.classes, class_json)}};
}

Json gate_json(const Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  if (!options.has_gate()) return {};
  const auto check_json = [](const Check& check) -> Json {
    return {{"time", name_of(check.part)},
            {"ratio", ratio_json(check.ratio)},
            {"outcome", name_of(check.outcome)}};
  };
  const auto verdict_json = [&](const Verdict& verdict) -> Json {
    return {{"side", comparison.sides[verdict.side].name},
            {"workload", verdict.workload},
            {"device", verdict.device},
            {"kernel", verdict.kernel},
            {"outcome", name_of(verdict.outcome)},
            {"reason", verdict.reason},
            {"checks", collect(verdict.checks, check_json)},
            {"more_runs", or_null(verdict.more_runs)}};
  };
  Json counts;
  for (const Outcome outcome : all_outcomes) {
    counts[name_of(outcome)] = std::ranges::count(comparison.verdicts, outcome, &Verdict::outcome);
  }
  return {{"percent", or_null(options.fail_slower)},
          {"compile_percent", or_null(options.fail_slower_compile)},
          {"strict", options.strict},
          {"counts", counts},
          {"verdicts", collect(comparison.verdicts, verdict_json)}};
}

Json screening_json(const Comparison& comparison) {
  const auto slow_json = [&](const SlowDevice& slow) -> Json {
    const Section& section = comparison.sections[slow.section];
    const Measurement& measurement = section.measurements[slow.measurement];
    const ComparedDevice& device = comparison.devices[measurement.device];
    return {{"side", comparison.sides[device.side].name},
            {"workload", section.title},
            {"device", device.name},
            {"host", device.host},
            {"kernel", measurement.kernel},
            {"fault", measurement.fault},
            {"seconds", seconds_json(measurement)},
            {"healthy_seconds", by_part(slow.healthy_seconds, std::identity())}};
  };
  const auto missing_json = [&](const MissingDevice& missing) -> Json {
    return {{"side", comparison.sides[missing.side].name},
            {"host", missing.host},
            {"model_name", missing.model_name},
            {"found", missing.found},
            {"expected", missing.expected}};
  };
  return {{"screened", comparison.screening.screened},
          {"unjudged", comparison.screening.unjudged},
          {"missing", collect(comparison.screening.missing, missing_json)},
          {"slow", collect(comparison.screening.slow, slow_json)}};
}

Json series_json(const Series& series, const Comparison& comparison) {
  const std::vector<Measurement>& all = comparison.sections[series.section].measurements;
  const auto run_json = [&](std::size_t index) -> Json {
    const Side& side = side_of(all[index], comparison);
    return {{"file", side.name},
            {"date", side.runs[0].date},
            {"label", side.runs[0].label},
            {"driver", all[index].runs[0].device.driver},
            {"seconds", seconds_json(all[index])}};
  };
  const auto step_json = [&](const Step& step) -> Json {
    return {{"time", name_of(step.part)},
            {"before", step.before},
            {"after", step.after},
            {"first_run", run_json(series.points[step.point])},
            {"changes", step.changes}};
  };
  const Measurement& latest = all[series.points.back()];
  return {{"workload", comparison.sections[series.section].title},
          {"device", comparison.devices[latest.device].name},
          {"kernel", latest.kernel},
          {"runs", collect(series.points, run_json)},
          {"steps", collect(series.steps, step_json)}};
}

}  // namespace

std::string to_json(const Comparison& comparison) {
  const auto history_json = [&](const Series& series) { return series_json(series, comparison); };
  const Json document{{"schema", 1},
                      {"failed", comparison.failed},
                      {"gate", gate_json(comparison)},
                      {"screening", screening_json(comparison)},
                      {"history", collect(comparison.history, history_json)},
                      {"notes", comparison.notes},
                      {"sides", collect(comparison.sides, side_json)},
                      {"devices", collect(comparison.devices, device_json)},
                      {"leaderboard", or_null(comparison.leaderboard)},
                      {"sections", collect(comparison.sections, section_json)}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_csv(const Comparison& comparison) {
  std::string csv = to_csv(Report());
  const std::size_t titles = csv.size();
  for (const Side& side : comparison.sides) {
    for (const Report& run : side.runs) csv += to_csv(run).substr(titles);
  }
  return csv;
}

}  // namespace cutcp::bench
