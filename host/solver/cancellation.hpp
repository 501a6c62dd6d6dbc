// A sum's error follows the charges, and not the potential that they make. Where that potential all
// but cancels, as beside a crystal, the usual mesh or float32's rounding would miss the tolerance.
// A few planes of the map show this, and the map is then summed again, more exactly.
//
// The planes follow from the lattice alone, so slabs, devices and ranks all decide alike.
#pragma once

#include <functional>
#include <optional>

#include "cutcp/map.hpp"
#include "model/split.hpp"

namespace cutcp {

/// Returns a z-plane of the map, as it is usually summed.
using PlaneSource = std::function<Slab(int plane)>;

/// The error that a sum will have, whatever the values that it adds up to.
class ExpectedError {
 public:
  ExpectedError(const Charges& charges, const Split& split, const Lattice& lattice,
                const Settings& settings, Precision precision);

  /// The least mean square of the values with which the sum meets its tolerance. It is 0 if the
  /// error is under the floor.
  double least_mean_square() const;
  /// Nothing if the sum meets the tolerance, which most maps show by their first plane. Else the
  /// map needs float64, and a mesh that is chosen by the tolerance that this returns.
  std::optional<double> tighter_tolerance(const PlaneSource& plane_of) const;

 private:
  Settings settings_;
  Precision precision_;
  int planes_;
  double scale_ = 0;  // a mesh's error, for each unit of its accuracy
  double rms_ = 0;
};

/// The same tolerance where only float32 can be had, in which a finer mesh would add rounding.
double for_float32(double tolerance);
/// Compares such a sum with the reference at some points. Throws InputError if it misses the
/// tolerance.
void require_tolerance(std::span<const Atom> atoms, const Lattice& lattice,
                       const Settings& settings, const PlaneSource& plane_of);

}  // namespace cutcp
