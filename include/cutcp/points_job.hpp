// The potential and field at points or atoms over a trajectory, from its files to a table: the work
// of `cutcp points`.
#pragma once

#include "cutcp/job.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/points.hpp"
#include "cutcp/points_file.hpp"

namespace cutcp {

/// What a point that follows an atom leaves out.
enum class LeaveOut {
  atom,
  residue,
  bonded,  ///< the atom, and those within two bonds of it
};

struct PointsJob {
  std::vector<std::string> inputs;  ///< as for FrameReader, or one workload
  PqrOptions pqr;                   ///< the job's callback takes the place of its `warn`
  int first = 1;                    ///< frames are counted from 1, over all files
  std::optional<int> last;
  int step = 1;

  /// Give one of these two: points that stay where they are, or atoms to follow.
  std::vector<Vec3> points;
  std::vector<AtomRange> atoms;
  LeaveOut leave_out = LeaveOut::atom;

  Settings settings;
  std::optional<bool> periodic;    ///< in each frame's own cell; if absent, is_periodic decides
  DeviceOptions devices;           ///< its tuning is not used
  std::optional<Coverage> verify;  ///< checks the first frame
  std::string output;              ///< a .npy file; or CSV, gzipped if it ends in .gz
  Units units;
  FieldUnit field_unit = FieldUnit::per_angstrom;
  bool all_atoms = false;  ///< follows every atom, in place of `points` or `atoms`
  AtomSelection center;    ///< `points`, and the table's positions, are measured from its centre
  AtomSelection fit;       ///< each frame is turned and shifted, so that these lie as in the first
  AtomSelection more_atoms;  ///< to follow, after `atoms`
  AtomSelection region;      ///< every point leaves out these atoms, in place of `leave_out`
};

struct PointsResult {
  Frame first_frame;
  DeviceChoice devices;
  std::optional<PointVerification> verification;  ///< if it did not pass, nothing was written
  std::int64_t points = 0;                        ///< in each frame
  std::int64_t frames = 0;
  double solving_seconds = 0;
  std::optional<CellRange> cells;  ///< if the job is periodic
};

/// Memory does not grow with the number of frames. Progress counts "frames". The ranks of a
/// cluster take the frames in turn.
CUTCP_API PointsResult run_points(const PointsJob& job, const Callbacks& callbacks = {},
                                  const Cluster& cluster = {});

}  // namespace cutcp
