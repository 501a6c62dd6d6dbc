// What happens to each frame of a run before it is summed: it gets its boundaries, is fitted and
// centred, and is checked. The jobs and the Python package all take their frames through this.
#pragma once

#include <memory>

#include "cutcp/checks.hpp"
#include "cutcp/job.hpp"

namespace cutcp {

/// The positions in one frame of the atoms to centre it on, and of those to fit it by. Either may
/// be empty, and the atoms need not be among those that are summed.
struct Anchors {
  std::span<const Vec3> center;
  std::span<const Vec3> fit;
};

struct PreparationOptions {
  Settings settings;
  std::optional<bool> periodic;           ///< as for is_periodic
  std::optional<LatticeOptions> lattice;  ///< if the frames share one
  Motion motion = Motion::refuse;         ///< of frames that are not fitted
};

struct PreparedFrame {
  Settings settings;   ///< with the frame's cell, if the run is periodic
  RigidMotion motion;  ///< what was done to its atoms; its cell has turned with them
};

/// Errors are those of is_periodic and FrameChecks. They name a frame by `number`, if there is one.
class CUTCP_API Preparation {
 public:
  /// Prepares the run's first frame, which settles the boundaries and the lattice, and is the one
  /// that all others are fitted to.
  Preparation(Frame& first, const Anchors& anchors, const PreparationOptions& options,
              std::optional<std::int64_t> number = {}, const WarningHandler& warn = {});
  ~Preparation();
  Preparation(Preparation&&) noexcept;
  Preparation& operator=(Preparation&&) noexcept;

  const PreparedFrame& first() const;
  const std::optional<Lattice>& lattice() const;

  /// Prepares any frame of the run. Several threads may call it at once.
  PreparedFrame prepare(Frame& frame, const Anchors& anchors,
                        std::optional<std::int64_t> number = {}) const;

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
