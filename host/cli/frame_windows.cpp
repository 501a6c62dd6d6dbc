#include "cli/frame_windows.hpp"

#include <fmt/core.h>

namespace cutcp::cli {

Windows::Windows(const Invocation& invocation, const FrameOutputs& outputs, const FrameFeed& feed,
                 const SolverChoice& solver)
    : console_(invocation.console),
      cluster_(invocation.cluster),
      outputs_(outputs),
      map_{feed.lattice(), feed.settings(), solver.options.precision, feed.first_frame()},
      fields_(Fields::needed_for(outputs.statistics.wanted)) {
  open_files();
  accumulator_ = make_accumulator(solver.devices, map_.lattice, map_.settings, outputs.statistics,
                                  solver.options);
}

void Windows::open_files() {
  if (cluster_.leads()) files_ = std::make_unique<WindowFiles>(outputs_, written_ + 1, map_);
}

void Windows::add(const FedFrame& frame) {
  if (frames_in_window_ == 0 && written_ > 0) {
    open_files();
    accumulator_->reset();
  }
  if (frame.is_own) naming_frame(frame.number, [&] { accumulator_->add(frame.atoms); });
  warn_of_drift(frame.drift_warning);
  ++frames_;
  if (++frames_in_window_ == outputs_.window_frames) close_window();
}

void Windows::finish() {
  if (frames_in_window_ == 0) return;
  if (outputs_.window_frames > 0) {
    console_.warn(fmt::format("the last window, number {}, has only {} of {} frames", written_ + 1,
                              frames_in_window_, outputs_.window_frames));
  }
  close_window();
}

void Windows::warn_of_drift(const std::string& warning) {
  if (warning.empty() || !drift_warning_.empty()) return;
  drift_warning_ = warning;
  console_.warn(warning);
}

void Windows::close_window() {
  const Stopwatch stopwatch;
  if (cluster_.leads()) {
    merge_and_write_window();
  } else {
    send_window();
  }
  // A rank that ran ahead could end the job over a later frame before these files had their names.
  std::string go_on;
  cluster_.broadcast(go_on);
  ++written_;
  frames_in_window_ = 0;
  writing_seconds_ += stopwatch.seconds();
}

void Windows::send_window() {
  cluster_.send_all(0, drift_warning_);
  Tally tally;
  for (const PlaneRange& planes : tally_pieces(map_.lattice)) {
    accumulator_->read(planes, fields_, tally);
    tally.for_each_array(
        [&](const auto& array) { cluster_.send(0, std::as_bytes(std::span(array))); });
  }
}

void Windows::merge_and_write_window() {
  for (int rank = 1; rank < cluster_.size(); ++rank) {
    warn_of_drift(cluster_.receive_all<std::string>(rank));
  }
  Tally tally;
  Tally received;
  for (const PlaneRange& planes : tally_pieces(map_.lattice)) {
    accumulator_->read(planes, fields_, tally);
    for (int rank = 1; rank < cluster_.size(); ++rank) {
      received.clear(tally.count.size(), fields_);
      received.for_each_array(
          [&](auto& array) { cluster_.receive(rank, std::as_writable_bytes(std::span(array))); });
      tally.merge(received);
    }
    files_->append(planes, tally);
  }
  files_->commit();
  files_.reset();
}

}  // namespace cutcp::cli
