// A comparison as one HTML page: its look and its order. It opens with the leaderboard, and all
// else is folded away.
#include <set>

#include "bench/report/markup.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// Braces are doubled, as in any pattern.
constexpr char style_sheet[] = R"(
:root {{ color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --soft: #5d6778;
  --rule: #e2e5eb; --bad: #b3261e; --c: #2f6fd0; }}
@media (prefers-color-scheme: dark) {{ :root {{ --page: #12151b; --card: #1b2029; --ink: #e6e9ef;
  --soft: #9aa4b5; --rule: #2e3542; --bad: #ff8d85; }} }}
.c1 {{ --c: #d9700f; }} .c2 {{ --c: #17907a; }} .c3 {{ --c: #a24fb8; }} .c4 {{ --c: #cf4560; }}
.c5 {{ --c: #7a8a1c; }} .c6 {{ --c: #52c0e6; }} .c7 {{ --c: #8d6a4e; }}
.kernel {{ --c: #7fa9e8; }} .binning {{ --c: #e3b341; }} .upload {{ --c: #c9a3e6; }}
.download {{ --c: #62bfae; }} .other {{ --c: #c3c9d4; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ margin: 0 auto; max-width: 1200px; padding: 20px; background: var(--page); color: var(--ink);
  font: 15px/1.35 -apple-system, "Segoe UI", Lato, system-ui, sans-serif; overflow-wrap: anywhere; }}
h1 {{ margin: 0; font-size: 26px; }} h3 {{ margin: 0; font-size: 17px; }}
p {{ margin: 2px 0 8px; color: var(--soft); font-size: 13.5px; }}
ul {{ margin: 0; padding-left: 20px; font-size: 14px; }}
small {{ display: block; color: var(--soft); font-size: 12px; }}
mark:not(:empty) {{ padding: 1px 5px; border-radius: 4px; background: #fbe7ad; color: #1b2230; }}
section {{ margin: 10px 0; padding: 14px 20px; overflow-x: auto; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px; }}
summary {{ padding: 5px 0; cursor: pointer; font-weight: 600; }}
table {{ width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 3px 12px 3px 0; text-align: left; }}
th {{ color: var(--soft); font-size: 12.5px; font-weight: 600; overflow-wrap: normal; }}
td:first-child {{ white-space: pre-wrap; overflow-wrap: normal; }}
.across {{ border-top: 1px solid var(--rule); }}
.number {{ padding: 3px 0 3px 12px; text-align: right; white-space: nowrap; }}
.number + :not(.number) {{ padding-left: 16px; }}
.fault {{ color: var(--bad); }}
.board {{ table-layout: fixed; }} .board td {{ border-top: 1px solid var(--rule); }}
.board th:first-child {{ width: 42px; }} .board th:nth-child(3) {{ width: 25%; }}
.board .number {{ width: 76px; white-space: normal; color: var(--soft); font-size: 12px; }}
.board td.number::first-line {{ color: var(--ink); font-size: 15px; }}
.board td:nth-child(4)::first-line {{ font-weight: 700; }}
.bar {{ height: 15px; margin: 2px 0; border-radius: 0 3px 3px 0; background: var(--c); }}
.best {{ min-width: 2px; }} .portable {{ height: 4px; opacity: 0.5; }}
.phases {{ display: flex; min-width: 45vw; max-width: 560px; color: #1b2230; font-size: 12px; }}
.phases div {{ background: var(--c); line-height: 20px; text-align: center; white-space: nowrap; }}
.key::before {{ content: ""; display: inline-block; width: 10px; height: 10px; margin: 0 6px;
  border-radius: 2px; background: var(--c); }}
svg {{ display: block; width: 100%; overflow: visible; }}
svg text {{ fill: var(--soft); font-size: 12px; }} svg circle {{ fill: var(--c); }}
svg line {{ stroke: var(--rule); }}
svg .step {{ stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 4 3; }}
svg polyline {{ fill: none; stroke: var(--c); stroke-width: 2; vector-effect: non-scaling-stroke; }}
.plots {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(270px, 1fr)); gap: 0 16px; }}
figure {{ margin: 8px 4px 26px 62px; }}
figcaption {{ margin-bottom: 8px; color: var(--soft); font-size: 13px; }}
.legend {{ columns: 2 380px; font-size: 14px; line-height: 24px; }}
@media (max-width: 1000px) {{ .board tr > :nth-child(n+5) {{ display: none; }} }}
@media (max-width: 600px) {{ body {{ padding: 8px; }} section {{ padding: 12px; }} }}
)";

// A gate or a screening that failed is open.
Markup findings(const Comparison& comparison) {
  Markup markup;
  for (Table table : {gate_table(comparison), screening_table(comparison)}) {
    if (table.title.empty()) continue;
    const std::string summary = std::exchange(table.title, "Findings");
    markup += fold(summary, html(table), comparison.failed);
  }
  if (comparison.notes.empty()) return markup;
  return markup += fold(count_of(comparison.notes.size(), "note"),
                        html({.title = "Before you trust a ratio", .remarks = comparison.notes}));
}

Markup sections(const Comparison& comparison) {
  Markup markup;
  for (std::size_t i = 0; i < comparison.sections.size(); ++i) {
    const Section& section = comparison.sections[i];
    markup +=
        fold("Details of " + section.title,
             Markup("<p>{}</p>\n{}{}{}{}",
                    join({titled("Input", section.workload.hash), section.why_apart}, ". "),
                    i == comparison.leaderboard ? Markup() : ranking_chart(section, comparison),
                    sustained_plots(section, comparison), solve_chart(section, comparison),
                    html(times_table(section, comparison))));
  }
  return markup;
}

// Where each file comes from, and all that ran for it.
Table provenance(const Comparison& comparison) {
  Table table{"Hosts and kernels", {{"device"}, {"kernel"}}};
  for (const Side& side : comparison.sides) {
    for (std::size_t i = 0; i < side.runs.size(); ++i) {
      const auto& [version, date, label, host, results] = side.runs[i];
      table.rows.push_back({join({side.run_names[i], date, titled("cutcp", version), host.processor,
                                  host.system, host.compiler})});
      std::set<Cells> rows;
      for (const Result& result : results) {
        const DeviceRecord& device = result.device;
        const auto bytes = static_cast<double>(device.memory_bytes);
        rows.insert(
            {join({device_name(device), clock_of(device), bytes > 0 ? format_bytes(bytes) : ""}),
             join({variant_name(result.kernel), titled("source", result.kernel.source_hash),
                   parameter_list(result.kernel), result.kernel.tuned ? "tuned" : ""})});
      }
      table.rows.insert(table.rows.end(), rows.begin(), rows.end());
    }
  }
  return table;
}

Markup comparison_body(const Comparison& comparison) {
  const std::optional<std::size_t> leaderboard = comparison.leaderboard;
  const Markup method(R"(<p>The <b>score</b> is that of a device's fastest optimized kernel, and
<b>portable</b> that of its fastest without vendor instructions. <b>classic</b> is one untuned source
for all vendors. The <b>limit</b> is what the device's own square roots and multiply-adds allow, as
measured in the same run. <b>Sustained</b> and <b>efficiency</b> are measured under a long load. {}</p>
{}{})",
                      interval_explanation(), html(device_table(comparison)),
                      html(provenance(comparison)));
  return Markup(
      R"(<p>The Coulomb potential of a molecule, summed on a lattice with OpenCL and verified
against float64. A pair is an atom and a lattice point within the cutoff.<br>Longer bars are faster.
The thin bar is the portable kernel, which uses no vendor instructions.</p>
{}{}{}{}{})",
      leaderboard ? ranking_chart(comparison.sections[*leaderboard], comparison)
                  : Markup("<p class='fault'>No result has a rank.</p>\n"),
      findings(comparison), fold("Scaling with size", scaling_plots(comparison)),
      sections(comparison), fold("Method, files and devices", method));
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
<title>cutcp {0}</title><style>{1}</style></head>
<body><h1>cutcp {0}</h1>
{2}</body></html>
)",
                    history ? "history" : "leaderboard", Markup(style_sheet),
                    history ? history_body(comparison) : comparison_body(comparison));
  return page.str();
}

}  // namespace cutcp::bench
