#include "jobs/point_targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace cutcp {
namespace {

// Between the atoms of the frames, and counted among those.
std::vector<std::array<std::int32_t, 2>> kept_bonds(const System& system) {
  std::vector<std::int32_t> index_of(system.topology.size(), -1);
  for (std::int32_t n = 0; n < std::ssize(system.places); ++n)
    index_of[system.places[n].number - 1] = n;
  std::vector<std::array<std::int32_t, 2>> bonds;
  for (const auto& [a, b] : system.topology.bonds) {
    if (index_of[a] >= 0 && index_of[b] >= 0) bonds.push_back({index_of[a], index_of[b]});
  }
  return bonds;
}

}  // namespace

JobTargets::JobTargets(const PointsJob& job, const FrameLoop& loop, const Callbacks& callbacks)
    : job_(job) {
  const System& system = loop.system();
  const LoopFrame& first = loop.first();
  const SelectedAtoms region("`leave_out`", job.region, system, callbacks);
  follow(system, callbacks);
  if (!job.region.empty()) {
    region_.emplace(first.frame.atoms,
                    std::vector<std::int32_t>(region.indices().begin(), region.indices().end()),
                    first.settings.cell);
  } else if (!followed_.empty() && job.leave_out == LeaveOut::bonded) {
    groups_ =
        bonded_.emplace(first.frame, kept_bonds(system), followed_, first.settings.cell).groups();
  } else if (!followed_.empty()) {
    for (const AtomPlace& place : system.places)
      of_atoms_.push_back(job.leave_out == LeaveOut::residue ? place.residue : place.number);
    for (const std::int32_t atom : followed_) of_points_.push_back(of_atoms_[atom]);
    groups_ = {of_atoms_, of_points_};
  }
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
        followed_.push_back(static_cast<std::int32_t>(found - places.begin()));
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
  for (const std::int32_t atom : followed_) numbers_.push_back(places[atom].number);
}

void JobTargets::move_to(const LoopFrame& frame, PointRows& rows) {
  atoms_ = frame.frame.atoms;
  rows.numbers = numbers_;
  rows.positions.clear();
  for (const std::int32_t atom : followed_) rows.positions.push_back(atoms_[atom].position);
  points_ = followed_.empty() ? job_.points : rows.positions;
  if (!region_) return;
  joined_ = frame.frame.atoms;
  atoms_ = joined_;
  groups_ = region_->gather(joined_, points_, frame.settings.cell);
}

}  // namespace cutcp
