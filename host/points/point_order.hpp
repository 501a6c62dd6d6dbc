// The order in which points are summed, and who sorts them and the atoms: the host or the devices.
#pragma once

#include "engine/engine.hpp"
#include "points/point_task.hpp"

namespace cutcp {

/// From this many atoms and points on, a GPU sorts them faster than the host.
inline constexpr std::size_t least_for_device_sort = 40'000;

/// Whether each device sorts well, and can do so within room_for_sorts.
bool devices_can_sort(Engine::Impl& engine, const Sum& sum, std::size_t points);
std::uint64_t room_for_sorts(MemoryLimits room);

/// Points that lie together read the same atoms and the same part of the mesh. So they are sorted
/// into these cubes.
KeyGrid cubes_for(const PointTargets& targets);

/// The host's sort. It keeps its memory between solves.
class PointOrder {
 public:
  void sort(const PointPlaces& places);
  std::span<const std::uint32_t> all() const { return order_; }

 private:
  CountingSort<std::uint32_t> sort_;
  std::vector<std::uint32_t> order_;
};

}  // namespace cutcp
