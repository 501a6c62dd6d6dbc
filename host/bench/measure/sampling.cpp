#include "bench/measure/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/records/statistics.hpp"
#include "model/pairs.hpp"
#include "support/callbacks.hpp"
#include "support/figures.hpp"
#include "support/stopwatch.hpp"

namespace cutcp::bench {
namespace {

// A GPU raises its clocks over about this long, and samples that span less agree too easily.
constexpr double settling_seconds = 0.3;
constexpr std::size_t most_samples = 1000;

struct Sample {
  double solve = 0;
  SolveTimes parts;
};

// Solves again and again, and finds out on the way whether the device's events tell the time.
// Until they have agreed with the host's clock once, commands run one at a time so that it can
// time the kernels too.
class Sampler {
 public:
  Sampler(Pipeline& pipeline, const Workload& workload, const Callbacks& callbacks)
      : pipeline_(pipeline),
        workload_(workload),
        callbacks_(callbacks),
        map_(pipeline.make_map(workload.lattice)) {}

  Sample solve(bool poisoned = false) {
    stop_if_cancelled(callbacks_);
    if (poisoned) std::ranges::fill(map_.bytes(map_.lattice().planes()), poison_byte);
    pipeline_.set_instruments({.poison = poisoned, .serial = !trusts_events_});
    const Stopwatch stopwatch;
    pipeline_.solve_into(workload_.atoms, map_, workload_.settings);
    const Sample sample{stopwatch.seconds(), pipeline_.times()};
    trusts_events_ =
        trusts_events_ || clocks_agree(sample.parts.kernel, sample.parts.kernel_by_host);
    return sample;
  }

  bool trusts_events() const { return trusts_events_; }
  const Map& map() const { return map_; }

 private:
  Pipeline& pipeline_;
  const Workload& workload_;
  const Callbacks& callbacks_;
  Map map_;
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

template <class Part>
std::vector<double> column(const std::vector<Sample>& samples, Part part) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), part);
  return values;
}

std::vector<double> solve_times(const std::vector<Sample>& samples) {
  return column(samples, &Sample::solve);
}

std::vector<double> part_times(const std::vector<Sample>& samples, double SolveTimes::*part) {
  return column(samples, [part](const Sample& sample) { return sample.parts.*part; });
}

// The last sample is taken on poisoned memory, and its map is the one that is verified.
std::vector<Sample> take_samples(Sampler& sampler, const Schedule& schedule) {
  const Stopwatch stopwatch;
  std::vector<Sample> samples;
  const auto next_is_last = [&] {
    const std::size_t count = samples.size() + 1;
    if (schedule.repeats) return count >= static_cast<std::size_t>(*schedule.repeats);
    if (count < least_samples) return false;
    const double spent = stopwatch.seconds();
    if (spent + 2 * samples.back().solve > schedule.time || count == most_samples) return true;
    const auto clock = sampler.trusts_events() ? &SolveTimes::kernel : &SolveTimes::kernel_by_host;
    return spent > settling_seconds && is_stable(part_times(samples, clock)) &&
           is_stable(solve_times(samples));
  };
  while (!next_is_last()) samples.push_back(sampler.solve());
  samples.push_back(sampler.solve(true));
  return samples;
}

void record_times(const std::vector<Sample>& samples, bool trusts_events, Result& result) {
  const auto middle = [&](double SolveTimes::*part) { return median(part_times(samples, part)); };
  result.solve_samples = solve_times(samples);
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

void measure(Pipeline& pipeline, const Workload& workload, const Schedule& schedule,
             const Callbacks& callbacks, Result& result) {
  Sampler sampler(pipeline, workload, callbacks);
  warm_up(sampler, schedule, result);
  const std::vector<Sample> samples = take_samples(sampler, schedule);
  record_times(samples, sampler.trusts_events(), result);
  if (result.warmup_solves == 0) {
    result.notes.emplace_back("no warm-up: the first sample may include compilation");
  }

  const Verification check =
      verify(workload.atoms, sampler.map(), workload.settings, schedule.coverage);
  result.verified = check.passed();
  result.verification = {.points_checked = check.points_checked,
                         .points_wrong = check.points_wrong,
                         .worst_share_of_bound = check.worst_share_of_bound,
                         .relative_l2_error = check.relative_l2_error};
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
  const std::int64_t pairs = count_pairs(workload.atoms, part, workload.settings.cutoff);
  const double by_pairs =
      static_cast<double>(workload.record.pairs) / std::max(1.0, static_cast<double>(pairs));
  const double by_points =
      static_cast<double>(workload.lattice.points()) / static_cast<double>(part.points());
  return pipeline.times().kernel_by_host * std::min(by_pairs, by_points);
}

}  // namespace cutcp::bench
