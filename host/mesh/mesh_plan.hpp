// All that the host prepares for a mesh. A plan is made for an extent, is given the atoms, and is
// then run by a DeviceMesh on each device.
#pragma once

#include <optional>

#include "cutcp/callbacks.hpp"
#include "mesh/mesh_atoms.hpp"
#include "mesh/spectrum.hpp"

namespace cutcp {

/// Keeps its memory between solves, and each table for as long as that stays the same.
class MeshPlan {
 public:
  /// The sorted atoms lie in that device's pool of host memory.
  explicit MeshPlan(ComputeDevice& device);

  /// The layout must be that of the split.
  void plan(const MeshLayout& layout, const Split& split, const PotentialForm& form);
  /// The charges must be those that the layout was made for. A mesh that is large gets a warning,
  /// and another only if it doubles.
  void set_charges(const Charges& charges, std::span<const Atom> strays,
                   const Callbacks& callbacks);
  /// Sorts their atoms. If these are `sorted` already, it trades those for the last ones.
  void set_atoms(std::span<const Atom> atoms, std::unique_ptr<MeshAtoms>* sorted);

  const MeshLayout& layout() const { return layout_; }
  const MeshSizes& sizes() const { return sizes_; }
  Window window() const { return window_; }
  /// Whether it takes a CPU seconds.
  bool is_large() const;
  /// Null if the mesh sums all of the potential.
  const NearPart* near() const { return near_ ? &*near_ : nullptr; }
  /// What is added to every value: the potential of the wave 0, in a cell.
  double level() const { return spectrum_.level() * net_charge_; }

  const MeshAtoms& atoms() const { return *atoms_; }
  /// As add_strays in kernels/convolve.cl takes them.
  const RealTable& strays() const { return strays_; }
  double screening_per_spacing() const { return screening_ / layout_.axes[0].gradient[0]; }
  /// Those of MeshLayout::transforms.
  const RealTable& matrices() const { return matrices_; }
  const Spectrum& spectrum() const { return spectrum_; }

 private:
  RealTable make_matrices() const;
  RealTable table_of(std::span<const Atom> strays) const;

  Precision precision_;
  MeshLayout layout_;
  MeshSizes sizes_;
  std::optional<NearPart> near_;
  RealTable matrices_;
  Spectrum spectrum_;
  RealTable strays_;
  Window window_ = Window::spline;
  double screening_ = 0;
  double charge_scale_ = 1;
  double net_charge_ = 0;
  std::size_t warned_bytes_ = 0;
  std::unique_ptr<MeshAtoms> atoms_;
};

}  // namespace cutcp
