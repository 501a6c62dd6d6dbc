#include "formats/trajectory/trajectory_file.hpp"

namespace cutcp {

OpenTrajectory* opener_of(FileKind kind) {
  constexpr std::array openers{open_pdb, open_gro, open_restart, open_dcd,
                               open_xtc, open_trr, open_amber};
  return openers.at(static_cast<int>(kind) - static_cast<int>(FileKind::pdb));
}

StatedCell read_gromacs_box(BinaryFile& file, std::int64_t real_width) {
  const StoredReals values = file.reals(9, real_width);
  std::array<Vec3, 3> edges{};
  for (int i = 0; i < 3; ++i) edges[i] = vector_at(values, i, angstroms_per_nanometre);
  return StatedCell::from_edges(edges);
}

}  // namespace cutcp
