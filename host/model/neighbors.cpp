#include "model/neighbors.hpp"

#include "model/periodicity.hpp"

namespace cutcp {

Neighbors::Neighbors(std::span<const Vec3> positions, const std::optional<Cell>& cell,
                     double distance)
    : distance_(distance), homes_(positions.begin(), positions.end()) {
  std::optional<Periodicity> periodicity;
  Periodicity::Window window{grown({}, HUGE_VAL), {}};
  if (cell) periodicity.emplace(*cell);
  for (int edge = 0; periodicity && edge < 3; ++edge) {
    window.fractions.high[edge] = 0.5 + distance / periodicity->width(edge);
    window.fractions.low[edge] = -window.fractions.high[edge];
  }
  for (std::uint32_t n = 0; n < homes_.size(); ++n) {
    const auto add = [&](const Vec3& image) { entries_.push_back({key_of(image), image, n}); };
    if (periodicity) {
      homes_[n] = periodicity->wrapped(homes_[n]);
      periodicity->for_each_image(homes_[n], window, add);
    } else {
      add(homes_[n]);
    }
  }
  std::ranges::stable_sort(entries_, {}, &Entry::key);
}

std::uint64_t Neighbors::key_of(const Vec3& position, std::array<int, 3> cubes_further) const {
  constexpr std::int64_t cubes_per_axis = 1 << 21;
  std::uint64_t key = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const std::int64_t cube = floor_of(position[axis] / distance_) + cubes_further[axis];
    key = key * cubes_per_axis + (cube + cubes_per_axis / 2);
  }
  return key;
}

}  // namespace cutcp
