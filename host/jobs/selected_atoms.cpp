#include "jobs/selected_atoms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "jobs/setup.hpp"
#include "support/callbacks.hpp"

namespace cutcp {
namespace {

// By their atoms, such as "SOL, POP, CHL".
std::string commonest_residues(const Topology& topology) {
  std::map<std::string, std::size_t> atoms;
  for (std::size_t n = 0; n < topology.size(); ++n) ++atoms[topology.residue_name(n)];
  std::vector<std::string> names;
  names.reserve(atoms.size());
  for (const auto& entry : atoms) names.push_back(entry.first);
  std::ranges::stable_sort(names, std::greater(),
                           [&](const std::string& name) { return atoms[name]; });
  names.resize(std::min<std::size_t>(names.size(), 8));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

SelectedAtoms::SelectedAtoms(std::string_view setting, const AtomSelection& selection,
                             const System& system, const Callbacks& callbacks) {
  if (selection.empty()) return;
  validate_ranges(setting, selection.atoms);
  const std::vector<AtomPlace>& places = system.places;
  const auto kept_of = [&](const AtomSelection& some) {
    const std::vector<bool> chosen = select(system.topology, some);
    std::vector<std::uint32_t> indices;
    for (std::uint32_t n = 0; n < places.size(); ++n) {
      if (chosen[places[n].number - 1]) indices.push_back(n);
    }
    return indices;
  };
  indices_ = kept_of(selection);
  const auto in_range = [](const auto& numbers, int low, int high, const auto& number_of) {
    return std::ranges::upper_bound(numbers, high, {}, number_of) -
           std::ranges::lower_bound(numbers, low, {}, number_of);
  };
  for (const auto& [low, high] : selection.atoms) {
    const auto kept = in_range(places, low, high, &AtomPlace::number);
    if (kept > 0 &&
        kept + in_range(system.topology.alternates, low - 1, high - 1, std::identity()) >
            high - low)
      continue;
    throw InputError(fmt::format(
        "{} names {}, but the input has no such atom, or `skip_residues` leaves it out", setting,
        low == high ? fmt::format("atom {}", low) : fmt::format("an atom in {}-{}", low, high)));
  }
  for (const std::string& name : selection.residues) {
    if (!kept_of({{}, {name}}).empty()) continue;
    const std::string message = fmt::format(
        "{} names '{}', but no residue is called that, or `skip_residues` leaves it out; the "
        "commonest are {}",
        setting, name, commonest_residues(system.topology));
    if (indices_.empty()) throw InputError(message);
    warn(callbacks, message);
  }
}

std::vector<Vec3> SelectedAtoms::positions_in(const Frame& frame) const {
  std::vector<Vec3> positions;
  positions.reserve(indices_.size());
  for (const std::uint32_t atom : indices_) positions.push_back(frame.atoms[atom].position);
  return positions;
}

}  // namespace cutcp
