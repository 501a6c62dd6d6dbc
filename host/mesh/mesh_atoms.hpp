// The charged atoms, sorted into a mesh's blocks as kernels/spread.cl takes them.
#pragma once

#include "compute/device_array.hpp"
#include "mesh/layout.hpp"
#include "support/counting_sort.hpp"

namespace cutcp {

/// On a device. Block or cell n holds the atoms from first_atom[n] up to first_atom[n + 1].
struct SortedAtoms {
  explicit SortedAtoms(ComputeDevice& device) : first_atom(device), atoms(device) {}

  DeviceArray first_atom, atoms;
};

/// Keeps its memory between sorts.
class MeshAtoms {
 public:
  /// They lie in that device's pool of host memory.
  explicit MeshAtoms(ComputeDevice& device)
      : precision_(device.precision()), sorted_(device.host_pool()) {}

  /// The atoms must be those that the layout was made for.
  void sort(const MeshLayout& layout, std::span<const Atom> atoms, double charge_scale);

  std::span<const std::uint32_t> first_atom() const { return first_atom_; }
  std::span<const std::byte> bytes() const { return sorted_.bytes(); }

 private:
  template <class Real>
  using Sort = CountingSort<std::array<Real, 4>>;

  template <class Real>
  void sort_as(const MeshLayout& layout, std::span<const Atom> atoms, double charge_scale);

  Precision precision_;
  ForEachReal<Sort> sorts_;
  std::span<const std::uint32_t> first_atom_;
  TransferBuffer sorted_;
};

}  // namespace cutcp
