// One file's frames, whatever its format.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"

namespace cutcp {

/// Both read() and skip() return false after the last frame, and throw InputError at damage.
class FrameSource {
 public:
  virtual ~FrameSource() = default;
  virtual bool read(Frame& frame) = 0;
  virtual bool skip() = 0;
  /// About what share of the file has been passed; 0 if that is unknown.
  virtual double progress() const = 0;
};

enum class TrajectoryFormat { dcd, xtc, trr, netcdf };

/// What a PQR file adds to a trajectory's positions.
struct Topology {
  Frame frame;             ///< the charges and elements, and a cell to use until a frame states one
  std::vector<bool> kept;  ///< for each atom of the trajectory, whether `frame` has it
};

/// Only in builds with chemfiles. The last two arguments outlive the source.
std::unique_ptr<FrameSource> open_trajectory(const std::filesystem::path& path,
                                             TrajectoryFormat format, Topology& topology,
                                             const WarningHandler& warn);

}  // namespace cutcp
