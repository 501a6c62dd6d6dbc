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

// From the queueing of the first of these commands to the end of the last, by the device's clock.
double queued_seconds(const std::vector<cl::Event>& events) {
  if (events.empty()) return 0;
  cl_ulong queued = 0;
  cl_ulong end = 0;
  CHECK_ERROR("clGetEventProfilingInfo",
              events.front().getProfilingInfo(CL_PROFILING_COMMAND_QUEUED, &queued));
  CHECK_ERROR("clGetEventProfilingInfo",
              events.back().getProfilingInfo(CL_PROFILING_COMMAND_END, &end));
  return 1e-9 * static_cast<double>(end - queued);
}

// Solves again and again, and finds out on the way whether the device's events tell the time.
// Until they have agreed with the host's clock once, commands run one at a time so that it can
// time the kernels too.
class Sampler {
 public:
  Sampler(Pipeline& pipeline, Checker& checker, const Callbacks& callbacks)
      : solver_(pipeline, checker), callbacks_(callbacks) {}

  Sample solve() {
    stop_if_cancelled(callbacks_);
    const Sample sample = solver_.solve(!trusts_events_);
    trusts_events_ =
        trusts_events_ || clocks_agree(sample.parts.kernel, sample.parts.kernel_by_host);
    return sample;
  }

  /// A driver may compile while the first launch waits in its queue. If no later solve can show
  /// that the clocks agree, that wait is counted on the device's side too.
  void allow_for_compiling(const Sample& only) {
    const double queued = queued_seconds(solver_.kernel_events());
    trusts_events_ = trusts_events_ || (only.parts.kernel > 0 && only.parts.kernel <= queued &&
                                        clocks_agree(queued, only.parts.kernel_by_host));
  }

  bool trusts_events() const { return trusts_events_; }

 private:
  CheckedSolver solver_;
  const Callbacks& callbacks_;
  bool trusts_events_ = false;
};

void warm_up(Sampler& sampler, const Schedule& schedule, Result& result) {
  const Stopwatch stopwatch;
  const auto wants_more = [&](int done) {
    if (schedule.warmup) return done < *schedule.warmup;
    const double spent = stopwatch.seconds();
    return done == 0 || (spent < schedule.time && (done < 2 || spent < settling_seconds));
  };
  for (; wants_more(result.warmup_solves); ++result.warmup_solves) {
    sampler.solve();
    result.warmup_seconds = stopwatch.seconds();
  }
}

std::vector<double> part_times(const std::vector<Sample>& samples, double SolveTimes::*part) {
  return collect(samples, [part](const Sample& sample) { return sample.parts.*part; });
}

std::vector<Sample> repeat(Sampler& sampler, const Schedule& schedule) {
  const Stopwatch stopwatch;
  std::vector<Sample> samples;
  double timed = 0;
  const auto has_enough = [&] {
    if (schedule.repeats) return std::ssize(samples) >= *schedule.repeats;
    if (samples.size() < least_samples) return false;
    if (samples.size() == most_samples) return true;
    if (stopwatch.seconds() + samples.back().solve > schedule.time) return true;
    const auto clock = sampler.trusts_events() ? &SolveTimes::kernel : &SolveTimes::kernel_by_host;
    return timed > settling_seconds && is_stable(part_times(samples, clock)) &&
           is_stable(collect(samples, &Sample::solve));
  };
  while (!has_enough()) timed += samples.emplace_back(sampler.solve()).solve;
  return samples;
}

void record_times(const std::vector<Sample>& samples, bool trusts_events, Result& result) {
  const auto middle = [&](double SolveTimes::*part) { return median(part_times(samples, part)); };
  result.solve_samples = collect(samples, &Sample::solve);
  result.phases.binning = middle(&SolveTimes::binning);
  if (trusts_events) {
    result.kernel_samples = part_times(samples, &SolveTimes::kernel);
    result.phases.upload = middle(&SolveTimes::upload);
    result.phases.download = middle(&SolveTimes::download);
  } else {
    result.clock = "host";
    result.kernel_samples = part_times(samples, &SolveTimes::kernel_by_host);
    result.notes.push_back(fmt::format(
        "the device's events gave {} for kernels that took {}; transfers did not overlap them",
        format_seconds(middle(&SolveTimes::kernel)),
        format_seconds(middle(&SolveTimes::kernel_by_host))));
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double kernel = result.kernel_samples[i];
    if (kernel > 0 && kernel <= 1.05 * samples[i].solve) continue;
    // A clock that was right and then fails leaves only this bound on the kernel's time.
    result.clock = "host";
    result.kernel_samples = result.solve_samples;
    result.notes.emplace_back("an event's time was impossible, so kernel times are solve times");
    break;
  }
  if (result.kernel.name == "reference") result.clock = "host";
  result.noisy = is_noisy(result.kernel_samples);
}

}  // namespace

// The host's time includes the launches' latency, which the slack allows for.
bool clocks_agree(double by_events, double by_host) {
  return by_events <= 1.05 * by_host && by_events >= std::max(0.8 * by_host - 5e-4, by_host / 20);
}

void take_samples(Pipeline& pipeline, Checker& checker, const Schedule& schedule,
                  const Callbacks& callbacks, Result& result) {
  Sampler sampler(pipeline, checker, callbacks);
  warm_up(sampler, schedule, result);
  const std::vector<Sample> samples = repeat(sampler, schedule);
  if (result.warmup_solves == 0) {
    if (samples.size() == 1) sampler.allow_for_compiling(samples.front());
    result.notes.emplace_back("no warm-up: the first sample may include compilation");
  }
  record_times(samples, sampler.trusts_events(), result);
}

double predict_seconds(Pipeline& pipeline, const Workload& workload) {
  // A cube of 32 points around one of the atoms.
  Lattice part = workload.lattice;
  for (int axis = 0; axis < 3; ++axis) {
    part.counts[axis] = std::min(part.counts[axis], 32);
    part.origin[axis] = workload.atoms[workload.atoms.size() / 2].position[axis] -
                        part.spacing * part.counts[axis] / 2;
  }
  Map map = pipeline.make_map(part);
  pipeline.set_instruments({.serial = true});
  // The first solve may compile.
  for (int i = 0; i < 2; ++i) pipeline.solve_into(workload.atoms, map, workload.settings);
  const std::int64_t pairs = pairs_on(part, workload);
  const double by_pairs =
      static_cast<double>(workload.record.pairs) / std::max(1.0, static_cast<double>(pairs));
  const double by_points =
      static_cast<double>(workload.lattice.points()) / static_cast<double>(part.points());
  return pipeline.times().kernel_by_host *
         (by_pairs > 0 ? std::min(by_pairs, by_points) : by_points);
}

}  // namespace cutcp::bench
