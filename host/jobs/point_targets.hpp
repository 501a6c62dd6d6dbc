// Where a job's values are wanted in each frame, and what each point leaves out.
#pragma once

#include "cutcp/leave_out.hpp"
#include "jobs/frame_loop.hpp"
#include "jobs/points_table.hpp"

namespace cutcp {

class JobTargets {
 public:
  /// The job must outlive it.
  JobTargets(const PointsJob& job, const FrameLoop& loop, const Callbacks& callbacks);

  /// Fills in the rows' numbers and positions. The three below then serve this frame.
  void move_to(const LoopFrame& frame, PointRows& rows);
  std::span<const Atom> atoms() const { return atoms_; }
  std::span<const Vec3> points() const { return points_; }
  const Groups& groups() const { return groups_; }

 private:
  void follow(const System& system, const Callbacks& callbacks);

  const PointsJob& job_;
  std::optional<LeftOutRegion> region_;
  std::optional<BondedAtoms> bonded_;
  std::vector<std::int32_t> followed_;
  std::vector<std::int32_t> numbers_;  // of those
  std::vector<std::int32_t> of_atoms_, of_points_;
  Groups groups_;
  Atoms joined_;
  std::span<const Atom> atoms_;
  std::vector<Vec3> points_;
};

}  // namespace cutcp
