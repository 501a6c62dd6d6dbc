// The frames that a job selects, each ready to be summed. The ranks of a cluster take them in
// turn.
#pragma once

#include "cutcp/frames_job.hpp"
#include "cutcp/trajectory.hpp"
#include "jobs/frame_drift.hpp"

namespace cutcp {

struct FedFrame {
  std::int64_t number = 0;
  bool is_own = false;  ///< false for another rank's frame, whose atoms are not read
  Atoms atoms;
  /// The cell that the solver is to repeat. For the short range, `atoms` are the images instead,
  /// which are made here, ahead of the devices.
  std::optional<Cell> cell;
  std::string warning;  ///< that the molecule drifts, or does not go with its cell
  std::optional<double> expected_frames;  ///< that are selected in all
};

/// Calls `work`, and puts the frame's number before the message of an InputError.
template <class Work>
void naming_frame(std::int64_t number, const Work& work) try {
  work();
} catch (const InputError& error) {
  throw InputError("frame " + std::to_string(number) + ": " + error.what());
}

class FrameFeed {
 public:
  /// Reads as far as the first selected frame, which fixes the lattice.
  FrameFeed(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster);

  const Frame& first_frame() const { return first_; }
  const Lattice& lattice() const { return lattice_; }
  /// What is summed for the first frame.
  FedFrame first_fed() const;

  /// False after the last selected frame.
  bool next(FedFrame& fed);

 private:
  bool skip_through(std::int64_t number);
  bool read(Frame& frame);
  Frame read_first();
  void fill(FedFrame& fed, Frame& frame) const;
  bool fetch(FedFrame& fed);

  const FramesJob& job_;
  const Callbacks& callbacks_;
  const Cluster& cluster_;
  std::optional<FrameReader> reader_;  // none for a workload, which is one frame
  std::int64_t passed_ = 0;            // frames read or skipped
  std::int64_t fed_ = 0;
  Frame first_;
  Lattice lattice_;
  DriftWatch drift_;
  Frame current_;
};

}  // namespace cutcp
