#include "bench/report/tables.hpp"

#include <set>

#include "bench/compare/comparison_wording.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/style.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

Markup ratio_cell(const std::optional<Relation>& relation, Ratio Relation::*time) {
  if (!relation) return Markup("<td></td>");
  const Ratio& ratio = (*relation).*time;
  const Finding found = finding(ratio, relation->contender);
  const char* kind = ratio.slower() ? "slower" : ratio.faster() ? "faster" : "noise";
  return Markup("<td class='finding {}'>{}<small>{}</small></td>", kind, found.words,
                found.interval);
}

Markup time_cells(const Standing& standing) {
  const Measurement& measurement = standing.measurement;
  if (!measurement.has_score()) {
    return Markup("<td colspan='4' class='fault'>no score, {}</td>", measurement.fault);
  }
  return Markup("<td class='number'>{}</td>{}<td class='number'>{}</td>{}",
                format_seconds(measurement.kernel_time.seconds),
                ratio_cell(standing.relation, &Relation::kernel_time),
                format_seconds(measurement.solve_time.seconds),
                ratio_cell(standing.relation, &Relation::solve_time));
}

Markup small_lines(const std::set<std::string>& lines) {
  Markup markup;
  for (const std::string& line : lines) markup += Markup("<small>{}</small>", line);
  return markup;
}

std::string counted(int count, const char* unit) {
  return count > 0 ? fmt::format("{} {}", count, unit) : "";
}

Markup device_cell(const Contender& contender, std::size_t index) {
  const DeviceRecord& device = contender.device;
  const auto bytes = static_cast<double>(device.memory_bytes);
  return Markup("<td>{}{}<small>{}</small><small>{}</small></td>", badge(index), contender.name,
                join({device.type, counted(device.compute_units, "compute units"),
                      counted(device.clock_mhz, "MHz"), bytes > 0 ? format_bytes(bytes) : ""}),
                runtime_name(device));
}

Markup side_cell(const Side& side) {
  std::set<std::string> dates;
  std::set<std::string> hosts;
  for (const Report& run : side.runs) {
    dates.insert(join({run.date, run.version.empty() ? "" : "cutcp " + run.version}));
    hosts.insert(join({run.host.processor, counted(run.host.threads, "threads"), run.host.system,
                       run.host.compiler}));
  }
  return Markup("<td>{}{}{}</td>", side_summary(side), small_lines(dates), small_lines(hosts));
}

Markup kernels_cell(const Comparison& comparison, std::size_t contender) {
  std::set<std::string> kernels;
  for (const Problem& problem : comparison.problems) {
    for (const Measurement& measurement : problem.measurements) {
      if (measurement.contender != contender) continue;
      for (const Result& run : measurement.runs) {
        const KernelRecord& kernel = run.kernel;
        kernels.insert(join({variant_name(kernel), kernel.source_hash, parameter_list(kernel),
                             kernel.tuned ? "tuned" : "", user_changes(kernel)},
                            " · "));
      }
    }
  }
  return Markup("<td>{}</td>", small_lines(kernels));
}

}  // namespace

Markup ratio_table(const Problem& problem, const Comparison& comparison) {
  Markup rows;
  for (const Ranking& ranking : problem.rankings) {
    rows += Markup("<tr><th colspan='5'>{}</th></tr>\n", ranking.title);
    for (const Standing& standing : ranking.standings) {
      const Measurement& measurement = standing.measurement;
      rows +=
          Markup("<tr><td>{}{} <span class='variant'>{}</span></td>{}</tr>\n",
                 badge(measurement.contender), comparison.contenders[measurement.contender].name,
                 variant_name(measurement.kernel()), time_cells(standing));
    }
  }
  return Markup(R"(<section><h3>Times and ratios</h3>
<table class='ruled'><thead><tr><th style='width:40%'></th><th class='number'>kernel</th>
<th>ratio and 95% interval</th><th class='number'>solve</th><th>ratio and 95% interval</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                rows);
}

Markup provenance_table(const Comparison& comparison) {
  Markup rows;
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    const Contender& contender = comparison.contenders[i];
    rows += Markup("<tr>{}{}{}</tr>\n", device_cell(contender, i),
                   side_cell(comparison.sides[contender.side]), kernels_cell(comparison, i));
  }
  return Markup(R"(<section><table class='ruled provenance'>
<thead><tr><th>device</th><th>files and host</th><th>kernels, source hashes and parameters</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                rows);
}

}  // namespace cutcp::bench
