// A comparison as one HTML page: its look, its tables and its order.
#include <algorithm>
#include <set>

#include "bench/records/wording.hpp"
#include "bench/report/markup.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// Braces are doubled, as in any pattern.
constexpr char style_sheet[] = R"(
:root {{ color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --soft: #5d6778;
  --rule: #e2e5eb; --good: #11733f; --bad: #b3261e; }}
@media (prefers-color-scheme: dark) {{ :root {{ --page: #12151b; --card: #1b2029; --ink: #e6e9ef;
  --soft: #9aa4b5; --rule: #2e3542; --good: #62cf93; --bad: #ff8d85; }} }}
.c0 {{ --c: #2f6fd0; }} .c1 {{ --c: #d9700f; }} .c2 {{ --c: #17907a; }} .c3 {{ --c: #a24fb8; }}
.c4 {{ --c: #cf4560; }} .c5 {{ --c: #7a8a1c; }} .c6 {{ --c: #2592b8; }} .c7 {{ --c: #8d6a4e; }}
.kernel {{ --c: #46536b; }} .binning {{ --c: #e3b341; }} .upload {{ --c: #b79ae0; }}
.download {{ --c: #62bfae; }} .other {{ --c: #c3c9d4; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ margin: 0 auto; max-width: 1080px; padding: 32px 20px 48px; background: var(--page);
  color: var(--ink); font: 15px/1.45 system-ui, "Segoe UI", Lato, Helvetica, sans-serif; }}
h1 {{ margin: 0; font-size: 28px; }}
h3 {{ margin: 0; font-size: 16px; }}
h3, p, li, summary, td {{ overflow-wrap: anywhere; }}
p {{ margin: 2px 0 10px; color: var(--soft); }}
ul {{ margin: 6px 0 0; padding-left: 20px; }}
small, .variant {{ color: var(--soft); font-size: 13px; font-weight: 400; }}
section {{ margin-top: 14px; padding: 16px 20px; overflow-x: auto; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px; }}
section p {{ font-size: 13.5px; }}
summary {{ margin-top: 30px; cursor: pointer; font-size: 21px; font-weight: 700; }}
.badge {{ display: inline-block; min-width: 20px; margin-right: 7px; padding: 0 4px;
  border-radius: 5px; background: var(--c); color: #fff; font-size: 12px; font-weight: 700;
  line-height: 20px; text-align: center; }}
.notes {{ border-left: 4px solid #e3b341; }}
table {{ width: 100%; border-collapse: collapse; font-size: 14px;
  font-variant-numeric: tabular-nums; }}
th, td {{ padding: 6px 14px 6px 0; text-align: left; }}
thead th {{ color: var(--soft); font-size: 12.5px; font-weight: 600; }}
tbody th {{ padding-top: 12px; }}
.ruled td {{ border-top: 1px solid var(--rule); vertical-align: top; }}
.ruled td small {{ display: block; }}
.times, .provenance {{ min-width: 860px; }} .provenance {{ table-layout: fixed; }}
.chart td {{ padding-block: 4px; }}
.name {{ width: 38%; }} .bars {{ width: 30%; }} .wide {{ width: 55%; }}
.place {{ display: inline-block; min-width: 2.3em; color: var(--soft); }}
.bars div {{ min-width: 1px; height: 13px; border-radius: 0 3px 3px 0; background: var(--c); }}
.bars .portable {{ height: 4px; margin-top: 2px; opacity: 0.55; }}
.number {{ text-align: right; white-space: nowrap; }}
.finding, .key {{ white-space: nowrap; }}
.faster, .passed {{ color: var(--good); font-weight: 600; }}
.slower, .fault, .regressed {{ color: var(--bad); font-weight: 600; }}
.noise {{ color: var(--soft); }}
.key {{ margin-right: 12px; }}
.key::before {{ content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  border-radius: 2px; background: var(--c); }}
svg {{ display: block; width: 100%; overflow: visible; }}
svg text {{ fill: var(--soft); font-size: 12px; font-weight: 400; }}
svg rect, svg circle {{ fill: var(--c); }}
svg line {{ stroke: var(--rule); }}
svg .step {{ stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 4 3; }}
svg polyline {{ fill: none; stroke: var(--c); stroke-width: 2; vector-effect: non-scaling-stroke; }}
.dashed polyline {{ stroke-dasharray: 9 4; }} .dotted polyline {{ stroke-dasharray: 2 5; }}
.phases text {{ fill: #1b2230; }} .phases .on-kernel {{ fill: #fff; }}
.plots {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(270px, 1fr)); gap: 0 16px; }}
figure {{ margin: 8px 4px 26px 62px; }}
figcaption {{ margin-bottom: 8px; color: var(--soft); font-size: 13px; }}
.legend {{ columns: 2 380px; margin-top: 8px; font-size: 14px; line-height: 26px; }}
.legend svg {{ display: inline; width: 44px; }}
@media (max-width: 760px) {{ body {{ padding: 16px 8px; }} section {{ padding: 12px; }}
  .chart thead {{ display: none; }}
  .chart tr, .verdicts tr {{ display: flex; flex-wrap: wrap; padding-block: 5px; }}
  .chart td {{ padding-block: 1px; }} .chart .name, .chart .bars {{ width: 100%; padding-right: 0; }}
  .verdicts td {{ width: 100%; padding: 0; }} .verdicts td + td {{ border: 0; }}
  .chart .number::before {{ content: attr(data-title) " "; color: var(--soft); }} }}
)";

Markup listed(const std::string& title, const std::vector<std::string>& lines) {
  Markup items;
  for (const std::string& line : lines) items += Markup("<li>{}</li>\n", line);
  return Markup("<section class='notes'><h3>{}</h3><ul>{}</ul></section>\n", title, items);
}

Markup leaderboard_section(const Comparison& comparison) {
  if (!comparison.leaderboard) return {};
  const Section& section = comparison.sections[*comparison.leaderboard];
  const std::string unranked = unranked_line(section, comparison);
  Markup markup = ranking_chart(section, comparison);
  if (!unranked.empty()) markup += Markup("<p class='fault'>{}</p>\n", unranked);
  return markup;
}

Markup verdicts(const Comparison& comparison) {
  Markup rows;
  for (const Verdict& verdict : sorted_verdicts(comparison)) {
    rows += Markup("<tr><td class='finding {0}'>{0}</td><td>{1}</td><td>{2}</td></tr>\n",
                   name_of(verdict.outcome), verdict_subject(verdict, comparison),
                   verdict_detail(verdict));
  }
  return Markup("<section><h3>{}</h3><table class='ruled verdicts'>{}</table></section>\n",
                gate_summary(comparison), rows);
}

Markup findings(const Comparison& comparison) {
  Markup markup;
  if (comparison.options.has_gate()) markup += verdicts(comparison);
  std::vector<std::string> slow;
  slow.reserve(comparison.screening.slow.size());
  for (const SlowDevice& device : comparison.screening.slow) {
    slow.push_back(slow_line(device, comparison));
  }
  const std::string screening = screening_summary(comparison);
  if (!screening.empty()) markup += listed(screening, slow);
  if (!comparison.notes.empty()) markup += listed("Before you trust a ratio", comparison.notes);
  return markup;
}

Markup time_cells(const Section& section, const Row& row, Part part) {
  const Measurement& measurement = section.measurements[row.measurement];
  if (!measurement.times.contains(part)) return Markup("<td></td><td></td>");
  const Ratio ratio = row.ratios.contains(part) ? row.ratios.at(part) : Ratio();
  const RatioText text = ratio_text(section, row, part);
  const bool has_pairs = part == Part::kernel && measurement.score.unit == Score::Unit::pairs;
  return Markup(
      "<td class='number'>{}<small>{}</small></td><td class='finding {}'>{}<small>{}</small></td>",
      format_seconds(measurement.seconds(part)), has_pairs ? score_text(measurement.score) : "",
      ratio.slower()   ? "slower"
      : ratio.faster() ? "faster"
                       : "noise",
      text.words, text.interval);
}

Markup ratio_table(const Section& section, const Comparison& comparison) {
  constexpr std::array parts{Part::kernel, Part::solve, Part::compile};
  Markup titles, rows;
  for (const Part part : parts) {
    titles += Markup("<th class='number'>{}</th><th>ratio, 95% interval</th>", name_of(part));
  }
  for (const KernelClass& kernels : section.classes) {
    rows += Markup("<tr><th colspan='7'>{}</th></tr>\n", kernels.title);
    for (const Row& row : kernels.rows) {
      const Measurement& measurement = section.measurements[row.measurement];
      Markup cells;
      for (const Part part : parts) cells += time_cells(section, row, part);
      if (!measurement.has_score()) {
        cells = Markup("<td colspan='6' class='fault'>no score, {}</td>", measurement.fault);
      }
      rows += Markup("<tr><td>{}</td>{}</tr>\n", name_of(measurement, comparison), cells);
    }
  }
  return Markup(R"(<section><h3>Times and ratios</h3>
<table class='ruled times'><thead><tr><th></th>{}</tr></thead><tbody>{}</tbody></table></section>
)",
                titles, rows);
}

// The details of many devices would bury all else, so they start folded.
Markup details(const std::string& title, const Markup& content, const Comparison& comparison) {
  constexpr std::size_t most_devices_unfolded = 12;
  return Markup("<details{}><summary>{}</summary>\n{}</details>\n",
                comparison.devices.size() <= most_devices_unfolded ? " open" : "", title, content);
}

Markup sections(const Comparison& comparison) {
  Markup markup;
  for (std::size_t i = 0; i < comparison.sections.size(); ++i) {
    const Section& section = comparison.sections[i];
    const Markup content(
        "<p>{}<br>{}</p>\n{}{}{}{}",
        join({workload_size(section.workload), settings_list(section.settings),
              section.workload.hash.empty() ? "" : "input " + section.workload.hash},
             " · "),
        section.why_apart,
        i == comparison.leaderboard ? Markup() : ranking_chart(section, comparison),
        sustained_plots(section, comparison), solve_chart(section, comparison),
        ratio_table(section, comparison));
    markup += details(section.title, content, comparison);
  }
  return markup;
}

Markup small_lines(const std::set<std::string>& lines) {
  Markup markup;
  for (const std::string& line : lines) markup += Markup("<small>{}</small>", line);
  return markup;
}

std::string counted(int count, const char* unit) {
  return count > 0 ? fmt::format("{} {}", count, unit) : "";
}

Markup device_cell(const ComparedDevice& compared, std::size_t index) {
  const DeviceRecord& device = compared.record;
  const auto bytes = static_cast<double>(device.memory_bytes);
  return Markup("<td>{}{}<small>{}</small><small>{}</small></td>", badge(index), compared.name,
                join({device.type, counted(device.compute_units, "compute units"),
                      counted(device.clock_mhz, "MHz"), bytes > 0 ? format_bytes(bytes) : ""}),
                runtime_name(device));
}

Markup side_row(const Side& side) {
  std::set<std::string> dates;
  std::set<std::string> hosts;
  for (const Report& run : side.runs) {
    dates.insert(join({run.date, run.version.empty() ? "" : "cutcp " + run.version}));
    hosts.insert(join({run.host.processor, counted(run.host.threads, "threads"), run.host.system,
                       run.host.compiler}));
  }
  return Markup("<tr><td colspan='2'><b>{}</b>{}{}</td></tr>\n", side_summary(side),
                small_lines(dates), small_lines(hosts));
}

// By device.
std::vector<std::set<std::string>> kernel_lines(const Comparison& comparison) {
  std::vector<std::set<std::string>> lines(comparison.devices.size());
  for (const Section& section : comparison.sections) {
    for (const Measurement& measurement : section.measurements) {
      for (const Result& run : measurement.runs) {
        const KernelRecord& kernel = run.kernel;
        lines[measurement.device].insert(
            join({variant_name(kernel), kernel.source_hash, parameter_list(kernel),
                  kernel.tuned ? "tuned" : "", user_changes(kernel)},
                 " · "));
      }
    }
  }
  return lines;
}

Markup provenance(const Comparison& comparison) {
  const std::vector<ComparedDevice>& devices = comparison.devices;
  const std::vector<std::set<std::string>> kernels = kernel_lines(comparison);
  Markup rows;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (i == 0 || devices[i].side != devices[i - 1].side) {
      rows += side_row(comparison.sides[devices[i].side]);
    }
    rows += Markup("<tr>{}<td>{}</td></tr>\n", device_cell(devices[i], i), small_lines(kernels[i]));
  }
  const Markup content(R"(<p><b>best</b> is a device's fastest optimized kernel, <b>portable</b> its
fastest without vendor instructions, and <b>classic</b> one untuned source for all vendors. The limit
is what the device's own square roots and multiply-adds allow, as measured in the same run. {}</p>
<section><table class='ruled provenance'>
<thead><tr><th>files, host and device</th><th>kernels, source hashes and parameters</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                       interval_explanation(), rows);
  return details("Provenance and method", content, comparison);
}

Markup comparison_body(const Comparison& comparison) {
  return Markup(R"(<p>A Coulomb potential, summed on a lattice with OpenCL. A pair is an atom and a
lattice point within the cutoff. Only results that were verified against a float64 reference have a
score.</p>
{}{}{}{}{})",
                leaderboard_section(comparison), findings(comparison), scaling_plots(comparison),
                sections(comparison), provenance(comparison));
}

Markup history_body(const Comparison& comparison) {
  Markup stepped, level;
  for (const Series& series : comparison.history) {
    (series.steps.empty() ? level : stepped) += history_plot(series, comparison);
  }
  return Markup("<p>{} Each dot is a run; lower is faster.</p>\n{}{}", history_summary(comparison),
                stepped, level);
}

}  // namespace

std::string to_html(const Comparison& comparison) {
  const bool history = comparison.options.history;
  const Markup page(R"(<!DOCTYPE html>
<html lang='en'><head><meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>cutcp benchmark {0}</title><style>{1}</style></head>
<body><h1>cutcp benchmark {0}</h1>
{2}</body></html>
)",
                    history ? "history" : "comparison", Markup(style_sheet),
                    history ? history_body(comparison) : comparison_body(comparison));
  return page.str();
}

}  // namespace cutcp::bench
