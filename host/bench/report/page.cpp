// A comparison as one HTML page: its look, its tables and its order.
#include <algorithm>
#include <set>

#include "bench/records/wording.hpp"
#include "bench/report/views.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// Braces are doubled, as in any pattern.
constexpr char style_sheet[] = R"(
:root {{ color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --soft: #5d6778;
  --rule: #e2e5eb; --track: #eef0f4; --good: #11733f; --bad: #b3261e; }}
@media (prefers-color-scheme: dark) {{ :root {{ --page: #12151b; --card: #1b2029; --ink: #e6e9ef;
  --soft: #9aa4b5; --rule: #2e3542; --track: #262c38; --good: #62cf93; --bad: #ff8d85; }} }}
.c0 {{ --c: #2f6fd0; }} .c1 {{ --c: #d9700f; }} .c2 {{ --c: #17907a; }} .c3 {{ --c: #a24fb8; }}
.c4 {{ --c: #cf4560; }} .c5 {{ --c: #7a8a1c; }} .c6 {{ --c: #2592b8; }} .c7 {{ --c: #8d6a4e; }}
.kernel {{ --c: #46536b; }} .binning {{ --c: #e3b341; }} .upload {{ --c: #b79ae0; }}
.download {{ --c: #62bfae; }} .other {{ --c: #c3c9d4; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ margin: 0 auto; max-width: 1080px; padding: 32px 20px 48px; background: var(--page);
  color: var(--ink); font: 15px/1.45 system-ui, "Segoe UI", Lato, Helvetica, sans-serif; }}
h1 {{ margin: 0; font-size: 28px; }}
h2 {{ margin: 36px 0 2px; font-size: 21px; }}
h3 {{ margin: 0; font-size: 16px; }}
h2, p, li, .card {{ overflow-wrap: anywhere; }}
p {{ margin: 2px 0 10px; color: var(--soft); }}
small, .variant {{ color: var(--soft); font-size: 13px; font-weight: 400; }}
section, .card {{ background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
  padding: 16px 20px; break-inside: avoid; }}
section {{ margin-top: 14px; overflow-x: auto; }}
section p {{ font-size: 13.5px; }}
.cards {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)); gap: 14px;
  margin-top: 18px; }}
.card {{ display: flex; flex-direction: column; border-top: 4px solid var(--c); }}
.card small {{ display: block; }}
.score {{ margin-top: auto; padding-top: 8px; font-size: 27px; font-weight: 700; }}
.badge {{ display: inline-block; min-width: 20px; margin-right: 7px; padding: 0 4px;
  border-radius: 5px; background: var(--c); color: #fff; font-size: 12px; font-weight: 700;
  line-height: 20px; text-align: center; }}
.notes {{ border-left: 4px solid #e3b341; }}
.notes ul {{ margin: 6px 0 0; padding-left: 20px; }}
table {{ width: 100%; min-width: 720px; border-collapse: collapse; font-size: 14px;
  font-variant-numeric: tabular-nums; }}
th, td {{ padding: 6px 14px 6px 0; text-align: left; }}
thead th {{ color: var(--soft); font-size: 12.5px; font-weight: 600; }}
tbody th {{ padding-top: 12px; }}
.ruled td {{ border-top: 1px solid var(--rule); vertical-align: top; }}
.ruled td small {{ display: block; }}
.chart, .provenance {{ table-layout: fixed; overflow-wrap: anywhere; }}
.chart td {{ padding-block: 3px; }}
.number {{ text-align: right; white-space: nowrap; }}
.finding {{ white-space: nowrap; }}
.faster {{ color: var(--good); font-weight: 600; }}
.slower, .fault {{ color: var(--bad); font-weight: 600; }}
.noise {{ color: var(--soft); }}
.key {{ margin-right: 16px; }}
.key::before {{ content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  border-radius: 2px; background: var(--c); }}
svg {{ display: block; width: 100%; overflow: visible; }}
svg text {{ fill: var(--soft); font-size: 12px; font-weight: 400; }}
svg rect, svg circle {{ fill: var(--c); }}
svg .track {{ fill: var(--track); }}
svg line {{ stroke: var(--rule); }}
svg polyline {{ fill: none; stroke: var(--c); stroke-width: 2.5; }}
.phases text {{ fill: #1b2230; }} .phases .on-kernel {{ fill: #fff; }}
.plot {{ min-width: 720px; }} .plot g {{ opacity: 0.8; }}
.legend {{ columns: 2 380px; margin-top: 8px; font-size: 14px; line-height: 26px; }}
.legend div {{ overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }}
.legend svg {{ display: inline; width: 44px; }}
)";

// The section that most devices have a score in, and of those the largest.
const Section& headline_section(const Comparison& comparison) {
  return *std::ranges::max_element(comparison.sections, {}, [](const Section& section) {
    return std::pair(leading_measurements(section).size(), section.workload.pairs);
  });
}

Markup headline_score(const Section& section, const Measurement* measurement) {
  if (measurement == nullptr) {
    return Markup("<div class='score'>-</div><small>no score on {}</small>", section.workload.name);
  }
  const std::optional<double> share = measurement->share_of_limit;
  return Markup("<div class='score'>{} <span class='variant'>pairs</span></div><small>{}</small>",
                format_rate(measurement->pairs_per_second),
                join({section.workload.name, measurement->kernel,
                      share ? format_share(share) + " of limit" : ""},
                     " · "));
}

Markup cards(const Comparison& comparison) {
  if (comparison.sections.empty()) return {};
  const Section& section = headline_section(comparison);
  auto leading = leading_measurements(section);
  Markup markup;
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    const ComparedDevice& compared = comparison.devices[i];
    markup +=
        Markup("<div class='card {}'><h3>{}{}</h3><small>{}</small>{}</div>\n", color_class(i),
               badge(i), compared.name, side_summary(comparison.sides[compared.side]),
               headline_score(section, leading[i]));
  }
  return Markup("<div class='cards'>{}</div>\n", markup);
}

Markup notes(const Comparison& comparison) {
  if (comparison.notes.empty()) return {};
  Markup items;
  for (const std::string& note : comparison.notes) items += Markup("<li>{}</li>\n", note);
  return Markup("<section class='notes'><h3>Before you trust a ratio</h3><ul>{}</ul></section>\n",
                items);
}

Markup time_cells(const Section& section, const Row& row) {
  const Measurement& measurement = section.measurements[row.measurement];
  if (!measurement.has_score()) {
    return Markup("<td colspan='4' class='fault'>no score, {}</td>", measurement.fault);
  }
  const auto cells = [&](const Estimate& time, const Ratio& ratio) {
    const RatioText text = ratio_text(section, row, ratio);
    const char* kind = ratio.slower() ? "slower" : ratio.faster() ? "faster" : "noise";
    const Markup cell("<td class='finding {}'>{}<small>{}</small></td>", kind, text.words,
                      text.interval);
    return Markup("<td class='number'>{}</td>{}", format_seconds(time.seconds),
                  row.against ? cell : Markup("<td></td>"));
  };
  return cells(measurement.kernel_time, row.kernel_time) +=
         cells(measurement.solve_time, row.solve_time);
}

Markup ratio_table(const Section& section, const Comparison& comparison) {
  Markup rows;
  for (const KernelClass& kernels : section.classes) {
    rows += Markup("<tr><th colspan='5'>{}</th></tr>\n", kernels.title);
    for (const Row& row : kernels.rows) {
      const Measurement& measurement = section.measurements[row.measurement];
      rows += Markup("<tr><td>{}{} <span class='variant'>{}</span></td>{}</tr>\n",
                     badge(measurement.device), comparison.devices[measurement.device].name,
                     measurement.kernel, time_cells(section, row));
    }
  }
  return Markup(R"(<section><h3>Times and ratios</h3>
<table class='ruled'><thead><tr><th style='width:40%'></th><th class='number'>kernel</th>
<th>ratio and 95% interval</th><th class='number'>solve</th><th>ratio and 95% interval</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                rows);
}

Markup sections(const Comparison& comparison) {
  Markup markup;
  for (const Section& section : comparison.sections) {
    markup +=
        Markup("<h2>{} <small>{}</small></h2>\n<p>{}<br>{}</p>\n{}{}{}", section.workload.name,
               section.workload.hash.empty() ? "" : "input " + section.workload.hash,
               join({workload_size(section.workload), settings_list(section.settings)}, " · "),
               section.why_apart, throughput_chart(section, comparison),
               solve_chart(section, comparison), ratio_table(section, comparison));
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

Markup kernels_cell(const Comparison& comparison, std::size_t device) {
  std::set<std::string> kernels;
  for (const Section& section : comparison.sections) {
    for (const Measurement& measurement : section.measurements) {
      if (measurement.device != device) continue;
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

Markup provenance_table(const Comparison& comparison) {
  Markup rows;
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    const ComparedDevice& compared = comparison.devices[i];
    rows += Markup("<tr>{}{}{}</tr>\n", device_cell(compared, i),
                   side_cell(comparison.sides[compared.side]), kernels_cell(comparison, i));
  }
  return Markup(R"(<section><table class='ruled provenance'>
<thead><tr><th>device</th><th>files and host</th><th>kernels, source hashes and parameters</th></tr></thead>
<tbody>{}</tbody></table></section>
)",
                rows);
}

}  // namespace

std::string Markup::escaped(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

Markup color_class(std::size_t device) {
  return Markup("c{}", device % 8);
}

Markup badge(std::size_t device) {
  return Markup("<span class='badge {}'>{}</span>", color_class(device), device + 1);
}

std::string to_html(const Comparison& comparison) {
  const Markup page(R"(<!DOCTYPE html>
<html lang='en'><head><meta charset='utf-8'>
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>cutcp benchmark comparison</title><style>{}</style></head>
<body><h1>cutcp benchmark comparison</h1>
<p>A cutoff Coulomb potential, summed on a lattice with OpenCL. A pair is an atom and a lattice point
within the cutoff. Only results that were verified against a float64 reference have a score.</p>
{}{}{}{}<h2>Provenance and method</h2>
<p><b>best</b> is a device's fastest optimized kernel, <b>portable</b> its fastest without vendor
instructions, and <b>classic</b> one untuned source for all vendors. {}</p>
{}</body></html>
)",
                    Markup(style_sheet), cards(comparison), notes(comparison),
                    scaling_charts(comparison), sections(comparison), interval_explanation(),
                    provenance_table(comparison));
  return page.str();
}

}  // namespace cutcp::bench
