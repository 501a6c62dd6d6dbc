#include <fmt/core.h>

#include <limits>

#include "cli/frame_prefetcher.hpp"
#include "cli/frame_windows.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "solver/pipeline.hpp"
#include "support/figures.hpp"

namespace cutcp::cli {
namespace {

struct Times {
  double total = 0;
  double start = 0;   // opening the devices, building the kernels and --verify
  double frames = 0;  // from the first frame's binning to the last file's commit
};

Verification verify_first_frame(const FrameFeed& feed, const SolverChoice& solver,
                                Coverage coverage) {
  const Atoms atoms = feed.first_atoms();
  Verifier verifier(atoms, feed.lattice(), feed.settings(), coverage);
  Pipeline pipeline(solver.devices, solver.options);
  pipeline.set_instruments({.poison = true});
  const PlaneRange all = feed.lattice().planes();
  pipeline.stream(atoms, feed.lattice(), feed.settings(), {&all, 1},
                  [&](const Slab& slab) { verifier.check(slab); });
  return verifier.result();
}

// Each rank has checked its own device. All learn of the first failure, if there is one.
Verification first_failure(Cluster& cluster, const Verification& own) {
  std::vector<Verification> outcome{own};
  if (!cluster.leads()) cluster.send_all(0, outcome);
  for (int rank = 1; cluster.leads() && rank < cluster.size(); ++rank) {
    const auto other = cluster.receive_all<std::vector<Verification>>(rank);
    if (outcome.front().passed() && !other.front().passed()) outcome = other;
  }
  cluster.broadcast(outcome);
  return outcome.front();
}

// Three stages overlap: one thread reads a frame, this one bins the frame before it, and the
// devices sum the frame before that.
void add_frames(const Console& console, FrameFeed& feed, Windows& windows) {
  Progress progress(console);
  Prefetcher<FedFrame> prefetcher([&](FedFrame& frame) { return feed.next(frame); });
  while (const FedFrame* frame = prefetcher.next()) {
    windows.add(*frame);
    progress.advance(static_cast<double>(windows.frames()), frame->expected_frames, "frames");
  }
  windows.finish();
}

void summarize_work(const Invocation& invocation, const FrameFeed& feed, const SolverChoice& solver,
                    const Windows& windows, const Times& times) {
  const Console& console = invocation.console;
  console.summarize("atoms", describe(feed.first_frame().atoms));
  console.summarize("lattice", describe(feed.lattice()));
  solver.summarize(invocation);
  const double rate = static_cast<double>(windows.frames()) / times.frames;
  console.summarize("frames", fmt::format("{}, at {} a second", format_count(windows.frames()),
                                          format_figure(rate)));
  console.summarize("time", fmt::format("{} (starting {}, summing {}, writing {})",
                                        format_seconds(times.total), format_seconds(times.start),
                                        format_seconds(times.frames - windows.writing_seconds()),
                                        format_seconds(windows.writing_seconds())));
}

void summarize_files(const Console& console, const FrameOutputs& outputs, std::int64_t windows) {
  const std::vector<std::string> first = outputs.paths(1);
  const std::vector<std::string> last = outputs.paths(windows);
  for (std::size_t i = 0; i < first.size(); ++i) {
    console.summarize("wrote", windows > 1 ? first[i] + " to " + last[i] : first[i]);
  }
}

Exit run_frames(const Invocation& invocation) {
  const Stopwatch total;
  const Arguments& arguments = invocation.arguments;
  const Console& console = invocation.console;
  arguments.require_operands(1, std::numeric_limits<std::size_t>::max(), "at least one input");
  const FrameSelection selection(arguments);
  const LatticeChoice choice(arguments);
  const std::optional<Coverage> coverage = coverage_from(arguments);
  const FrameOutputs outputs(invocation);
  FrameFeed feed(invocation, selection, choice);

  const Stopwatch starting;
  const SolverChoice solver(invocation);
  std::optional<Verification> verification;
  if (coverage) {
    verification = first_failure(invocation.cluster, verify_first_frame(feed, solver, *coverage));
    if (!verification->passed()) {
      if (console.leads) report(console, *verification);
      return Exit::wrong_result;
    }
  }
  Windows windows(invocation, outputs, feed, solver);
  Times times{.start = starting.seconds()};

  const Stopwatch adding;
  add_frames(console, feed, windows);
  times.frames = adding.seconds();
  times.total = total.seconds();
  if (!console.leads) return Exit::done;
  summarize_work(invocation, feed, solver, windows, times);
  if (verification) report(console, *verification);
  summarize_files(console, outputs, windows.written());
  return Exit::done;
}

}  // namespace

Command frames_command() {
  return {
      .name = "frames",
      .operands = "IN [TRAJECTORY]...",
      .summary = "Compute the mean, maximum and more of the potential over frames",
      .details = fmt::format(
          "{}\nEach model of each PQR file is a frame. If .dcd, .xtc, .trr or .nc files follow, "
          "they hold the\nframes, and IN gives the charges. All frames share the first one's "
          "lattice, and are not aligned.\n{}",
          input_help, output_help),
      .examples = {"models.pqr --mean mean.dx --std std.dx",
                   "system.pqr run.xtc --periodic --every 100 --max max.mrc",
                   "system.pqr run.dcd --units kT/e --threshold 2 --fraction-above above.dx"},
      .options = {{"General",
                   {{"first", "N", "the first frame, counted from 1 over all files"},
                    {"last", "N", "the last frame"},
                    {"step", "N", "take every Nth frame"},
                    periodic_option(),
                    verify_option("check the first frame against float64; =all checks every point"),
                    untuned_option()}},
                  statistics_options(),
                  input_options(Models::all),
                  lattice_options(),
                  output_options(),
                  device_options()},
      .ranks = Ranks::all,
      .run = run_frames};
}

}  // namespace cutcp::cli
