#include <algorithm>
#include <utility>

#include "bench/compare/comparison.hpp"
#include "bench/compare/comparison_wording.hpp"
#include "bench/records/wording.hpp"
#include "bench/report/charts.hpp"
#include "bench/report/style.hpp"
#include "bench/report/tables.hpp"
#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

// The problem that most contenders solved, and of those the largest.
const Problem& headline_problem(const Comparison& comparison) {
  const auto weight = [&](const Problem& problem) {
    int solvers = 0;
    for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
      if (leading_measurement(problem, i) != nullptr) ++solvers;
    }
    return std::pair(solvers, problem.workload.pairs);
  };
  return *std::max_element(
      comparison.problems.begin(), comparison.problems.end(),
      [&](const Problem& a, const Problem& b) { return weight(a) < weight(b); });
}

Markup headline_score(const Problem& problem, std::size_t contender) {
  const Measurement* measurement = leading_measurement(problem, contender);
  if (measurement == nullptr) {
    return Markup("<div class='score'>-</div><small>no score on {}</small>", problem.workload.name);
  }
  const std::optional<double> share = measurement->share_of_limit();
  return Markup("<div class='score'>{} <span class='variant'>pairs</span></div><small>{}</small>",
                format_rate(measurement->pairs_per_second()),
                join({problem.workload.name, variant_name(measurement->kernel()),
                      share ? format_share(share) + " of limit" : ""},
                     " · "));
}

Markup cards(const Comparison& comparison) {
  if (comparison.problems.empty()) return {};
  const Problem& problem = headline_problem(comparison);
  Markup markup;
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    const Contender& contender = comparison.contenders[i];
    markup += Markup("<div class='card {}'><h3>{}{}</h3><small>{}</small>{}</div>\n",
                     color_class(i), badge(i), contender.name,
                     side_summary(comparison.sides[contender.side]), headline_score(problem, i));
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

Markup problems(const Comparison& comparison) {
  Markup markup;
  for (const Problem& problem : comparison.problems) {
    markup +=
        Markup("<h2>{} <small>{}</small></h2>\n<p>{}<br>{}</p>\n{}{}{}", problem.workload.name,
               problem.workload.hash.empty() ? "" : "input " + problem.workload.hash,
               join({workload_size(problem.workload), settings_list(problem.settings)}, " · "),
               problem.why_apart, throughput_chart(problem, comparison),
               solve_chart(problem, comparison), ratio_table(problem, comparison));
  }
  return markup;
}

}  // namespace

std::string comparison_html(const Comparison& comparison) {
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
                    style_sheet(), cards(comparison), notes(comparison), scaling_charts(comparison),
                    problems(comparison), interval_explanation(), provenance_table(comparison));
  return page.str();
}

}  // namespace cutcp::bench
