// Warnings about input that can be summed, but whose result is probably not the one that was meant.
// The program's jobs and the Python package both give them through this class.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cutcp/error.hpp"
#include "cutcp/lattice.hpp"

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
  /// atoms, used or not. A warning names the frame by `number`, if there is one. The slower checks
  /// look only at the frames 1, 2, 4, 8 and so on.
  void check(std::span<const Atom> atoms, const Settings& settings,
             const std::optional<Cell>& own_cell, std::optional<std::int64_t> number,
             const WarningHandler& warn);

  /// For processes that share the frames. There is an entry for each kind of warning, which is
  /// empty until it is given.
  std::vector<std::string> findings() const;
  /// Gives those of another process's findings whose kind has not been given here.
  void adopt(std::span<const std::string> findings, const WarningHandler& warn);

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutcp
