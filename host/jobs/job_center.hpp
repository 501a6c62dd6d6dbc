// A job's `center`: finds its atoms as the PQR file is read, and shifts each frame.
#pragma once

#include "cutcp/center.hpp"
#include "cutcp/job.hpp"

namespace cutcp {

/// With an empty selection, it does nothing.
class JobCenter {
 public:
  explicit JobCenter(AtomSelection selection);

  /// The options to read the input with. They refer to this object.
  PqrOptions watching(PqrOptions options);
  /// Call it once the first frame is read. Throws InputError if that lacks the selection's atoms.
  void start(const Frame& first, const Settings& settings, const Callbacks& callbacks);
  /// The settings are the frame's own. Several threads may call it at once.
  void shift(Frame& frame, const Settings& settings) const;

 private:
  void visit(int number, const ResidueTest& is_in_residue);
  std::vector<Vec3> positions_in(const Frame& frame) const;

  AtomSelection selection_;
  std::vector<std::int64_t> found_in_range_;  // for each of the selection's ranges
  std::vector<bool> found_residue_;           // and for each of its names
  std::uint32_t visited_ = 0;
  std::vector<std::uint32_t> chosen_;  // indices into a frame's atoms
  std::optional<Centering> centering_;
};

}  // namespace cutcp
