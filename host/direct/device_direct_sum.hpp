// A direct sum on one device: the host's side of kernels/direct.cl.
#pragma once

#include <bit>
#include <mutex>

#include "direct/direct_plan.hpp"
#include "mesh/mesh_atoms.hpp"

namespace cutcp {

/// Mirrors Point in the kernel.
template <class Real>
struct DirectPoint {
  std::array<Real, 4> rounded;
  std::array<Real, 3> lost;
  WordFor<Real> group;

  /// The position is measured from the plan's origin.
  void set(const Vec3& position, std::int32_t own_group) {
    group = std::max(own_group, -1);
    rounded[3] = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::array<Real, 2> parts = in_two_parts<Real>(position[axis]);
      rounded[axis] = parts[0];
      lost[axis] = parts[1];
    }
  }
};

class DeviceDirectSum {
 public:
  /// The `work_group` is for sums at points. If it is 0, it chooses one.
  explicit DeviceDirectSum(ComputeDevice& device, int work_group = 0)
      : device_(device), work_group_(work_group) {}

  std::size_t reserved_bytes() const;

  /// Builds the program, and queues the upload. The plan must stay as it is until the sums are
  /// done. Throws InputError if the atoms do not fit. Atoms that are `sorted` on the device take
  /// the place of the plan's.
  void upload(const DirectPlan& plan, const Lattice* lattice, MemoryLimits room,
              CommandQueue& queue, SortedAtoms* sorted = nullptr);

  /// Queues the sums at DirectPoints. Each of a point's parts gets its field and potential.
  void sum_at_points(const cl::Buffer& points, std::size_t count, std::size_t parts,
                     const cl::Buffer& values, CommandQueue& queue, const Callbacks& callbacks);

  struct Slab {
    PlaneRange planes;
    const cl::Buffer& potential;
    double exclusion;
    double excluded_value;
  };
  /// Queues the sums on planes of the lattice that was uploaded. Any thread may call it.
  void sum_on_slab(const Slab& slab, CommandQueue& queue);

 private:
  void build(const DirectPlan& plan, bool on_lattice);
  double operations(std::size_t positions) const;

  ComputeDevice& device_;
  int work_group_;
  std::string built_;  // the kernel's name and defines
  DeviceKernel kernel_;
  std::mutex mutex_;  // guards its arguments
  std::size_t most_visits_ = 0;
  Lattice lattice_;
  SortedAtoms uploaded_{device_};
  DeviceTable coordinates_{device_};
};

}  // namespace cutcp
