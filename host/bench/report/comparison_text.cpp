#include <fmt/core.h>

#include "bench/compare/comparison.hpp"
#include "bench/compare/comparison_wording.hpp"
#include "bench/records/wording.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string legend(const Comparison& comparison) {
  TextTable table({{"", Align::right}, {""}});
  for (std::size_t i = 0; i < comparison.contenders.size(); ++i) {
    const Contender& contender = comparison.contenders[i];
    if (i == 0 || contender.side != comparison.contenders[i - 1].side) {
      const bool baseline = contender.side == 0 && comparison.sides.size() > 1;
      table.add_line(side_summary(comparison.sides[contender.side]) +
                     (baseline ? " (baseline)" : ""));
    }
    table.add_row(
        {fmt::format("  {}", tag(i)), join({contender.name, runtime_name(contender.device)})});
  }
  return table.str();
}

// Device names can be longer than the rest of a row, so they get a line of their own.
void add_standing(TextTable& table, const Standing& standing, const Comparison& comparison) {
  const Measurement& measurement = standing.measurement;
  table.add_line(fmt::format("  {} {}: {}", tag(measurement.contender),
                             comparison.contenders[measurement.contender].name,
                             variant_name(measurement.kernel())));
  if (!measurement.has_score()) {
    table.add_line("      no score, " + measurement.fault);
    return;
  }
  Finding kernel;
  Finding solve;
  if (standing.relation) {
    kernel = finding(standing.relation->kernel_time, standing.relation->contender);
    solve = finding(standing.relation->solve_time, standing.relation->contender);
  }
  table.add_row({"      kernel", format_seconds(measurement.kernel_time.seconds),
                 format_rate(measurement.pairs_per_second()),
                 format_share(measurement.share_of_limit()), kernel.words, kernel.interval});
  table.add_row({"      solve", format_seconds(measurement.solve_time.seconds), "", "", solve.words,
                 solve.interval});
}

std::string problem_section(const Problem& problem, const Comparison& comparison) {
  TextTable table({{""},
                   {"time", Align::right},
                   {"pairs", Align::right},
                   {"of limit", Align::right},
                   {"ratio"},
                   {"interval"}});
  for (const Ranking& ranking : problem.rankings) {
    table.add_line(ranking.title);
    for (const Standing& standing : ranking.standings) add_standing(table, standing, comparison);
  }
  return join({printable(problem.workload.name + ": " + workload_size(problem.workload)),
               printable(settings_list(problem.settings)), printable(problem.why_apart)},
              "\n") +
         "\n\n" + table.str(2);
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::vector<std::string> sections{legend(comparison)};
  for (const Problem& problem : comparison.problems) {
    sections.push_back(problem_section(problem, comparison));
  }
  std::string notes;
  for (const std::string& note : comparison.notes) notes += "Note: " + printable(note) + '\n';
  sections.push_back(notes);
  sections.push_back(interval_explanation());
  return join(sections, "\n");
}

}  // namespace cutcp::bench
