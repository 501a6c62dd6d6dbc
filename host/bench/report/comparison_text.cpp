// A comparison for the terminal.
#include "bench/records/wording.hpp"
#include "bench/report/views.hpp"
#include "support/display/printable.hpp"
#include "support/display/text_table.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {
namespace {

std::string legend(const Comparison& comparison) {
  TextTable table({{"", Align::right}, {""}});
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    const ComparedDevice& compared = comparison.devices[i];
    if (i == 0 || compared.side != comparison.devices[i - 1].side) {
      const bool baseline = compared.side == 0 && comparison.sides.size() > 1;
      table.add_line(side_summary(comparison.sides[compared.side]) +
                     (baseline ? " (baseline)" : ""));
    }
    table.add_row(
        {fmt::format("  {}", tag(i)), join({compared.name, runtime_name(compared.record)})});
  }
  return table.str();
}

// Device names can be longer than the rest of a row, so they get a line of their own.
void add_row(TextTable& table, const Section& section, const Row& row,
             const Comparison& comparison) {
  const Measurement& measurement = section.measurements[row.measurement];
  table.add_line(fmt::format("  {} {}: {}", tag(measurement.device),
                             comparison.devices[measurement.device].name, measurement.kernel));
  if (!measurement.has_score()) {
    table.add_line("      no score, " + measurement.fault);
    return;
  }
  const RatioText kernel = ratio_text(section, row, row.kernel_time);
  const RatioText solve = ratio_text(section, row, row.solve_time);
  table.add_row({"      kernel", format_seconds(measurement.kernel_time.seconds),
                 format_rate(measurement.pairs_per_second),
                 format_share(measurement.share_of_limit), kernel.words, kernel.interval});
  table.add_row({"      solve", format_seconds(measurement.solve_time.seconds), "", "", solve.words,
                 solve.interval});
}

std::string section_text(const Section& section, const Comparison& comparison) {
  TextTable table({{""},
                   {"time", Align::right},
                   {"pairs", Align::right},
                   {"of limit", Align::right},
                   {"ratio"},
                   {"interval"}});
  for (const KernelClass& kernels : section.classes) {
    table.add_line(kernels.title);
    for (const Row& row : kernels.rows) add_row(table, section, row, comparison);
  }
  return join({printable(section.workload.name + ": " + workload_size(section.workload)),
               printable(settings_list(section.settings)), printable(section.why_apart)},
              "\n") +
         "\n\n" + table.str(2);
}

}  // namespace

RatioText ratio_text(const Section& section, const Row& row, const Ratio& ratio) {
  if (!row.against) return {};
  const std::string other = tag(section.measurements[*row.against].device);
  const auto by_factor = [&](const char* direction, const Ratio& factor) -> RatioText {
    return {fmt::format("{}× {} than {}", format_figure(factor.value), direction, other),
            format_figure(factor.low) + " to " + format_figure(factor.high)};
  };
  if (ratio.slower()) return by_factor("slower", ratio);
  if (ratio.faster()) return by_factor("faster", {1 / ratio.value, 1 / ratio.high, 1 / ratio.low});
  return {"inside the noise of " + other,
          percent_change(ratio.low) + " to " + percent_change(ratio.high)};
}

std::string side_summary(const Side& side) {
  const bool labelled = !side.runs.empty() && !side.runs.front().label.empty();
  return join({side.name, side.runs.size() > 1 ? fmt::format("{} runs", side.runs.size()) : "",
               labelled ? fmt::format("label “{}”", side.runs.front().label) : ""});
}

std::string interval_explanation() {
  return fmt::format(
      "Intervals are at 95% confidence; percentages are changes in time. One run cannot show how\n"
      "much runs differ, so at least {} is assumed: several files a side narrow the intervals.\n",
      format_share(least_run_deviation));
}

std::string to_text(const Comparison& comparison) {
  std::vector<std::string> parts{legend(comparison)};
  for (const Section& section : comparison.sections) {
    parts.push_back(section_text(section, comparison));
  }
  std::string notes;
  for (const std::string& note : comparison.notes) notes += "Note: " + printable(note) + '\n';
  return join({join(parts, "\n"), notes, interval_explanation()}, "\n");
}

}  // namespace cutcp::bench
