// The test behind `fail_slower`. It pairs kernels, not classes: a class holds only a device's
// fastest kernel, and would hide a regression in the others.
#include <fmt/core.h>

#include <algorithm>

#include "bench/compare/comparison.hpp"
#include "support/display/printable.hpp"

namespace cutcp::bench {
namespace {

// Empty unless `ratio` is a regression.
std::string regression(const char* what, const Ratio& ratio, double percent) {
  if (!ratio.slower() || ratio.value <= 1 + percent / 100) return "";
  return fmt::format("{} time {} ({} to {})", what, percent_change(ratio.value),
                     percent_change(ratio.low), percent_change(ratio.high));
}

void test_device(const Comparison& comparison, const Section& section, std::size_t index,
                 double percent, Gate& gate) {
  const ComparedDevice& device = comparison.devices[index];
  const auto line = [&](const Measurement& measurement, const std::string& finding) {
    return printable(fmt::format("{}: {} on {} ({}): {}", comparison.sides[device.side].name,
                                 section.workload.name, device.name, measurement.kernel, finding));
  };
  std::map<std::string, const Measurement*> by_kernel;
  for (const Measurement& own : section.measurements) {
    if (own.device != index) continue;
    by_kernel[own.kernel] = &own;
    if (!own.has_score()) gate.failures.push_back(line(own, own.fault));
  }
  for (const Measurement& before : section.measurements) {
    if (before.device != device.baseline) continue;
    const Measurement* after = by_kernel[before.kernel];
    if (after == nullptr)
      gate.failures.push_back(line(before, "missing, or run with other settings"));
    if (after == nullptr || !before.has_score() || !after->has_score()) continue;
    ++gate.compared;
    const std::string finding =
        join({regression("kernel", time_ratio(after->kernel_time, before.kernel_time), percent),
              regression("solve", time_ratio(after->solve_time, before.solve_time), percent)});
    if (!finding.empty()) gate.regressions.push_back(line(before, finding));
  }
}

}  // namespace

Gate run_gate(const Comparison& comparison, double percent) {
  Gate gate;
  for (std::size_t i = 0; i < comparison.devices.size(); ++i) {
    for (const Section& section : comparison.sections) {
      if (comparison.devices[i].side > 0) test_device(comparison, section, i, percent, gate);
    }
  }
  for (std::size_t side = 1; side < comparison.sides.size(); ++side) {
    if (std::ranges::count(comparison.devices, side, &ComparedDevice::side) > 0) continue;
    gate.failures.push_back(printable(comparison.sides[side].name + ": no results"));
  }
  return gate;
}

}  // namespace cutcp::bench
