// The frames that `first`, `last` and `step` select from a job's inputs.
#pragma once

#include "cutcp/job.hpp"
#include "cutcp/trajectory.hpp"

namespace cutcp {

struct FrameRange {
  int first = 1;
  std::optional<int> last;
  int step = 1;
};

class FrameSelection {
 public:
  /// Reads as far as the first selected frame. The callbacks must outlive it.
  FrameSelection(const std::vector<std::string>& inputs, PqrOptions options, FrameRange range,
                 const Callbacks& callbacks);

  /// With the first selected frame.
  const System& system() const { return first_; }
  /// How many selected frames were read or skipped.
  std::int64_t taken() const { return taken_; }
  /// The number of the next one, over all files.
  std::int64_t next_number() const { return range_.first + taken_ * range_.step; }
  /// About how many are selected in all.
  std::optional<double> expected() const;

  /// Starts on the next selected frame, as FrameReader::start_next does. With null, it passes over
  /// the frame.
  std::function<void()> take(Frame* frame);

 private:
  bool skip_through(std::int64_t number);
  std::function<void()> read(std::int64_t number, Frame& frame);

  FrameRange range_;
  const Callbacks& callbacks_;
  std::optional<FrameReader> reader_;  // none for a workload, which is one frame
  std::int64_t passed_ = 0;            // all frames, selected or not
  std::int64_t taken_ = 0;
  System first_;
};

}  // namespace cutcp
