#include "cutcp/leave_out.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "analysis/joining.hpp"
#include "checks/geometry.hpp"
#include "model/charges.hpp"
#include "model/periodicity.hpp"

namespace cutcp {
namespace {

void require_atoms(std::span<const std::int32_t> indices, std::size_t atoms) {
  for (const std::int32_t index : indices) {
    if (index >= 0 && static_cast<std::size_t>(index) < atoms) continue;
    throw InputError("`leave_out` names the atom with the index " + std::to_string(index) +
                     ", but there are " + std::to_string(atoms));
  }
}

std::vector<Vec3> positions_of(std::span<const std::int32_t> members, std::span<const Atom> atoms) {
  std::vector<Vec3> positions;
  positions.reserve(members.size());
  for (const std::int32_t member : members) positions.push_back(atoms[member].position);
  return positions;
}

}  // namespace

BondedAtoms::BondedAtoms(const Frame& frame, std::span<const std::array<std::int32_t, 2>> given,
                         std::span<const std::int32_t> followed, const std::optional<Cell>& cell) {
  const Atoms& atoms = frame.atoms;
  charges_of(atoms);  // for its checks
  require_atoms(followed, atoms.size());
  for (const auto& bond : given) require_atoms(bond, atoms.size());
  if (!frame.elements.empty() && frame.elements.size() != atoms.size())
    throw InputError("the frame needs one element for each atom");
  const Bonds bonds = given.empty() ? bonds_by_distance(frame.elements, atoms, cell)
                                    : Bonds(given.begin(), given.end());
  if (bonds.empty()) {
    throw InputError(
        "`leave_out` bonded needs bonds, but the topology lists none, and no atoms lie as near as "
        "bonded ones do");
  }

  // A Drude particle or a virtual site goes with its atom. Summing so near a term only to take it
  // off again would leave its rounding.
  const std::vector<std::uint8_t>& elements = frame.elements;
  std::vector<std::int32_t> parents(atoms.size());
  std::iota(parents.begin(), parents.end(), 0);
  for (const auto& [a, b] : bonds) {
    const bool is_short = length(difference(atoms[a].position, atoms[b].position)) < 0.75;
    if (is_short || (!elements.empty() && (elements[a] == 0) != (elements[b] == 0) &&
                     length(difference(atoms[a].position, atoms[b].position)) < 2)) {
      const bool a_is_parent = elements.empty() || elements[b] == 0 || (elements[a] != 0 && a < b);
      parents[a_is_parent ? b : a] = a_is_parent ? a : b;
    }
  }
  for (std::int32_t& parent : parents) parent = parents[parent];
  std::vector<std::vector<std::int32_t>> partners(atoms.size()), members(atoms.size());
  for (std::int32_t n = 0; n < std::ssize(atoms); ++n) members[parents[n]].push_back(n);
  for (const auto& [a, b] : bonds) {
    partners[parents[a]].push_back(parents[b]);
    partners[parents[b]].push_back(parents[a]);
  }
  for (const std::int32_t atom : followed) {
    std::vector<std::int32_t> near = partners[parents[atom]];
    for (const std::int32_t partner : partners[parents[atom]])
      near.insert(near.end(), partners[partner].begin(), partners[partner].end());
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    std::erase(near, parents[atom]);
    of_points.push_back(parents[atom]);
    std::vector<std::int32_t>& own = others.emplace_back();
    for (const std::int32_t parent : near)
      own.insert(own.end(), members[parent].begin(), members[parent].end());
  }
  of_atoms = std::move(parents);
}

LeftOutRegion::LeftOutRegion(std::span<const Atom> first, std::vector<std::int32_t> members,
                             const std::optional<Cell>& cell)
    : members_(std::move(members)), of_atoms_(first.size(), -1) {
  charges_of(first);  // for its checks
  require_atoms(members_, first.size());
  for (const std::int32_t member : members_) of_atoms_[member] = 0;
  if (!cell || members_.empty()) return;
  std::optional<Joining> joining = Joining::of(positions_of(members_, first), *cell);
  if (!joining) {
    throw InputError(
        "the atoms of `leave_out` touch their own periodic images, so they are no region; "
        "`skip_residues` leaves out atoms with all their images");
  }
  joining_ = std::make_shared<const Joining>(std::move(*joining));
}

Groups LeftOutRegion::gather(std::span<Atom> atoms, std::span<Vec3> points,
                             const std::optional<Cell>& cell) {
  if (atoms.size() != of_atoms_.size())
    throw InputError("a region needs the same atoms in each frame");
  of_points_.assign(points.size(), 0);
  const Groups groups{of_atoms_, of_points_, true};
  if (!joining_ || !cell) return groups;

  const std::vector<Vec3> cut = positions_of(members_, atoms);
  const std::vector<Vec3> whole = joining_->whole(cut, *cell);
  Bounds bounds;
  std::unordered_multimap<double, std::size_t> by_place;
  const auto key_of = [](const Vec3& place) { return dot(place, {1, 0.7548, 0.5698}); };
  for (std::size_t n = 0; n < whole.size(); ++n) {
    bounds.add(atoms[members_[n]].position = whole[n]);
    by_place.emplace(key_of(cut[n]), n);
  }
  Vec3 middle = sum_of(bounds.box.low, bounds.box.high);
  for (double& x : middle) x /= 2;
  // A point on one of the region's atoms goes where that does.
  const Periodicity images(*cell);
  for (Vec3& point : points) {
    const auto [first, end] = by_place.equal_range(key_of(point));
    const auto own =
        std::find_if(first, end, [&](const auto& item) { return cut[item.second] == point; });
    point = own != end ? whole[own->second]
                       : sum_of(middle, images.shortest(difference(point, middle)));
  }
  return groups;
}

}  // namespace cutcp
