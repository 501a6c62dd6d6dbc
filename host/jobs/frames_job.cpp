#include "cutcp/frames_job.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cutcp/internal/steps.hpp"
#include "cutcp/pb.hpp"
#include "formats/maps/png.hpp"
#include "frames/accumulator.hpp"
#include "jobs/frame_loop.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "jobs/statistics_files.hpp"
#include "solver/pipeline.hpp"
#include "support/callbacks.hpp"
#include "support/checks.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

void validate(const FramesJob& job, const Cluster& cluster) {
  if (job.inputs.empty() || (job.outputs.empty() && job.profile.outputs.empty())) {
    throw InputError("a job over frames needs `inputs`, and `outputs` or a `profile`");
  }
  if (job.every < 0) throw InputError("`every` must be 0 or more");
  if (job.threshold != 0 && !job.file.units.value_or(Units{}).unit) {
    throw InputError("`threshold` needs `units`, to say which unit it is in");
  }
  job.settings.validate();
  if (!cluster.leads()) return;
  for (const FramesOutput& output : job.outputs) check_map_path(output.path);
  check_outputs(window_paths(job, 1), job.inputs);
}

StatisticsOptions statistics_for(const FramesJob& job) {
  StatisticsOptions options{{}, job.threshold / job.file.units.value_or(Units{}).factor()};
  for (const FramesOutput& output : job.outputs) options.wanted.insert(output.statistic);
  if (job.verify) options.wanted.insert(Statistic::mean);
  return options;
}

// After one frame, every accumulator follows from the mean. Where one does not, the mean becomes
// NaN, which fails the verification.
void reject_inconsistent(RunningStatistics& running, double threshold) {
  for (std::size_t i = 0; i < running.count.size(); ++i) {
    const double value = running.mean[i];
    const bool counted = running.count[i] == 1;
    const auto is = [i](const auto& array, double expected) {
      return array.empty() || array[i] == expected;
    };
    const bool consistent = (counted || (running.count[i] == 0 && value == 0)) &&
                            is(running.squares, 0) && is(running.minimum, value) &&
                            is(running.maximum, value) &&
                            is(running.above, counted && value > threshold ? 1 : 0);
    if (!consistent) running.mean[i] = NAN;
  }
}

void add(Accumulator& statistics, const LoopFrame& frame, const Callbacks& callbacks) {
  naming_frame(frame.number, [&] {
    const std::vector<double> radii =
        is_pb(frame.settings) ? radii_of(frame.frame) : std::vector<double>();
    statistics.add({frame.frame.atoms, frame.settings.cell, radii, frame.ahead.get()}, callbacks);
  });
}

Verification verify_first_solute(const DeviceChoice& devices, const Lattice& lattice,
                                 const LoopFrame& first, Accumulator& statistics,
                                 const Callbacks& callbacks) {
  add(statistics, first, callbacks);
  RunningStatistics running;
  statistics.read(lattice.planes(), statistics.parts(), running);
  Map map(lattice, devices.solver.precision);
  running.evaluate(Statistic::mean, map.precision(), map.bytes(lattice.planes()));
  statistics.reset();
  return PbSolver(devices.devices.front(), devices.solver)
      .verify(first.frame.atoms, radii_of(first.frame), map, first.settings, callbacks);
}

// The frame takes the same way as those of the output, through the accumulators.
Verification verify_first_frame(const FramesJob& job, const Lattice& lattice,
                                const LoopFrame& first, Accumulator& statistics,
                                const Callbacks& callbacks) {
  add(statistics, first, callbacks);
  Verifier verifier(first.frame.atoms, lattice, first.settings, *job.verify);
  const Precision precision = job.devices.solver.precision;
  RunningStatistics running;
  std::vector<std::byte> values;
  for (const PlaneRange& planes : tally_pieces(lattice)) {
    stop_if_cancelled(callbacks);
    statistics.read(planes, statistics.parts(), running);
    reject_inconsistent(running, statistics_for(job).threshold);
    values.resize(running.count.size() * value_size(precision));
    running.evaluate(Statistic::mean, precision, values);
    verifier.check(Slab::view(lattice, planes, precision, values.data()));
  }
  statistics.reset();
  return verifier.result();
}

}  // namespace

FramesResult run_frames(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  validate(job, cluster);
  const Callbacks in_turn = one_at_a_time(callbacks);
  const bool has_maps = !job.outputs.empty();
  const std::optional<bool> periodic =
      boundaries_for(job.profile, job.periodic, has_maps, job.verify.has_value(), callbacks);
  FrameLoop loop({job.inputs,
                  job.pqr,
                  {job.first, job.last, job.step},
                  {job.settings, periodic, job.lattice, job.fit ? Motion::allow : Motion::refuse},
                  job.center,
                  job.fit.value_or(AtomSelection{})},
                 in_turn, cluster);
  FramesResult result{.first_frame = loop.first().frame,
                      .lattice = loop.lattice().value_or(Lattice{}),
                      .settings = loop.first().settings};
  std::optional<ProfileBuilder> profile;
  if (job.profile.outputs.empty()) {
    result.lattice = lattice_for_files(result.lattice, window_paths(job, 1), job.file);
  } else {
    profile.emplace(result.lattice, job.settings, job.profile.axis);
  }

  const Stopwatch starting;
  if (has_maps) result.devices = choose_and_warn(job.devices, in_turn, cluster);
  std::optional<StatisticsFiles> files(std::in_place, job, result, 1, cluster);
  std::unique_ptr<Accumulator> statistics;
  if (has_maps) {
    SolverOptions options = result.devices.solver;
    options.poison = options.poison || job.verify;
    statistics = make_accumulator(result.devices.devices, result.lattice, job.settings,
                                  statistics_for(job), options);
  }
  if (statistics && job.verify) {
    result.verification = first_failure(
        cluster, is_pb(job.settings)
                     ? verify_first_solute(result.devices, result.lattice, loop.first(),
                                           *statistics, in_turn)
                     : verify_first_frame(job, result.lattice, loop.first(), *statistics, in_turn));
    if (!result.verification->passed()) return result;
  }
  result.times.starting = starting.seconds();

  const auto end_window = [&] {
    const Stopwatch writing;
    files->write(statistics.get(), profile);
    files.reset();
    ++result.windows;
    result.times.writing += writing.seconds();
  };
  const auto add_own = [&](const LoopFrame& frame) {
    if (statistics) add(*statistics, frame, in_turn);
    if (!profile) return;
    naming_frame(frame.number,
                 [&] { profile->add(frame.frame.atoms, frame.settings.cell.value_or(Cell{})); });
    stop_if_cancelled(in_turn);
  };
  const Stopwatch adding;
  const auto sort_ahead = [&](LoopFrame& frame) {
    if (!frame.ahead) frame.ahead = std::make_shared<SortedAhead>();
    if (statistics)
      statistics->sort_ahead({frame.frame.atoms, frame.settings.cell, {}, frame.ahead.get()});
  };
  const auto take = [&](const LoopFrame& frame) {
    if (!files) {
      files.emplace(job, result, result.windows + 1, cluster);
      if (statistics) statistics->reset();
      if (profile) profile->reset();
    }
    if (frame.owner == cluster.rank) add_own(frame);
    ++result.frames;
    if (job.every > 0 && result.frames % job.every == 0) end_window();
  };
  loop.run(take, sort_ahead);
  if (files && job.every > 0) {
    warn(in_turn, fmt::format("the last window, number {}, has only {} of {} frames",
                              result.windows + 1, result.frames % job.every, job.every));
  }
  if (files) end_window();
  result.cells = loop.gather_cells();
  result.times.summing = adding.seconds() - result.times.writing;
  return result;
}

}  // namespace cutcp
