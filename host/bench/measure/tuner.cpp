#include "bench/measure/tuner.hpp"

#include <algorithm>
#include <set>

#include "bench/measure/measure.hpp"
#include "bench/records/statistics.hpp"
#include "cutcp/error.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

// Less than this is as likely to be noise.
constexpr double least_gain = 0.015;

bool beats(const Result& challenger, const Result& holder) {
  if (!challenger.has_score() || !holder.has_score()) return challenger.has_score();
  return median(challenger.kernel_samples) < (1 - least_gain) * median(holder.kernel_samples);
}

}  // namespace

Result measure_candidate(const Workload& workload, const Device& device,
                         const SolverOptions& options) {
  Result result = blank_result(workload, device, options);
  try {
    measure(*build(device, options, result), workload, {.seconds = 0.5}, result);
  } catch (const Error& error) {
    result.error = error.what();
  }
  return result;
}

Tuning tune(const std::function<Result(const KernelParameters&)>& measure,
            const std::vector<Tunable>& space, double seconds) {
  const Stopwatch stopwatch;
  Tuning tuning{.best = measure({})};
  std::set<KernelParameters> tried{tuning.best.kernel.parameters};
  double longest = stopwatch.seconds();

  for (bool gained = true; gained;) {
    gained = false;
    for (const auto& [name, values] : space) {
      for (const int value : values) {
        KernelParameters parameters = tuning.best.kernel.parameters;
        parameters[name] = value;
        if (!tried.insert(parameters).second) continue;
        const double start = stopwatch.seconds();
        if (start + longest > seconds) return {tuning.best, false};
        const Result challenger = measure(parameters);
        // The machine may only have become quieter, so the holder gets a second run.
        if (beats(challenger, tuning.best) &&
            beats(challenger, measure(tuning.best.kernel.parameters))) {
          tuning.best = challenger;
          gained = true;
        }
        longest = std::max(longest, stopwatch.seconds() - start);
      }
    }
  }
  return tuning;
}

}  // namespace cutcp::bench
