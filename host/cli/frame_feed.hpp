// The frames that the user selected, each ready to be summed. The ranks of a cluster take them in
// turn.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "cli/frame_drift.hpp"
#include "cli/lattice_options.hpp"
#include "cutcp/trajectory.hpp"

namespace cutcp::cli {

/// Frames are counted from 1, over all files.
struct FrameSelection {
  explicit FrameSelection(const Arguments& arguments);

  /// How many are selected if there are `frames` in all.
  std::int64_t count_among(std::int64_t frames) const;

  int first;
  int last;
  int step;
};

struct FedFrame {
  std::int64_t number = 0;
  bool is_own = false;  ///< false for another rank's frame, whose atoms are not read
  Atoms atoms;          ///< with --periodic, their images
  std::string drift_warning;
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
  FrameFeed(const Invocation& invocation, FrameSelection selection, const LatticeChoice& choice);

  const Frame& first_frame() const { return first_; }
  const Lattice& lattice() const { return lattice_; }
  const Settings& settings() const { return settings_; }
  /// What is summed for the first frame.
  Atoms first_atoms() const;

  /// False after the last selected frame.
  bool next(FedFrame& fed);

 private:
  bool skip_through(std::int64_t number);
  bool read(Frame& frame);
  Frame read_first(const Invocation& invocation);
  Atoms images_of(const Frame& frame, std::int64_t number) const;
  bool fetch(FedFrame& fed);

  Console console_;
  int rank_;
  int ranks_;
  FrameSelection selection_;
  bool periodic_;
  Settings settings_;
  std::optional<FrameReader> reader_;  // none for a workload, which is one frame
  std::int64_t passed_ = 0;            // frames read or skipped
  std::int64_t fed_ = 0;
  Frame first_;
  Lattice lattice_;
  DriftWatch drift_;
  Frame current_;
};

}  // namespace cutcp::cli
