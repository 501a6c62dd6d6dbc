// What the readers of positions share. Each format has one TrajectoryFile.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"
#include "formats/pqr/stated_cell.hpp"
#include "formats/topology/file_kinds.hpp"
#include "formats/trajectory/binary_file.hpp"

namespace cutcp {

/// All of a frame that is cheap to read.
struct FrameHeader {
  std::int64_t atoms = 0;
  StatedCell cell;
  double time = 0;  ///< if the format has one that is cheap to read
};

/// Damage is an InputError, whose message leaves naming the file and frame to the caller.
class TrajectoryFile {
 public:
  virtual ~TrajectoryFile() = default;
  /// Moves to the next frame, and checks that all of it is there. Nothing after the last.
  virtual std::optional<FrameHeader> next() = 0;
  /// Sets that frame's positions, in Å. There must be as many atoms as its header says.
  virtual void read_positions(std::span<Atom> atoms) = 0;
  /// The same in two steps, for a format that is slow to decode. The function that it returns needs
  /// the file no more.
  virtual std::function<void()> start_positions(std::span<Atom> atoms) {
    read_positions(atoms);
    return [] {};
  }
  /// What share of the frames next() has passed.
  virtual double progress() const = 0;
};

using OpenTrajectory = std::unique_ptr<TrajectoryFile>(const std::filesystem::path& path,
                                                       const WarningHandler& warn);
OpenTrajectory open_amber;
OpenTrajectory open_dcd;
OpenTrajectory open_gro;
OpenTrajectory open_pdb;
OpenTrajectory open_restart;
OpenTrajectory open_trr;
OpenTrajectory open_xtc;

/// For a kind that holds only positions.
OpenTrajectory* opener_of(FileKind kind);

/// How many frames at the start of `next` repeat the last ones of `previous`, as where a run went
/// on from a checkpoint. A file that starts as the other does is a replica, and repeats none.
std::int64_t repeated_frames(const std::function<std::unique_ptr<TrajectoryFile>()>& previous,
                             TrajectoryFile& next);

inline constexpr double angstroms_per_nanometre = 10;

/// Vector `i` of values that run x, y, z, x, y, z.
inline Vec3 vector_at(const StoredReals& values, std::size_t i, double scale) {
  return {scale * values[3 * i], scale * values[3 * i + 1], scale * values[3 * i + 2]};
}

inline void copy_positions(const StoredReals& values, double scale, std::span<Atom> atoms) {
  for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i].position = vector_at(values, i, scale);
}

/// GROMACS's box: three edges in nm, which a fit may have turned any way.
StatedCell read_gromacs_box(BinaryFile& file, std::int64_t real_width);

}  // namespace cutcp
