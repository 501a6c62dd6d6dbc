// Warnings about input that can be summed, but whose result is probably not the one that was meant.
// The program's jobs and the Python package both give them through this header.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cutcp/error.hpp"
#include "cutcp/map.hpp"

namespace cutcp {

/// Looks at the frames of one run, and gives each kind of warning once:
///
/// - in a periodic sum, a net charge, and atoms that overlap the images of others;
/// - in an open sum, a molecule that the faces of its cell cut in two;
/// - in an open sum on a lattice, a molecule that misses the lattice or drifts off it.
class CUTCP_API FrameChecks {
 public:
  /// `lattice` is the one that all frames share, if there is one.
  explicit FrameChecks(const std::optional<Lattice>& lattice = {});
  ~FrameChecks();
  FrameChecks(FrameChecks&&) noexcept;
  FrameChecks& operator=(FrameChecks&&) noexcept;

  /// The sum is periodic if the settings have a cell. `own_cell` is the one that came with the
  /// atoms, used or not. A warning names the frame by `number`, if there is one. Overlaps are
  /// looked for only in the frames 1, 2, 4, 8 and so on.
  void check(std::span<const Atom> atoms, const Settings& settings,
             const std::optional<Cell>& own_cell, std::optional<std::int64_t> number,
             const WarningHandler& warn);
  /// Starts a new run, in the memory of the last.
  void reset();

  /// For processes that share the frames. There is an entry for each kind of warning, which is
  /// empty until it is given.
  std::vector<std::string> findings() const;
  /// Gives those of another process's findings whose kind has not been given here.
  void adopt(std::span<const std::string> findings, const WarningHandler& warn);

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

/// The warning for atoms whose charges are all zero. Empty for others.
CUTCP_API std::string no_charge_warning(std::span<const Atom> atoms);

/// The warning for a map whose values are all zero, although the atoms have charges. Empty for
/// others.
CUTCP_API std::string zero_map_warning(const Values& values, std::span<const Atom> atoms);

}  // namespace cutcp
