// One device's share of the points. It takes them in batches: whoever sorted them writes a batch's
// positions, the device sums it directly and from the mesh, and the host adds up the parts.
#pragma once

#include "engine/engine.hpp"
#include "points/own_groups.hpp"
#include "sorting/point_sort.hpp"

namespace cutcp {

/// One solve's input, ready for the devices.
struct PointInput : StartedSum {
  const PointTask& task;
  const PointPlaces& places;
  std::span<const std::uint32_t> order{};  ///< of the points; empty if the devices sort them
  const OwnGroups* groups = nullptr;       ///< if the host has to correct for them
  std::size_t parts = 0;                   ///< the work-items that share a point's direct sum
};

class PointWorker {
 public:
  PointWorker(EngineDevice& device, bool poisons) : device_(device), poisons_(poisons) {}

  /// It is made on first use.
  PointSort& sort();
  void drain() noexcept;

  /// Adds to the values of the sorted points from `first` up to `end`.
  void solve(const PointInput& input, std::size_t first, std::size_t end, PointValues& values,
             const Callbacks& callbacks);

 private:
  template <class Real>
  std::size_t reserve(const PointInput& input, std::size_t points);
  template <class Real>
  void place_on_host(const PointInput& input, std::span<const std::uint32_t> batch);
  void place_on_device(const PointInput& input, std::size_t first, std::size_t count);
  template <class Real>
  void start_sums(const PointInput& input, std::size_t count, const Callbacks& callbacks);
  template <class Real>
  void add_batch(const PointInput& input, std::span<const std::uint32_t> batch,
                 PointValues& values);

  // A batch's array, on both sides.
  struct Mirrored {
    explicit Mirrored(ComputeDevice& compute) : host(compute.host_pool()), device(compute) {}

    TransferBuffer host;
    DeviceArray device;
  };

  EngineDevice& device_;
  bool poisons_;
  Mirrored direct_points_{device_.compute}, direct_values_{device_.compute};
  Mirrored mesh_points_{device_.compute}, mesh_values_{device_.compute};
  std::optional<PointSort> sort_;
};

}  // namespace cutcp
