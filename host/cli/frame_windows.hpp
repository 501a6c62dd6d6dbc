// Adds frames to the statistics, and writes those whenever a window is full. All ranks of a cluster
// make the same calls; each sums its own frames, and the leader merges and writes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cli/frame_feed.hpp"
#include "cli/frame_outputs.hpp"
#include "cli/solver_options.hpp"
#include "frames/accumulator.hpp"

namespace cutcp::cli {

class Windows {
 public:
  /// Opens the first window's files, so that a full disk shows before any work, then the devices.
  Windows(const Invocation& invocation, const FrameOutputs& outputs, const FrameFeed& feed,
          const SolverChoice& solver);

  void add(const FedFrame& frame);
  /// Writes the last window, if it has any frames.
  void finish();

  std::int64_t frames() const { return frames_; }
  std::int64_t written() const { return written_; }
  double writing_seconds() const { return writing_seconds_; }

 private:
  void open_files();
  void warn_of_drift(const std::string& warning);
  void send_window();
  void merge_and_write_window();
  void close_window();

  Console console_;
  Cluster& cluster_;
  const FrameOutputs& outputs_;
  MapDescription map_;
  Fields fields_;
  std::unique_ptr<WindowFiles> files_;  // the leader's, while a window is open
  std::unique_ptr<Accumulator> accumulator_;
  std::string drift_warning_;  // the first that this rank learnt of
  std::int64_t frames_ = 0;
  std::int64_t frames_in_window_ = 0;
  std::int64_t written_ = 0;
  double writing_seconds_ = 0;
};

}  // namespace cutcp::cli
