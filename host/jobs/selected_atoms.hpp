// The atoms that a job's `center` or `fit` names, which are found as the PQR file is read.
#pragma once

#include "cutcp/job.hpp"

namespace cutcp {

class SelectedAtoms {
 public:
  /// `setting` is for the messages.
  SelectedAtoms(std::string_view setting, AtomSelection selection);

  /// The options to read the input with. They refer to this object.
  PqrOptions watching(PqrOptions options);
  /// Call it once the first frame is read. Throws InputError if that lacks the selection's atoms.
  void finish(const Callbacks& callbacks);
  std::vector<Vec3> positions_in(const Frame& frame) const;

 private:
  void visit(int number, const ResidueTest& is_in_residue);

  std::string_view setting_;
  AtomSelection selection_;
  std::vector<std::int64_t> found_in_range_;  // for each of the selection's ranges
  std::vector<bool> found_residue_;           // and for each of its names
  std::uint32_t visited_ = 0;
  bool is_finished_ = false;
  std::vector<std::uint32_t> chosen_;  // indices into a frame's atoms
};

}  // namespace cutcp
