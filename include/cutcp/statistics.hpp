// Statistics of the potential over many frames. docs/frames.md describes the method.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "cutcp/solver.hpp"

namespace cutcp {

/// Each is taken over the frames in which a point is not excluded, and is 0 if there are none.
enum class Statistic {
  mean,
  standard_deviation,  ///< of the population: the squares are divided by the count
  minimum,
  maximum,
  fraction_above,  ///< the share of frames with a potential greater than the threshold
  count,           ///< the number of frames; always available
};

struct StatisticsOptions {
  /// Only these take memory and time.
  std::set<Statistic> wanted{Statistic::mean};
  double threshold = 0;  ///< in e/Å
};

struct RunningStatistics;

/// Sums each frame's map and folds it into accumulators that stay on the devices. Memory does not
/// grow with the number of frames. Use each from one thread at a time.
class CUTCP_API FrameStatistics {
 public:
  /// The devices share the lattice's slabs; for Kernel::reference the list may be empty.
  /// Throws InputError if the accumulators cannot fit.
  FrameStatistics(const std::vector<Device>& devices, const Lattice& lattice,
                  const Settings& settings = {}, const StatisticsOptions& statistics = {},
                  const SolverOptions& options = {});
  ~FrameStatistics();
  FrameStatistics(FrameStatistics&&) noexcept;
  FrameStatistics& operator=(FrameStatistics&&) noexcept;

  /// Returns once the frame is queued, and the atoms are then free to change. After an InputError,
  /// the frame is left out and the others stay. A device's failure is a SystemError from this call
  /// or a later one, after which only reset() works.
  /// A `cell` takes the place of the settings' for this frame. The callbacks are those of
  /// Solver::solve_into. Only Poisson-Boltzmann needs `radii`.
  void add(std::span<const Atom> atoms, const std::optional<Cell>& cell = {},
           const Callbacks& callbacks = {}, std::span<const double> radii = {});
  /// Those added since the last reset.
  std::int64_t frames() const;

  /// Waits for the frames so far; more may follow. Throws InputError for a statistic that was not
  /// wanted.
  Map result(Statistic statistic);
  /// The same, without ever holding the whole map on the host.
  void stream(Statistic statistic, const SlabSink& sink);

  /// For cutcp's own front ends: overwrites `running` with the accumulators of these planes.
  void read(PlaneRange planes, RunningStatistics& running);

  /// Forgets all frames.
  void reset();

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
