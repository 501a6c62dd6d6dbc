// What `cutcp bench` prints.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "bench/report/tables.hpp"
#include "cutcp/internal/comparing.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

using Results = std::vector<Result>;

enum class Detail { brief, verbose };

// Such as "rank 5 on node7, gpu 2: NVIDIA H200".
std::string heading(const Result& result) {
  const DeviceRecord& device = result.device;
  const std::string rank =
      result.rank ? join({fmt::format("rank {}", *result.rank), result.host_name}, " on ") : "";
  const std::string place = device.index < 0 ? "" : fmt::format("{} {}", device.type, device.index);
  return join({join({rank, place}), device_name(device)}, ": ");
}

Cells figures(const Result& result) {
  const std::string name = "  " + variant_name(result.kernel);
  const std::optional<double> rate = result.pairs_per_second();
  if (!result.has_score())
    return {name, "-", "-", "-", "-", "-", "-", result.error.empty() ? "WRONG" : "FAILED"};
  const bool repeated = result.kernel_samples.size() > 1;
  return {name,
          result.settings.task == "map" ? format_seconds(median(result.kernel_samples)) : "-",
          format_seconds(median(result.solve_samples)),
          rate ? format_rate(*rate, "pairs/s")
               : fmt::format("{:.1e}", result.verification.relative_l2_error),
          format_share(result.share_of_limit()),
          repeated ? format_share(spread(result.kernel_samples)) : "-",
          std::to_string(result.kernel_samples.size()),
          "yes"};
}

std::string detail_line(const Result& result) {
  const auto time = [](const char* title, double seconds) {
    return titled(title, seconds > 0 ? format_seconds(seconds) : "");
  };
  return join({time(result.cold_compile ? "cold compile" : "compile", result.compile_seconds),
               time("warm-up", result.warmup_seconds), time("binning", result.phases.binning),
               time("upload", result.phases.upload), time("download", result.phases.download),
               format_count(result.verification.points_checked) + " points verified"});
}

std::vector<std::string> remarks(const Result& result, Detail detail) {
  std::vector<std::string> lines;
  if (!result.has_score()) lines.push_back(fault(result));
  std::istringstream error(result.error);
  std::string line;
  std::getline(error, line);  // the fault has this one; the rest may be a build log
  while (std::getline(error, line)) lines.push_back("  " + line);

  if (detail == Detail::verbose) lines.push_back(detail_line(result));
  for (const std::string& load : sustained_lines(result)) lines.push_back(load);
  if (result.kernel.tuned) lines.push_back("tuned: " + parameter_list(result.kernel));
  lines.push_back(user_changes(result));
  if (result.noisy)
    lines.emplace_back("noisy: the times varied too much to trust small differences");
  if (result.share_timed < 1) {
    lines.push_back(fmt::format("timed and checked on {} of the pairs; the times are scaled to all",
                                format_share(result.share_timed)));
  }
  if (result.clock == "host" && result.kernel.name != "reference" &&
      result.settings.task == "map" && !result.smoke) {
    lines.emplace_back("kernel timed by the host's clock");
  }
  lines.insert(lines.end(), result.notes.begin(), result.notes.end());
  std::erase(lines, "");
  return lines;
}

std::string limit_line(const LimitRecord& limit) {
  return fmt::format("limit: {}, from {} and {}", format_rate(limit.pairs_per_second(), "pairs/s"),
                     format_rate(limit.rsqrt_per_second, " reciprocal square roots/s"),
                     format_rate(limit.fma_per_second, " multiply-adds/s"));
}

std::string workload_section(const Results& results, Detail detail) {
  const Result& first = results.front();
  TextTable table(
      {{""},
       {"kernel time", Align::right},
       {"solve time", Align::right},
       {first.settings.potential == "short" && !first.smoke ? "rate" : "L2 error", Align::right},
       {"of limit", Align::right},
       {"spread", Align::right},
       {"repeats", Align::right},
       {"verified"}});
  for (const Results& of_device : group_by(results, heading)) {
    table.add_line(heading(of_device.front()));
    std::optional<LimitRecord> limit;
    for (const Result& result : of_device) {
      table.add_row(figures(result));
      for (const std::string& remark : remarks(result, detail)) table.add_line("    " + remark);
      if (result.limit) limit = result.limit;
    }
    if (detail == Detail::brief) continue;
    if (limit) table.add_line("  " + limit_line(*limit));
    table.add_line("  " + titled("runtime:", runtime_name(of_device.front().device)));
  }
  return join({printable(workload_title(first) + ": " + workload_size(first.workload)),
               printable(settings_list(first.settings))},
              "\n") +
         "\n\n" + table.str(2);
}

// Scripts read this, so a score has one unit, three digits, and no separator or exponent.
std::string headline(const Score& score) {
  if (score.unit != Score::Unit::pairs) return "Time: " + score_text(score);
  const double rate = score.per_second / 1e9;
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(rate)));
  const double last_digit = std::pow(10, -decimals);
  return fmt::format("Score: {:.{}f} Gpairs/s", std::round(rate / last_digit) * last_digit,
                     std::max(decimals, 0));
}

// A score may be quoted alone, so its line says all that sets it apart from a default run's. A
// device that computed any wrong map gets none.
std::string score_line(const Comparison& comparison, std::size_t device) {
  const std::string& name = comparison.devices[device].name;
  std::string failure, reason;
  for (const Section& section : comparison.sections) {
    for (const Measurement& result : section.measurements) {
      if (result.device != device || result.is_ranked()) continue;
      if (result.has_score() && result.runs.front().smoke) {
        if (failure.empty()) reason = "Passed the smoke test on " + name;
        continue;
      }
      failure = fmt::format("{} on {}", result.kernel, workload_title(result.runs.front()));
      reason = fmt::format("No score on {}: {}: {}", name, failure, result.why_unranked);
      if (result.runs.front().verification.solves_wrong > 0) return reason;
    }
  }
  const Section& section = comparison.sections[comparison.leaderboard.value_or(0)];
  for (const Standing& standing : section.ranking) {
    const Measurement& best = section.measurements[standing.best];
    if (best.device != device) continue;
    const Result& run = best.runs.front();
    const std::string work =
        join({workload_title(run),
              run.settings == default_work.settings ? "" : settings_list(run.settings)});
    return join({fmt::format("{} on {}, verified", headline(best.score), name),
                 is_default_work(run) ? "" : "not the default workload: " + work, marks_of(best),
                 titled("no score for", failure)},
                "; ");
  }
  return reason.empty() ? "No score on " + name : reason;
}

std::string table_text(const Report& report, Detail detail) {
  if (report.results.empty()) return "No results.\n";
  std::vector<std::string> parts;
  for (const Results& results : group_by(report.results, work_of))
    parts.push_back(workload_section(results, detail));
  const Comparison comparison = compare({.sides = {{.runs = {report}}}});
  std::string scores;
  for (std::size_t i = 0; i < comparison.devices.size(); ++i)
    scores += printable(score_line(comparison, i)) + '\n';
  return join({join(parts, "\n"), findings_text(comparison), scores}, "\n");
}

}  // namespace

std::string result_table(const Report& report) {
  return table_text(report, Detail::brief);
}

std::string verbose_result_table(const Report& report) {
  return table_text(report, Detail::verbose);
}

}  // namespace cutcp::bench
