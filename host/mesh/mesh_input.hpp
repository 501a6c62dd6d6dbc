// All that the host prepares for the smooth part of one solve.
#pragma once

#include <memory>
#include <optional>

#include "mesh/spectrum.hpp"
#include "support/ranking.hpp"

namespace cutcp {

/// What a device can spare for the mesh, in bytes.
struct MeshRoom {
  std::uint64_t total = 0;
  std::uint64_t buffer = 0;
};

/// Keeps its memory between solves, and its matrices and spectrum for as long as the mesh keeps its
/// shape.
class MeshInput {
 public:
  explicit MeshInput(Precision precision);

  /// Throws InputError, with a setting that would help, if the mesh cannot fit.
  void plan(std::span<const Atom> atoms, const Lattice& lattice, const Settings& settings,
            MeshRoom room);
  /// Sorts the same atoms. Meanwhile, the split and the sizes may be read.
  void fill(std::span<const Atom> atoms, const Vec3& origin);

  const Split& split() const { return split_; }
  const NearPart& near() const { return *near_; }
  const MeshLayout& layout() const { return layout_; }
  const MeshSizes& sizes() const { return sizes_; }
  /// The potential of the wave 0, in a cell.
  double level() const { return level_; }

  /// The atoms sorted by the segment of the source that they lie in, as kernels/mesh.cl takes them.
  std::span<const std::uint32_t> first_atom() const { return first_atom_; }
  std::span<const std::byte> atoms() const { return atoms_.bytes(); }
  /// The six transforms, [from][to], in the order of their use: z, y and x, there and back.
  /// Like the spectrum, they are a new object whenever they change.
  const std::shared_ptr<const Reals>& matrices() const { return matrices_; }
  const std::shared_ptr<const Reals>& spectrum() const { return spectrum_; }

 private:
  void update_spectrum(const MeshLayout& layout, const Split& split, const Settings& settings);
  Reals make_matrices() const;
  void sort(std::span<const Atom> atoms, const Vec3& origin);

  Precision precision_;
  Settings settings_;
  Split split_;
  std::unique_ptr<NearPart> near_;
  MeshLayout layout_;
  MeshSizes sizes_;
  double level_ = 0;
  std::vector<std::uint32_t> first_atom_;
  Ranking ranking_;  // of the atoms, by segment
  Reals atoms_;
  std::shared_ptr<const Reals> matrices_;
  std::shared_ptr<const Reals> spectrum_;
};

}  // namespace cutcp
