// Adds frames to the statistics, and writes those whenever a window is full. All ranks of a cluster
// make the same calls; each sums its own frames, and the leader merges and writes.
#pragma once

#include "frames/accumulator.hpp"
#include "jobs/frame_feed.hpp"

namespace cutcp {

class Windows {
 public:
  /// Opens the first window's files, so that a full disk shows before any work, then the devices.
  Windows(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster,
          const FrameFeed& feed, const DeviceChoice& devices);

  void add(const FedFrame& frame);
  /// Writes the last window, if it has any frames.
  void finish();

  std::int64_t frames() const { return frames_; }
  std::int64_t written() const { return written_; }
  double writing_seconds() const { return writing_seconds_; }

 private:
  void open_files();
  void warn_once(const std::string& warning);
  void send_window();
  void merge_and_write_window();
  void close_window();

  const FramesJob& job_;
  const Callbacks& callbacks_;
  const Cluster& cluster_;
  const FrameFeed& feed_;
  TallyParts parts_;
  std::vector<MapWriter> files_;  // the leader's, while a window is open: one for each output
  std::unique_ptr<Accumulator> accumulator_;
  std::string warning_;  // the first that this rank learnt of
  std::int64_t frames_ = 0;
  std::int64_t frames_in_window_ = 0;
  std::int64_t written_ = 0;
  double writing_seconds_ = 0;
};

}  // namespace cutcp
