#include "formats/pqr/kept_atoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/valid_atom.hpp"

namespace cutcp {

std::vector<AtomPlace> kept_atoms(const Topology& topology,
                                  const std::vector<std::string>& skip_residues,
                                  const std::string& file, const WarningHandler& warn) {
  std::vector<bool> skipped(topology.size());
  for (const std::string& word : skip_residues) {
    // Some ligands' names are all digits.
    const bool is_name = std::ranges::count(topology.residue_names, word) > 0;
    const std::vector<bool> named =
        select(topology,
               is_name ? AtomSelection{{}, {word}} : selection_of({&word, 1}, "`skip_residues`"));
    std::transform(named.begin(), named.end(), skipped.begin(), skipped.begin(), std::logical_or());
    if (warn && std::count(named.begin(), named.end(), true) == 0) {
      warn(
          fmt::format("{}: `skip_residues` names '{}', but no residue is called that", file, word));
    }
  }
  for (const std::int32_t atom : topology.alternates) skipped[atom] = true;
  std::vector<AtomPlace> kept;
  kept.reserve(topology.size());
  for (std::int32_t n = 0; n < std::ssize(skipped); ++n) {
    if (!skipped[n]) kept.push_back({n + 1, topology.residues[n] + 1});
  }
  if (kept.empty()) throw InputError(fmt::format("{}: `skip_residues` leaves no atoms", file));
  return kept;
}

void keep_only(std::span<const AtomPlace> kept, const Topology& topology, Frame& frame) {
  const bool keeps_all = kept.size() == topology.size();
  frame.elements = topology.elements;
  frame.radii = topology.radii;
  for (std::size_t to = 0; to < kept.size(); ++to) {
    const std::size_t from = keeps_all ? to : kept[to].number - 1;
    if (to != from) {
      frame.atoms[to].position = frame.atoms[from].position;
      frame.elements[to] = frame.elements[from];
      if (!frame.radii.empty()) frame.radii[to] = frame.radii[from];
    }
    frame.atoms[to].charge = topology.charges[from];
    require_valid(frame.atoms[to], from);
  }
  frame.atoms.resize(kept.size());
  frame.elements.resize(kept.size());
  if (!frame.radii.empty()) frame.radii.resize(kept.size());
}

}  // namespace cutcp
