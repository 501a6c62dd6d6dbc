// A molecule's surface on a device: the host's side of kernels/pb_surface.cl.
#pragma once

#include <cmath>

#include "pb/multigrid.hpp"
#include "support/counting_sort.hpp"

namespace cutcp {

class DeviceSurface {
 public:
  explicit DeviceSurface(PbKernels& kernels) : kernels_(kernels) {}

  /// Sorts the atoms that have a radius into cells, and uploads them.
  void set_atoms(const PbTask& task);
  /// Queues setting a level's shares, and marking its inner nodes. It overwrites `gaps` and
  /// `probes`.
  void draw(const PbTask& task, const Lattice& box, Level& level, DeviceArray& gaps,
            DeviceArray& probes);

 private:
  void hold_turns(std::size_t dots);

  PbKernels& kernels_;
  CountingSort<std::array<double, 4>> sort_;
  std::size_t count_ = 0;
  double largest_radius_ = 0;
  Vec3 corner_{};
  double cell_edge_ = 0;
  std::array<cl_int, 4> cells_{};
  DeviceArray first_atom_{kernels_.device()}, atoms_{kernels_.device()};
  RealTable turn_table_;
  DeviceTable turns_{kernels_.device()};
};

/// In Å: how far apart the places are at which the probe is tried.
inline double dot_spacing(const Lattice& box) {
  return std::sqrt(box.spacing / 5);
}

}  // namespace cutcp
