// Refuses input that can be summed, but whose result would not be the one that was meant. The
// program's jobs and the Python package both check their frames through this header.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cutcp/error.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

/// Whether a run that starts with this frame is summed in its frames' own cells. Unless `periodic`
/// says, it is when the atoms fit the cell and touch their own images; docs/maps.md has the rules.
/// Throws InputError where that leaves a doubt.
CUTCP_API bool is_periodic(const Frame& first, const Settings& settings,
                           std::optional<bool> periodic = {});

/// What to do with a molecule that turns or drifts, in an open sum on a shared lattice.
enum class Motion { refuse, allow };

/// Looks at the frames of one run. It throws InputError:
///
/// - in a periodic sum, for atoms that overlap the images of others;
/// - in an open sum of a full-range potential, for a molecule that the cell's faces cut in two;
/// - in an open sum on a shared lattice, for a molecule that has turned or drifted;
/// - for Poisson-Boltzmann, for atoms that are mostly water.
///
/// It warns of a periodic cell with a net charge, and of a lattice that no atom reaches.
class CUTCP_API FrameChecks {
 public:
  /// `lattice` is the one that all frames share, if there is one.
  explicit FrameChecks(const std::optional<Lattice>& lattice = {}, Motion motion = Motion::refuse);
  ~FrameChecks();
  FrameChecks(FrameChecks&&) noexcept;
  FrameChecks& operator=(FrameChecks&&) noexcept;

  /// The sum is periodic if the settings have a cell. `own_cell` is the one that came with the
  /// atoms, used or not. An error names the frame by `number`, if there is one. Only the first
  /// frame gives warnings; after it, several threads may call this at once.
  void check(std::span<const Atom> atoms, const Settings& settings,
             const std::optional<Cell>& own_cell, std::optional<std::int64_t> number,
             const WarningHandler& warn);
  /// Starts a new run.
  void reset();

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
