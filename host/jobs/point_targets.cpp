#include "jobs/point_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/geometry.hpp"
#include "model/periodicity.hpp"

namespace cutcp {

JobTargets::JobTargets(const PointsJob& job, const FrameLoop& loop, const Callbacks& callbacks)
    : job_(job), region_("`leave_out`", job.region, loop.system(), callbacks) {
  const System& system = loop.system();
  const LoopFrame& first = loop.first();
  follow(system, callbacks);
  if (!job.region.empty()) {
    of_atoms_.assign(system.places.size(), -1);
    for (const std::uint32_t atom : region_.indices()) of_atoms_[atom] = 0;
    of_points_.assign(job.points.size() + followed_.size(), 0);
    if (first.settings.cell)
      joining_ = Joining::of(region_.positions_in(first.frame), *first.settings.cell);
    if (!first.settings.cell || joining_) return;
    throw InputError(
        "the atoms of `leave_out` touch their own periodic images, so they are no region; "
        "`skip_residues` leaves out atoms with all their images");
  }
  if (followed_.empty()) return;
  for (const AtomPlace& place : system.places)
    of_atoms_.push_back(job.leave_out == LeaveOut::residue ? place.residue : place.number);
  if (job.leave_out == LeaveOut::bonded) leave_out_bonded(system, first);
  for (const std::uint32_t atom : followed_) of_points_.push_back(of_atoms_[atom]);
}

// Numbers keep the order in which they were given.
void JobTargets::follow(const System& system, const Callbacks& callbacks) {
  const std::vector<AtomPlace>& places = system.places;
  followed_.resize(job_.all_atoms ? places.size() : 0);
  std::iota(followed_.begin(), followed_.end(), 0);
  for (const AtomRange& range : job_.atoms) {
    for (std::int64_t number = range.first; number <= range.last; ++number) {
      const auto found = std::ranges::lower_bound(places, number, {}, &AtomPlace::number);
      if (found != places.end() && found->number == number) {
        followed_.push_back(static_cast<std::uint32_t>(found - places.begin()));
      } else if (number > std::ssize(system.topology.charges)) {
        throw InputError(
            fmt::format("`atoms` names {}, but there are only {}", number, system.topology.size()));
      } else if (range.first == range.last ||
                 !std::ranges::binary_search(system.topology.alternates, number - 1)) {
        throw InputError(
            fmt::format("`atoms` names {}, which is not among those that `skip_residues` leaves, "
                        "or is an alternate location",
                        number));
      }
    }
  }
  const SelectedAtoms more("`atoms`", job_.more_atoms, system, callbacks);
  followed_.insert(followed_.end(), more.indices().begin(), more.indices().end());
  for (const std::uint32_t atom : followed_) numbers_.push_back(places[atom].number);
}

void JobTargets::leave_out_bonded(const System& system, const LoopFrame& first) {
  const std::vector<AtomPlace>& places = system.places;
  const Atoms& atoms = first.frame.atoms;
  Bonds bonds;
  std::vector<std::int32_t> index_of(system.topology.size(), -1);
  for (std::int32_t n = 0; n < std::ssize(places); ++n) index_of[places[n].number - 1] = n;
  for (const auto& [a, b] : system.topology.bonds) {
    if (index_of[a] >= 0 && index_of[b] >= 0) bonds.push_back({index_of[a], index_of[b]});
  }
  if (system.topology.bonds.empty())
    bonds = bonds_by_distance(first.frame.elements, atoms, first.settings.cell);
  if (bonds.empty())
    throw InputError(
        "`leave_out` bonded needs bonds, but the topology lists none, and no atoms lie as near as "
        "bonded ones do");

  // A Drude particle or a virtual site goes with its atom. Summing so near a term only to take it
  // off again would leave its rounding.
  const std::vector<std::uint8_t>& elements = first.frame.elements;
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
  for (std::int32_t n = 0; n < std::ssize(atoms); ++n)
    members[of_atoms_[n] = parents[n]].push_back(n);
  for (const auto& [a, b] : bonds) {
    partners[parents[a]].push_back(parents[b]);
    partners[parents[b]].push_back(parents[a]);
  }
  for (const std::uint32_t atom : followed_) {
    std::vector<std::int32_t> near = partners[parents[atom]];
    for (const std::int32_t partner : partners[parents[atom]])
      near.insert(near.end(), partners[partner].begin(), partners[partner].end());
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    std::erase(near, parents[atom]);
    std::vector<std::int32_t>& others = others_.emplace_back();
    for (const std::int32_t parent : near)
      others.insert(others.end(), members[parent].begin(), members[parent].end());
  }
}

// Makes the region whole, and takes each point's image that is nearest to its middle.
void JobTargets::join_region(const LoopFrame& frame) {
  if (!joining_ || !frame.settings.cell) return;
  const std::vector<Vec3> whole =
      joining_->whole(region_.positions_in(frame.frame), *frame.settings.cell);
  atoms_ = joined_ = frame.frame.atoms;
  Bounds bounds;
  for (std::size_t n = 0; n < whole.size(); ++n)
    bounds.add(joined_[region_.indices()[n]].position = whole[n]);
  Vec3 middle = sum_of(bounds.box.low, bounds.box.high);
  for (double& x : middle) x /= 2;
  const Periodicity cell(*frame.settings.cell);
  for (std::size_t n = 0; n < points_.size(); ++n) {
    const bool is_inside = !followed_.empty() && of_atoms_[followed_[n]] == 0;
    points_[n] = is_inside ? joined_[followed_[n]].position
                           : sum_of(middle, cell.shortest(difference(points_[n], middle)));
  }
}

void JobTargets::move_to(const LoopFrame& frame, PointRows& rows) {
  atoms_ = frame.frame.atoms;
  rows.numbers = numbers_;
  rows.positions.clear();
  for (const std::uint32_t atom : followed_) rows.positions.push_back(atoms_[atom].position);
  points_ = followed_.empty() ? job_.points : rows.positions;
  join_region(frame);
}

}  // namespace cutcp
