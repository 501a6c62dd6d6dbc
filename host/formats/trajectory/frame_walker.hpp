// Where the frames of a binary trajectory end.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "formats/trajectory/frame_source.hpp"

namespace cutcp {

enum class Step {
  frame,
  no_positions,  ///< a step of a TRR file with only velocities or forces
  cut_short,
  end,
};

/// chemfiles drops a partial last frame of a DCD, XTC or TRR file without a word. This follows the
/// lengths in the file's headers, and so tells a file that is complete from one that is cut short.
class FrameWalker {
 public:
  FrameWalker(const std::filesystem::path& path, TrajectoryFormat format);

  /// Passes over the next step. Throws InputError if its header is damaged.
  Step next();

 private:
  /// The 32-bit integer at this offset in the file; 0 past its end.
  std::int64_t integer_at(std::int64_t offset);

  void read_dcd_header();
  std::int64_t dcd_frame_size() const;
  std::int64_t xtc_frame_size();
  Step next_trr_step();
  Step advance(std::int64_t bytes);

  std::ifstream file_;
  std::int64_t size_;
  TrajectoryFormat format_;
  bool big_endian_ = true;
  std::int64_t offset_ = 0;  ///< of the next step
  std::int64_t steps_ = 0;

  struct {
    std::int64_t marker_size = 4;  ///< of the length before and after each Fortran record
    std::int64_t frames = 0;       ///< as announced; some writers leave it 0
    std::int64_t atoms = 0;
    std::int64_t fixed_atoms = 0;  ///< these are in the first frame only
    std::int64_t dimensions = 3;
    bool has_cell = false;
  } dcd_;
};

}  // namespace cutcp
