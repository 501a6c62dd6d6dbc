// Made-up sides, and seeded noise.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "bench/report/tables.hpp"
#include "bench/samples.hpp"
#include "compute/sources.hpp"
#include "cutcp/error.hpp"
#include "support/random.hpp"

namespace cutcp::bench {

using test::failed;
using test::report_of;
using test::samples_around;
using test::wrong;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Results = std::vector<Result>;
using Change = void (*)(Result&);

inline constexpr bool vendor = true;

/// Of this build's own kernel, and checked at every point.
inline Result result_of(const std::string& device, const std::string& kernel, double seconds,
                        bool is_vendors = false) {
  Result result = test::result_of(device, kernel, seconds);
  result.kernel.vendor_instructions = is_vendors;
  for (const Kernel known : kernels()) {
    if (to_string(known) == kernel)
      result.kernel.source_hash = cutcp::source_hash(embedded_sources(), known);
  }
  result.verification.points_checked = std::int64_t{203} * 203 * 203;
  return result;
}

inline Result tiled(double seconds) {
  return result_of("GPU", "tiled", seconds);
}

inline Result changed(Result result, Change change) {
  change(result);
  return result;
}

inline Result on_host(Result result, const std::string& host, const std::string& pci_address = "") {
  result.host_name = host;
  result.device.pci_address = pci_address;
  return result;
}

inline Result on_rank(Result result, int rank) {
  result.rank = rank;
  return result;
}

/// The same result, of the workload that `bench` runs without options.
inline Result standard(Result result) {
  result.workload = default_work.workload;
  return result;
}

/// After a load of 100 s, in which the rate fell to `share` of the first for the last `seconds`.
inline Result throttled(Result result, double share, int seconds = 50) {
  const double full_rate = 1 / median(result.solve_samples);
  SustainedRecord& load = result.sustained.emplace(SustainedRecord{.seconds = 100});
  double solves = 0;
  for (int end = 1; end <= 100; ++end) {
    load.series.push_back({1.0 * end, end > 100 - seconds ? share * full_rate : full_rate});
    solves += load.series.back().solves_per_second;
  }
  load.solves = std::llround(solves);
  load.pairs_per_second = static_cast<double>(result.workload.pairs) * solves / 100;
  return result;
}

/// A run for each result.
inline Side side_of(const Results& results) {
  Side side{"runs"};
  for (const Result& result : results) side.runs.push_back(report_of({result}));
  return side;
}

inline Side runs_of(const std::vector<double>& times) {
  Results results;
  for (const double seconds : times) results.push_back(tiled(seconds));
  return side_of(results);
}

inline Comparison compare_files(const Results& before, const Results& after,
                                const CompareOptions& options = {}) {
  return compare({{{"old", {report_of(before)}}, {"new", {report_of(after)}}}, options});
}

inline std::vector<std::string> device_names(const Comparison& comparison) {
  std::vector<std::string> names;
  names.reserve(comparison.devices.size());
  for (const ComparedDevice& device : comparison.devices) names.push_back(device.name);
  return names;
}

/// A factor near 1, whose logarithm is normal with this standard deviation.
inline double noise(Random& random, double deviation) {
  const double radius = std::sqrt(-2 * std::log(1 - random.between(0, 1)));
  return std::exp(deviation * radius * std::cos(random.between(0, 2 * std::numbers::pi)));
}

}  // namespace cutcp::bench
