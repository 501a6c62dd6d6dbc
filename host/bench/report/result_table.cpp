// What `cutcp bench` prints.
#include <fmt/core.h>

#include <sstream>

#include "bench/records/statistics.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/phrases.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using Results = std::vector<Result>;

std::string device_name(const Result& result) {
  if (!result.rank) return result.device.name;
  const std::string rank = fmt::format("rank {}", *result.rank);
  return join({rank, result.host_name}, " on ") + ": " + result.device.name;
}

std::vector<std::string> score_row(const Result& result) {
  const std::string name = "  " + variant_name(result.kernel);
  const std::optional<double> rate = result.pairs_per_second();
  if (!result.has_score())
    return {name, "-", "-", "-", "-", "-", "-", result.error.empty() ? "WRONG" : "FAILED"};
  const bool repeated = result.kernel_samples.size() > 1;
  return {name,
          format_seconds(median(result.kernel_samples)),
          format_seconds(median(result.solve_samples)),
          rate ? format_rate(*rate) : fmt::format("{:.1e}", result.verification.relative_l2_error),
          format_share(result.share_of_limit()),
          repeated ? format_share(spread(result.kernel_samples)) : "-",
          std::to_string(result.kernel_samples.size()),
          "yes"};
}

std::string score_table(const std::vector<Results>& devices) {
  const bool by_pairs = devices.front().front().settings.potential == "short";
  TextTable table({{""},
                   {"kernel time", Align::right},
                   {"solve time", Align::right},
                   {by_pairs ? "pairs" : "L2 error", Align::right},
                   {"of limit", Align::right},
                   {"spread", Align::right},
                   {"repeats", Align::right},
                   {"verified"}});
  for (const Results& results : devices) {
    const DeviceRecord& device = results.front().device;
    const std::string place =
        device.index < 0 ? "" : fmt::format(" ({} {})", device.type, device.index);
    table.add_line(device_name(results.front()) + place);
    for (const Result& result : results) table.add_row(score_row(result));
  }
  return table.str(2);
}

std::vector<std::string> detail_row(const Result& result) {
  const auto time = [](double seconds) { return seconds > 0 ? format_seconds(seconds) : "-"; };
  return {"  " + variant_name(result.kernel),
          time(result.compile_seconds),
          time(result.warmup_seconds),
          time(result.phases.binning),
          time(result.phases.upload),
          time(result.phases.download),
          format_count(result.verification.points_checked)};
}

std::vector<std::string> remarks(const Result& result) {
  std::vector<std::string> lines;
  if (!result.has_score()) lines.push_back(fault(result));
  std::istringstream error(result.error);
  std::string line;
  std::getline(error, line);  // the fault has this one; the rest may be a build log
  while (std::getline(error, line)) lines.push_back("  " + line);

  for (const std::string& figures : sustained_lines(result)) lines.push_back(figures);
  if (result.kernel.tuned) lines.push_back("tuned: " + parameter_list(result.kernel));
  lines.push_back(user_changes(result.kernel));
  if (result.noisy)
    lines.emplace_back("noisy: the times varied too much to trust small differences");
  if (result.clock == "host" && result.kernel.name != "reference") {
    lines.emplace_back("kernel timed by the host's clock");
  }
  lines.insert(lines.end(), result.notes.begin(), result.notes.end());
  std::erase(lines, "");
  return lines;
}

std::string limit_line(const LimitRecord& limit) {
  return fmt::format("limit: pairs {}, from reciprocal square roots {} and multiply-adds {}",
                     format_rate(limit.pairs_per_second()), format_rate(limit.rsqrt_per_second),
                     format_rate(limit.fma_per_second));
}

std::string detail_table(const std::vector<Results>& devices) {
  TextTable table({{""},
                   {"compile", Align::right},
                   {"warm-up", Align::right},
                   {"binning", Align::right},
                   {"upload", Align::right},
                   {"download", Align::right},
                   {"points verified", Align::right}});
  for (const Results& results : devices) {
    if (devices.size() > 1) table.add_line(device_name(results.front()));
    std::optional<LimitRecord> limit;
    for (const Result& result : results) {
      table.add_row(detail_row(result));
      for (const std::string& remark : remarks(result)) table.add_line("    " + remark);
      if (result.limit) limit = result.limit;
    }
    if (limit) table.add_line("  " + limit_line(*limit));
    const std::string runtime = runtime_name(results.front().device);
    if (!runtime.empty()) table.add_line("  runtime: " + runtime);
  }
  return table.str(2);
}

std::string workload_section(const Results& results) {
  const Result& first = results.front();
  const std::vector<Results> devices = group_by(results, [](const Result& result) {
    return std::pair(result.device.index, device_name(result));
  });
  return join({printable(first.workload.name + ": " + workload_size(first.workload)),
               printable(settings_list(first.settings))},
              "\n") +
         "\n\n" + score_table(devices) + '\n' + detail_table(devices);
}

}  // namespace

std::string result_table(const Report& report) {
  if (report.results.empty()) return "No results.\n";
  std::vector<std::string> sections;
  for (const Results& results : group_by(report.results, work_of)) {
    sections.push_back(workload_section(results));
  }
  const Comparison comparison = compare({.sides = {{.runs = {report}}}});
  std::string slow;
  for (const SlowDevice& device : comparison.screening.slow) {
    slow += "  " + printable(slow_line(device, comparison)) + '\n';
  }
  if (!slow.empty()) sections.push_back("Slow devices:\n" + slow);
  return join(sections, "\n");
}

}  // namespace cutcp::bench
