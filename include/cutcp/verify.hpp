// Checking a map against the sum in float64. docs/accuracy.md states the bound.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "cutcp/map.hpp"

namespace cutcp {

enum class Coverage {
  /// Every point if that is little work; else a sample, as docs/maps.md describes.
  automatic,
  sample,
  all,
};

struct Verification {
  std::int64_t points = 0;          ///< all of which must be finite
  std::int64_t points_checked = 0;  ///< against the reference
  std::int64_t points_wrong = 0;
  double relative_l2_error = 0;  ///< over the checked points

  /// The point whose error is the largest share of its bound. Above 1 is wrong.
  double worst_share_of_bound = 0;
  std::array<int, 3> worst_point{};
  double worst_value = 0;
  double worst_reference = 0;

  double rms_error = 0;  ///< in e/Å, over the checked points
  /// Whether the error is within the tolerance, or within the floor for values that all but cancel.
  bool meets_tolerance = true;
  /// Only for Poisson-Boltzmann: that of its equation, relative to the charges.
  std::optional<double> residual;

  bool passed() const { return points_checked > 0 && points_wrong == 0 && meets_tolerance; }
};

/// Checks a map slab by slab. The points that it samples follow from `seed`, and not from how the
/// slabs are cut.
class CUTCP_API Verifier {
 public:
  Verifier(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings = {},
           Coverage coverage = Coverage::automatic, std::uint64_t seed = 0);
  ~Verifier();
  Verifier(Verifier&&) noexcept;
  Verifier& operator=(Verifier&&) noexcept;

  void check(const Slab& slab);
  /// The outcome for the slabs so far.
  Verification result() const;
  /// Checks a whole map by itself. If memory allows, the reference's values are kept for the next.
  Verification verify(const Map& map);

 private:
  class CUTCP_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

CUTCP_API Verification verify(std::span<const Atom> atoms, const Map& map,
                              const Settings& settings = {},
                              Coverage coverage = Coverage::automatic, std::uint64_t seed = 0);

}  // namespace cutcp
