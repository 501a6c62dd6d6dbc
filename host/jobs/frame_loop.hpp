// The one loop over a job's frames. Several threads decode and centre them ahead of the sums, and
// each is checked on its way. The ranks of a cluster take them in turn.
#pragma once

#include <functional>

#include "cutcp/checks.hpp"
#include "jobs/frame_selection.hpp"
#include "jobs/job_center.hpp"
#include "model/vec3.hpp"

namespace cutcp {

/// What the jobs over frames have in common.
struct FrameInputs {
  std::vector<std::string> files;
  PqrOptions pqr;
  FrameRange range;
  Settings settings;
  bool periodic = false;
  AtomSelection center;
};

struct LoopFrame {
  std::int64_t number = 0;  ///< over all files
  int owner = 0;            ///< the rank that sums it; on the others, the rest is not read
  Frame frame;
  std::vector<AtomPlace> places;  ///< with PqrOptions::with_places
  Settings settings;              ///< with the frame's cell, if the job is periodic
  std::optional<double> expected_frames;
};

class FrameLoop {
 public:
  /// Reads as far as the first selected frame. The callbacks and the cluster must outlive it.
  FrameLoop(const FrameInputs& inputs, const Callbacks& callbacks, const Cluster& cluster);

  const LoopFrame& first() const { return first_; }
  /// Gives the first frame's warnings. `lattice` is the one that all frames share, if any.
  void start_checks(const std::optional<Lattice>& lattice);

  /// Calls `take` for each selected frame in order, and reports the progress.
  void run(const std::function<void(const LoopFrame&)>& take);
  /// Has the leader give the warnings that only other ranks have found. All ranks must call it.
  void gather_warnings();
  /// The leader gets the range over the frames of all ranks, which must all call it.
  std::optional<CellRange> gather_cells() const;

 private:
  void resolve(LoopFrame& frame) const;
  void check(const LoopFrame& frame);
  std::function<void()> start(LoopFrame& frame);

  Settings settings_;
  bool periodic_;
  const Callbacks& callbacks_;
  const Cluster& cluster_;
  JobCenter center_;
  FrameSelection frames_;
  LoopFrame first_;
  FrameChecks checks_;
  Bounds edge_lengths_;  // of this rank's cells
};

/// Calls `work`, and puts the frame's number before the message of an InputError.
template <class Work>
void naming_frame(std::int64_t number, const Work& work) try {
  work();
} catch (const InputError& error) {
  throw InputError("frame " + std::to_string(number) + ": " + error.what());
}

}  // namespace cutcp
