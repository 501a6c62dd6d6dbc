// Each kernel is timed twice: by the device's events, which are exact if the driver is sound, and
// by the host's clock, which no driver can make too short. The events count only if the host's
// times for the same samples confirm them.
#include "bench/measure/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/records/statistics.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

// A GPU raises its clocks over about this long, and samples that span less agree too easily.
constexpr double settling_seconds = 0.3;
constexpr std::size_t most_samples = 1000;

using Samples = std::vector<Sample>;
using Solve = std::function<Sample()>;

std::vector<double> times_of(const Samples& samples, SolveTimes Sample::*clock,
                             double SolveTimes::*part = &SolveTimes::kernel) {
  return collect(samples, [&](const Sample& sample) { return sample.*clock.*part; });
}

void warm_up(const Solve& solve, const Schedule& schedule, const Callbacks& callbacks,
             Result& result) {
  const Stopwatch stopwatch;
  const auto wants_more = [&](int done) {
    if (schedule.warmup) return done < *schedule.warmup;
    const double spent = stopwatch.seconds();
    return done == 0 || (spent < schedule.time && (done < 2 || spent < settling_seconds));
  };
  for (; wants_more(result.warmup_solves); ++result.warmup_solves) {
    stop_if_cancelled(callbacks);
    solve();
    result.warmup_seconds = stopwatch.seconds();
  }
}

Samples repeat(const Solve& solve, const Schedule& schedule, const Callbacks& callbacks) {
  const Stopwatch stopwatch;
  Samples samples;
  double timed = 0;
  const auto has_enough = [&] {
    if (schedule.repeats) return std::ssize(samples) >= *schedule.repeats;
    if (samples.size() < least_samples) return false;
    if (samples.size() == most_samples) return true;
    if (stopwatch.seconds() + samples.back().solve > schedule.time) return true;
    return timed > settling_seconds && is_stable(times_of(samples, &Sample::by_host)) &&
           is_stable(collect(samples, &Sample::solve));
  };
  while (!has_enough()) {
    stop_if_cancelled(callbacks);
    timed += samples.emplace_back(solve()).solve;
  }
  return samples;
}

bool is_possible(const Sample& sample) {
  return sample.by_events.kernel > 0 && sample.by_events.kernel <= 1.05 * sample.solve;
}

}  // namespace

// The host's time includes the latency of a launch and of waking up after it.
bool clocks_agree(double by_events, double by_host) {
  constexpr double latency = 10e-6;
  return by_events <= 1.02 * by_host &&
         by_events >= std::max(0.98 * by_host - latency, by_host / 2);
}

void take_samples(const Sampler& sampler, const Schedule& schedule, const Callbacks& callbacks,
                  Result& result) {
  warm_up(sampler.solve, schedule, callbacks, result);
  const Samples samples = repeat(sampler.solve, schedule, callbacks);
  if (result.warmup_solves == 0 && !schedule.smoke) {
    result.notes.emplace_back("no warm-up: the first sample may include compilation");
  }
  const std::vector<double> by_events = times_of(samples, &Sample::by_events);
  std::vector<double> by_host = times_of(samples, &Sample::by_host);
  // In a whole solve, the host's time for a GPU's kernels includes waits for transfers.
  if (sampler.solve_serially && !schedule.smoke) {
    const auto serial =
        times_of(repeat(sampler.solve_serially, schedule, callbacks), &Sample::by_host);
    if (median(serial) < median(by_host)) by_host = serial;
  }

  const bool is_confirmed =
      std::ranges::all_of(samples, is_possible) && clocks_agree(median(by_events), median(by_host));
  const auto clock = is_confirmed ? &Sample::by_events : &Sample::by_host;
  result.clock = is_confirmed ? "events" : "host";
  result.kernel_samples = is_confirmed ? by_events : by_host;
  result.solve_samples = collect(samples, &Sample::solve);
  result.phases = {median(times_of(samples, &Sample::by_host, &SolveTimes::binning)),
                   median(times_of(samples, clock, &SolveTimes::upload)),
                   median(times_of(samples, clock, &SolveTimes::download))};
  result.noisy = is_noisy(result.kernel_samples);
  const double gap = std::abs(median(by_events) - median(by_host));
  if (median(by_events) > 0 && gap > 0.1 * median(by_host) + 2e-4 && result.warmup_solves > 0) {
    result.notes.push_back(fmt::format("the device's events gave {} for kernels that took {}",
                                       format_seconds(median(by_events)),
                                       format_seconds(median(by_host))));
  }
}

}  // namespace cutcp::bench
