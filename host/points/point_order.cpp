#include "points/point_order.hpp"

#include <algorithm>

namespace cutcp {

std::uint64_t room_for_sorts(MemoryLimits room) {
  return room.total / 8;
}

bool devices_can_sort(Engine::Impl& engine, const Sum& sum, std::size_t points) {
  const auto sorts = [](const EngineDevice& device) { return sorts_well(device.compute); };
  if (sum.atoms.empty() || !std::ranges::all_of(engine.devices(), sorts)) return false;
  auto images = static_cast<double>(sum.atoms.size());
  if (sum.settings.cell) {
    const Extent fractions =
        Periodicity(*sum.settings.cell).window(grown(sum.targets, sum.split.radius)).fractions;
    for (const double width : difference(fractions.high, fractions.low))
      images *= std::floor(width) + 1;
  }
  // The images' arrays and the others grow apart from each other, so each may take half.
  const auto real = static_cast<double>(value_size(engine.precision()));
  const double bytes =
      std::max(images * (16 * real + 32),
               static_cast<double>(std::max(sum.atoms.size(), points)) * (8 * real + 120));
  const MemoryLimits room = engine.room();
  return bytes <= static_cast<double>(std::min(room_for_sorts(room) / 2, room.buffer));
}

KeyGrid cubes_for(const PointTargets& targets) {
  constexpr double points_per_cube = 32;
  const Vec3 size = difference(targets.box.high, targets.box.low);
  std::array<int, 3> cubes{};
  for (double edge = 1;; edge *= 1.1) {
    for (int axis = 0; axis < 3; ++axis) cubes[axis] = static_cast<int>(size[axis] / edge) + 1;
    if (1.0 * cubes[0] * cubes[1] * cubes[2] <= targets.count / points_per_cube + 1)
      return key_grid(targets.box.low, {edge, edge, edge}, cubes);
  }
}

void PointOrder::sort(const PointPlaces& places) {
  const KeyGrid cubes = cubes_for(places.targets());
  sort_.collect(places.all().size(), keys_in(cubes),
                [cubes, all = places.all()](std::size_t first, std::size_t end, auto add) {
                  for (std::size_t n = first; n < end; ++n)
                    add(key_in(cubes, all[n]), static_cast<std::uint32_t>(n));
                });
  order_.resize(sort_.count());
  sort_.place([&](std::size_t slot, std::uint32_t point) { order_[slot] = point; });
}

}  // namespace cutcp
