// Running statistics for a whole lattice, wherever they are kept.
#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "frames/tally.hpp"

namespace cutcp {

/// What a frame's map holds at an excluded point. statistics.cl and RunningStatistics pass over it.
inline constexpr double excluded_mark = std::numeric_limits<double>::infinity();

/// What is accumulated.
struct StatisticsTask {
  Lattice lattice;
  Settings settings;
  TallyParts parts;
  double threshold = 0;

  /// A frame's own cell takes the place of the settings'.
  Settings settings_in(const std::optional<Cell>& cell) const {
    Settings own = settings;
    if (cell) own.cell = cell;
    return own;
  }
};

struct SortedAhead;

/// What one frame adds.
struct FrameInput {
  std::span<const Atom> atoms;
  std::optional<Cell> cell;
  std::span<const double> radii;  ///< only for Poisson-Boltzmann
  SortedAhead* ahead = nullptr;
};

class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Does some of add()'s work on the host. Several threads may call it, also during add().
  virtual void sort_ahead(const FrameInput& /*frame*/) {}
  virtual void add(const FrameInput& frame, const Callbacks& callbacks) = 0;
  /// Waits for all frames, and overwrites `tally` with that of these planes. `parts` must be kept.
  virtual void read(PlaneRange planes, TallyParts parts, RunningStatistics& tally) = 0;
  virtual TallyParts parts() const = 0;
  virtual void reset() = 0;
};

/// On the host for Kernel::reference, else on the devices.
std::unique_ptr<Accumulator> make_accumulator(const std::vector<Device>& devices,
                                              const Lattice& lattice, const Settings& settings,
                                              const StatisticsOptions& statistics,
                                              const SolverOptions& options);

/// The lattice in pieces whose tallies take little memory. They depend on nothing else, so all
/// processes agree on them.
std::vector<PlaneRange> tally_pieces(const Lattice& lattice);

}  // namespace cutcp
