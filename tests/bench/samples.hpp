// Made-up results, whose right answers are known.
#pragma once

#include <string>
#include <vector>

#include "cutcp/bench/result.hpp"

namespace cutcp::test {

/// 21 samples, evenly spaced, with this median and this spread.
inline std::vector<double> samples_around(double seconds, double spread = 0.004) {
  std::vector<double> samples;
  for (int i = -10; i <= 10; ++i) samples.push_back(seconds * (1 + spread * i / 10));
  return samples;
}

enum class Instructions { portable, vendor };

/// A quiet, verified result of 5e9 pairs. The solve takes twice the kernel's time.
inline bench::Result result_of(const std::string& device, const std::string& kernel, double seconds,
                               Instructions instructions = Instructions::portable) {
  return {.workload = {"water:100", "a1b2", 99999, {203, 203, 203}, {-1, -2, -3}, 5'000'000'000},
          .settings = {12, 0.5, 1, "single"},
          .device = {.name = device, .type = "gpu", .platform = "Runtime", .driver = "1.0"},
          .kernel = {.name = kernel,
                     .vendor_instructions = instructions == Instructions::vendor,
                     .source_hash = "c3d4"},
          .kernel_samples = samples_around(seconds),
          .solve_samples = samples_around(2 * seconds),
          .phases = {seconds / 2, seconds / 8, seconds / 4},
          .limit = bench::LimitRecord{4e12, 3e13},
          .verified = true,
          .verification = {.points_checked = 4096}};
}

inline bench::Result wrong(bench::Result result) {
  result.verified = false;
  result.verification.points_wrong = 7;
  return result;
}

inline bench::Result failed(bench::Result result, const std::string& error) {
  result.verified = false;
  result.kernel_samples.clear();
  result.solve_samples.clear();
  result.error = error;
  return result;
}

inline bench::Report report_of(const std::vector<bench::Result>& results) {
  return {.version = "1.0.0", .results = results};
}

}  // namespace cutcp::test
