#include "cutcp/frames_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/frame_windows.hpp"
#include "jobs/messages.hpp"
#include "jobs/setup.hpp"
#include "solver/pipeline.hpp"
#include "support/callbacks.hpp"
#include "support/prefetcher.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

void validate(const FramesJob& job, const Cluster& cluster) {
  if (job.inputs.empty() || job.outputs.empty()) {
    throw InputError("a job over frames needs `inputs` and `outputs`");
  }
  if (job.every < 0) throw InputError("`every` must be 0 or more");
  if (cluster.size > 1 && std::ranges::count(job.inputs, "-") > 0) {
    throw InputError("every rank reads the frames, so they cannot come from standard input");
  }
  job.settings.validate();
  if (!cluster.leads()) return;
  for (const FramesOutput& output : job.outputs) check_map_path(output.path);
  check_outputs(window_paths(job, 1), job.inputs);
}

Verification verify_first_frame(const FramesJob& job, const FrameFeed& feed,
                                const DeviceChoice& devices, const Callbacks& callbacks) {
  const FedFrame first = feed.first_fed();
  const Atoms& atoms = first.atoms;
  Settings settings = job.settings;
  if (first.cell) settings.cell = first.cell;
  Verifier verifier(atoms, feed.lattice(), settings, *job.verify);
  Pipeline pipeline(devices.devices, devices.solver);
  pipeline.set_instruments({.poison = true});
  const PlaneRange all = feed.lattice().planes();
  pipeline.stream(atoms, feed.lattice(), settings, {&all, 1}, [&](const Slab& slab) {
    stop_if_cancelled(callbacks);
    verifier.check(slab);
  });
  return verifier.result();
}

// Each rank has checked its own device. All learn of the first failure, if there is one.
Verification first_failure(const Cluster& cluster, const Verification& own) {
  std::vector<Verification> outcome{own};
  if (!cluster.leads()) send_all(cluster, 0, outcome);
  for (int rank = 1; cluster.leads() && rank < cluster.size; ++rank) {
    const auto other = receive_all<std::vector<Verification>>(cluster, rank);
    if (outcome.front().passed() && !other.front().passed()) outcome = other;
  }
  broadcast(cluster, outcome);
  return outcome.front();
}

// Three stages overlap: one thread reads a frame, this one bins the frame before it, and the
// devices sum the frame before that.
void add_frames(FrameFeed& feed, Windows& windows, const Callbacks& callbacks) {
  Prefetcher<FedFrame> prefetcher([&](FedFrame& frame) { return feed.next(frame); });
  while (const FedFrame* frame = prefetcher.next()) {
    windows.add(*frame);
    advance(callbacks, {"frames", windows.frames(), frame->expected_frames});
  }
  windows.finish();
}

}  // namespace

FramesResult run_frames(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster) {
  validate(job, cluster);
  FrameFeed feed(job, callbacks, cluster);
  const Stopwatch starting;
  FramesResult result{feed.first_frame(), feed.lattice(),
                      choose_and_warn(job.devices, callbacks, cluster)};
  if (job.verify) {
    result.verification =
        first_failure(cluster, verify_first_frame(job, feed, result.devices, callbacks));
    if (!result.verification->passed()) return result;
  }
  Windows windows(job, callbacks, cluster, feed, result.devices);
  result.times.starting = starting.seconds();

  const Stopwatch adding;
  add_frames(feed, windows, callbacks);
  result.frames = windows.frames();
  result.windows = windows.written();
  result.times.writing = windows.writing_seconds();
  result.times.summing = adding.seconds() - result.times.writing;
  return result;
}

}  // namespace cutcp
