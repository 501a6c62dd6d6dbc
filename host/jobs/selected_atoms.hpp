// The atoms that one of a job's settings names, among those of its frames.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

class SelectedAtoms {
 public:
  /// Throws InputError, which names `setting`, if the frames lack the selection's atoms.
  SelectedAtoms(std::string_view setting, const AtomSelection& selection, const System& system,
                const Callbacks& callbacks);

  /// Into a frame's atoms, in order.
  const std::vector<std::uint32_t>& indices() const { return indices_; }
  std::vector<Vec3> positions_in(const Frame& frame) const;

 private:
  std::vector<std::uint32_t> indices_;
};

}  // namespace cutcp
