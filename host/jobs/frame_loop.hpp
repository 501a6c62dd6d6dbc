// The one loop over a job's frames. Several threads decode and prepare them ahead of the sums.
// The ranks of a cluster take them in turn.
#pragma once

#include <functional>

#include "cutcp/preparation.hpp"
#include "jobs/frame_selection.hpp"
#include "jobs/selected_atoms.hpp"
#include "model/vec3.hpp"

namespace cutcp {

/// What the jobs over frames have in common.
struct FrameInputs {
  std::vector<std::string> files;
  PqrOptions pqr;
  FrameRange range;
  PreparationOptions preparation;
  AtomSelection center;
  AtomSelection fit;
};

struct SortedAhead;

struct LoopFrame {
  std::int64_t number = 0;  ///< over all files
  int owner = 0;            ///< the rank that sums it; on the others, the rest is not read
  Frame frame;
  Settings settings;  ///< with the frame's cell, if the job is periodic
  std::optional<double> expected_frames;
  std::shared_ptr<SortedAhead> ahead;
};

class FrameLoop {
 public:
  /// Reads as far as the first selected frame. The callbacks and the cluster must outlive it.
  FrameLoop(const FrameInputs& inputs, const Callbacks& callbacks, const Cluster& cluster);

  const LoopFrame& first() const { return first_; }
  /// Its frame is the first as it was read.
  const System& system() const { return frames_.system(); }
  const std::optional<Lattice>& lattice() const { return preparation_.lattice(); }

  /// Calls `take` for each selected frame in order, and reports the progress. The
  /// threads that decode this rank's later frames also pass them to any `ahead`.
  void run(const std::function<void(const LoopFrame&)>& take,
           const std::function<void(LoopFrame&)>& ahead = {});
  /// The leader gets the range over the frames of all ranks, which must all call it.
  std::optional<CellRange> gather_cells() const;

 private:
  Preparation prepare_first(const PreparationOptions& options);
  std::function<void()> start(LoopFrame& frame, const std::function<void(LoopFrame&)>& ahead);

  const Callbacks& callbacks_;
  const Cluster& cluster_;
  FrameSelection frames_;
  SelectedAtoms center_;
  SelectedAtoms fit_;
  LoopFrame first_;
  Preparation preparation_;
  Bounds edge_lengths_;  // of this rank's cells
};

}  // namespace cutcp
