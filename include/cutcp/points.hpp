// The potential and the electric field at chosen points. docs/points.md defines both, and states
// the bound on their error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cutcp/callbacks.hpp"
#include "cutcp/solver.hpp"
#include "cutcp/verify.hpp"

namespace cutcp {

/// A point leaves out the atoms of its own group, such as a residue; in a cell, the nearest image
/// of each. Both lists are empty, or they hold a number for each atom and for each point. A
/// negative number is no group.
struct Groups {
  std::span<const std::int32_t> of_atoms;
  std::span<const std::int32_t> of_points;
  /// In a cell, leaves out a group's atoms where they are given, in place of their nearest images.
  bool as_given = false;
  /// Empty, or for each point some more atoms to leave out, counted from 0, of other groups than
  /// its own.
  std::span<const std::vector<std::int32_t>> others{};
};

/// In the order of the points.
struct PointValues {
  std::vector<double> potential;  ///< in e/Å
  std::vector<Vec3> field;        ///< in e/Å²: minus the potential's gradient
};

/// Keeps compiled programs and buffers between solves. Use each from one thread at a time.
class CUTCP_API PointSolver {
 public:
  explicit PointSolver(const Engine& engine);
  explicit PointSolver(const Device& device, const SolverOptions& options = {});
  /// The devices share the points. For Kernel::reference the list may be empty.
  explicit PointSolver(const std::vector<Device>& devices, const SolverOptions& options = {});
  ~PointSolver();
  PointSolver(PointSolver&&) noexcept;
  PointSolver& operator=(PointSolver&&) noexcept;

  /// Settings::exclusion does not apply: a point has a value however near an atom is, but it
  /// leaves out an atom within 0.001 Å, on which it sits. Of the callbacks, only `cancelled` is
  /// used. Throws InputError for a coordinate that is not finite or is past max_coordinate.
  PointValues solve(std::span<const Atom> atoms, std::span<const Vec3> points,
                    const Settings& settings = {}, const Groups& groups = {},
                    const Callbacks& callbacks = {});

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

struct PointVerification {
  std::int64_t points = 0;          ///< all of which must be finite
  std::int64_t points_checked = 0;  ///< against the reference
  std::int64_t points_wrong = 0;
  double potential_l2_error = 0;  ///< relative, over the checked points
  double field_l2_error = 0;

  /// The point, counted from 0, whose error is the largest share of its bound. Above 1 is wrong.
  std::int64_t worst_point = 0;
  double worst_share_of_bound = 0;

  /// Whether both errors are within the tolerance, or within the floor for values that all but
  /// cancel.
  bool meets_tolerance = true;

  bool passed() const { return points_checked > 0 && points_wrong == 0 && meets_tolerance; }
};

/// Checks values that were solved in `precision` against plain sums in float64 on the host.
CUTCP_API PointVerification verify_points(std::span<const Atom> atoms, std::span<const Vec3> points,
                                          const PointValues& values, const Settings& settings = {},
                                          const Groups& groups = {},
                                          Precision precision = Precision::float32,
                                          Coverage coverage = Coverage::automatic,
                                          const Callbacks& callbacks = {});

}  // namespace cutcp
