// One device's share of the points. It takes them in batches: the host writes a batch's positions,
// the device sums it directly and from the mesh, and the host adds up the parts.
#pragma once

#include <optional>

#include "direct/device_direct_sum.hpp"
#include "mesh/device_mesh.hpp"
#include "points/own_groups.hpp"

namespace cutcp {

/// One solve's input, ready for the devices.
struct PointInput {
  const PointTask& task;
  const PointPlaces& places;
  DirectTerm term;
  const MeshPlan* mesh = nullptr;
  const DirectPlan* direct = nullptr;
  const OwnGroups* groups = nullptr;  ///< if the host has to correct for them
  std::size_t parts = 0;              ///< the work-items that share a point's direct sum
};

class PointWorker {
 public:
  PointWorker(const Device& device, const SolverOptions& options);

  ComputeDevice& compute() { return compute_; }

  /// Waits for all that an earlier solve has left in the queues, and clears their logs. The next
  /// solve may use this room.
  void reset(MemoryLimits room) noexcept;
  /// These two return while the device works.
  void start_mesh(const MeshPlan& plan, const Callbacks& callbacks);
  void upload(const DirectPlan& plan);
  /// Adds to the values of the points that `order` lists.
  void solve(const PointInput& input, std::span<const std::uint32_t> order, PointValues& values,
             const Callbacks& callbacks);

 private:
  template <class Real>
  std::size_t reserve(const PointInput& input, std::size_t points);
  template <class Real>
  void start_batch(const PointInput& input, std::span<const std::uint32_t> batch,
                   const Callbacks& callbacks);
  template <class Real>
  void add_batch(const PointInput& input, std::span<const std::uint32_t> batch,
                 PointValues& values);

  // A batch's array, on both sides.
  struct Mirrored {
    explicit Mirrored(ComputeDevice& compute) : host(compute.host_pool()), device(compute) {}

    TransferBuffer host;
    DeviceArray device;
  };

  ComputeDevice compute_;
  bool poisons_;
  MemoryLimits room_;  // beside what this solve has taken
  std::optional<DeviceMesh> mesh_;
  DeviceDirectSum direct_;
  Mirrored direct_points_{compute_}, direct_values_{compute_};
  Mirrored mesh_points_{compute_}, mesh_values_{compute_};
  CommandQueue queue_{compute_};  // last, so that it ends first
};

}  // namespace cutcp
