// A few atoms or points far from all the others. An open mesh that reached them would be vast, and
// a coarse one would leave nearly all pairs to the direct sum. So they are summed apart.
#pragma once

#include <functional>

#include "model/split.hpp"

namespace cutcp {

/// A box with a wide margin around nearly all of these positions, as judged from a sample.
Extent core_of(std::size_t count, const std::function<Vec3(std::size_t)>& position);

struct Strays {
  Atoms atoms;            ///< the far ones
  Atoms others;           ///< all atoms, in their order, with no charge on the far ones
  Charges charges;        ///< of those
  double gap = HUGE_VAL;  ///< from the targets to the nearest far atom

  /// Whether their potential is smooth enough for this split's mesh to interpolate it.
  bool suit(const Split& split, const PotentialForm& form) const;
};

/// False in a cell, for a cutoff, or if no atom or many lie far from the rest and the targets. Else
/// it overwrites `strays`, in the memory that those have.
bool find_strays(std::span<const Atom> atoms, const Charges& charges, const Extent& targets,
                 const Settings& settings, Strays& strays);

}  // namespace cutcp
