// The files of one window of a job over frames. All ranks of a cluster make the same calls, and the
// leader merges their statistics and writes.
#pragma once

#include "cutcp/frames_job.hpp"
#include "frames/accumulator.hpp"
#include "jobs/job_profile.hpp"

namespace cutcp {

class StatisticsFiles {
 public:
  /// Opens the files, so that a full disk shows before any work. Windows are counted from 1. The
  /// arguments must outlive it.
  StatisticsFiles(const FramesJob& job, const FramesResult& result, std::int64_t window,
                  const Cluster& cluster);

  /// A job has statistics, a profile, or both.
  void write(Accumulator* statistics, const std::optional<ProfileBuilder>& profile);

 private:
  void merge_from_ranks(RunningStatistics& running) const;
  void write_maps(Accumulator& statistics);
  void write_profile(Profile profile);

  const FramesJob& job_;
  const Lattice& lattice_;
  const Cluster& cluster_;
  std::vector<MapWriter> files_;               // the leader's: one for each output
  std::optional<ProfileFiles> profile_files_;  // the leader's
};

}  // namespace cutcp
