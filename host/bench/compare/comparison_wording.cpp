#include "bench/compare/comparison_wording.hpp"

#include <fmt/core.h>

#include "support/display/printable.hpp"
#include "support/figures.hpp"

namespace cutcp::bench {

std::string tag(std::size_t contender) {
  return fmt::format("[{}]", contender + 1);
}

std::string percent_change(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

Finding finding(const Ratio& ratio, std::size_t yardstick) {
  const auto by_factor = [&](const char* direction, const Ratio& factor) {
    return Finding{
        fmt::format("{}× {} than {}", format_figure(factor.value), direction, tag(yardstick)),
        fmt::format("{} to {}", format_figure(factor.low), format_figure(factor.high))};
  };
  if (ratio.slower()) return by_factor("slower", ratio);
  if (ratio.faster()) return by_factor("faster", {1 / ratio.value, 1 / ratio.high, 1 / ratio.low});
  return {fmt::format("inside the noise of {}", tag(yardstick)),
          fmt::format("{} to {}", percent_change(ratio.low), percent_change(ratio.high))};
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
      format_share(run_deviation_floor));
}

}  // namespace cutcp::bench
