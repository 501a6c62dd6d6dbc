// Statistics over a trajectory, from its files to theirs: the work of `cutcp frames`.
#pragma once

#include "cutcp/job.hpp"
#include "cutcp/map_file.hpp"
#include "cutcp/statistics.hpp"
#include "cutcp/verify.hpp"

namespace cutcp {

struct FramesOutput {
  Statistic statistic = Statistic::mean;
  std::string path;
};

struct FramesJob {
  std::vector<std::string> inputs;  ///< as for FrameReader, or one workload
  PqrOptions pqr;                   ///< the job's callback takes the place of its `warn`
  int first = 1;                    ///< frames are counted from 1, over all files
  std::optional<int> last;
  int step = 1;
  /// The frames in a window. Each window gets numbered files, such as mean.0001.dx. With 0, all
  /// frames form one window, whose files have no number.
  int every = 0;

  Settings settings;
  LatticeOptions lattice;        ///< the first selected frame fixes it
  std::optional<bool> periodic;  ///< in each frame's own cell; if absent, is_periodic decides
  DeviceOptions devices;
  std::optional<Coverage> verify;  ///< checks the first frame's map
  std::vector<FramesOutput> outputs;
  double threshold = 0;  ///< for Statistic::fraction_above, in the unit that `file` must then have
  MapFileOptions file;   ///< the job fills in its quantity, source, settings and molecule
  AtomSelection center;  ///< each frame is shifted, so that the centre of these is the origin
  ProfileOptions profile;  ///< of the mean; it needs no map, and makes the job periodic
  /// Each frame is turned and shifted, so that these atoms lie as in the first frame. If it is
  /// absent, an open sum refuses a molecule that moves. If it is empty, which messages call
  /// `fit=False`, the frames are taken as they are.
  std::optional<AtomSelection> fit;
};

/// In seconds.
struct FramesTimes {
  double starting = 0;  ///< opening the devices, building the kernels and verifying
  double summing = 0;
  double writing = 0;
};

struct FramesResult {
  Frame first_frame;
  Lattice lattice;  ///< if all outputs are pictures, only the points that they show
  DeviceChoice devices;
  std::optional<Verification> verification;  ///< if it did not pass, the job went no further
  std::int64_t frames = 0;
  std::int64_t windows = 0;
  FramesTimes times;
  std::optional<CellRange> cells;  ///< if the job is periodic
  Settings settings;               ///< those of the first frame
};

/// Memory does not grow with the number of frames. Progress counts "frames".
CUTCP_API FramesResult run_frames(const FramesJob& job, const Callbacks& callbacks = {},
                                  const Cluster& cluster = {});

}  // namespace cutcp
