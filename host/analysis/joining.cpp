#include "analysis/joining.hpp"

#include <algorithm>

#include "model/neighbors.hpp"
#include "model/periodicity.hpp"
#include "model/superposition.hpp"

namespace cutcp {
namespace {

using Links = std::vector<Joining::Link>;

// In Å. Links start at the length of a bond, and grow until they reach all atoms.
constexpr double shortest_reach = 1.7;
constexpr double reach_growth = 1.25;
constexpr double longest_contact = 5;

// The links to all atoms that steps of this reach lead to from atom 0. Nothing if the steps lead to
// two images of one atom.
std::optional<Links> links_within(double reach, std::span<const Vec3> positions,
                                  const std::optional<Cell>& cell) {
  const Neighbors neighbors(positions, cell, reach);
  std::vector<std::optional<Vec3>> placed(positions.size());
  placed[0] = positions[0];
  Links links;
  bool meets_image = false;
  for (std::size_t done = 0; done <= links.size() && !meets_image; ++done) {
    const std::uint32_t atom = done == 0 ? 0 : links[done - 1].atom;
    const Vec3 here = placed[atom].value_or(Vec3{});
    neighbors.for_each_near(atom, [&](std::uint32_t other, const Vec3& step) {
      std::optional<Vec3>& there = placed[other];
      if (!there) links.push_back({other, atom, length(step)});
      there = there.value_or(sum_of(here, step));
      if (length(difference(*there, sum_of(here, step))) > 0.1) meets_image = true;
    });
  }
  return meets_image ? std::nullopt : std::optional(links);
}

// False if a link has grown so long that the nearest image may be the wrong one.
bool follow(const Links& links, std::span<const Vec3> positions, const Periodicity& cell,
            std::vector<Vec3>& whole) {
  whole.assign(positions.begin(), positions.end());
  bool holds_together = true;
  for (const auto& [atom, neighbor, first_length] : links) {
    const Vec3 step = cell.shortest(difference(positions[atom], positions[neighbor]));
    const double longest = std::max(cell.least_width() / 4, reach_growth * first_length);
    holds_together = holds_together && dot(step, step) <= longest * longest;
    whole[atom] = sum_of(whole[neighbor], step);
  }
  return holds_together;
}

}  // namespace

std::optional<Joining> Joining::of(std::span<const Vec3> positions, const Cell& cell) {
  const auto reach_all = [&](const std::optional<Links>& links) {
    return links && links->size() + 1 == positions.size();
  };
  double reach = shortest_reach;
  std::optional<Links> links = links_within(reach, positions, cell);
  while (links && !reach_all(links)) links = links_within(reach *= reach_growth, positions, cell);
  if (!links || !links_within(reach * reach_growth, positions, cell)) return std::nullopt;
  // Parts that are not in contact stay as they lie, unless their images are twice as near.
  if (reach > longest_contact) {
    std::optional<Links> as_they_lie = links_within(2 * reach, positions, std::nullopt);
    if (reach_all(as_they_lie)) links = std::move(as_they_lie);
  }
  return Joining(std::move(links).value_or(Links()));
}

std::vector<Vec3> Joining::whole(std::span<const Vec3> positions, const Cell& cell) const {
  const Periodicity periodicity(cell);
  std::vector<Vec3> joined(positions.begin(), positions.end());
  // Molecules that were neighbours may have parted, and an updating group may have other atoms.
  if (positions.size() != links_.size() + 1 || !follow(links_, positions, periodicity, joined)) {
    const std::optional<Joining> afresh = of(positions, cell);
    if (afresh) follow(afresh->links_, positions, periodicity, joined);
  }
  const Vec3 center = mean_of(joined);
  const Vec3 back = difference(periodicity.wrapped(center, mean_of(positions)), center);
  for (Vec3& position : joined) position = sum_of(position, back);
  return joined;
}

}  // namespace cutcp
