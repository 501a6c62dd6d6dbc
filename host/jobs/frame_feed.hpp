// The frames that a job selects, each ready to be summed. The ranks of a cluster take them in
// turn.
#pragma once

#include "cutcp/frames_job.hpp"
#include "jobs/frame_drift.hpp"
#include "jobs/frame_selection.hpp"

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

class FrameFeed {
 public:
  /// Reads as far as the first selected frame, which fixes the lattice.
  FrameFeed(const FramesJob& job, const Callbacks& callbacks, const Cluster& cluster);

  const Frame& first_frame() const { return frames_.first_frame(); }
  const Lattice& lattice() const { return lattice_; }
  /// What is summed for the first frame.
  FedFrame first_fed() const;

  /// False after the last selected frame.
  bool next(FedFrame& fed);

 private:
  void fill(FedFrame& fed, Frame& frame, std::int64_t place) const;

  const FramesJob& job_;
  const Cluster& cluster_;
  FrameSelection frames_;
  Lattice lattice_;
  DriftWatch drift_;
  Frame current_;
};

}  // namespace cutcp
