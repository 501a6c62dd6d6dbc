#include "jobs/selected_atoms.hpp"

#include <fmt/core.h>

#include "jobs/setup.hpp"
#include "support/callbacks.hpp"

namespace cutcp {

SelectedAtoms::SelectedAtoms(std::string_view setting, AtomSelection selection)
    : setting_(setting),
      selection_(std::move(selection)),
      found_in_range_(selection_.atoms.size()),
      found_residue_(selection_.residues.size()) {
  validate_ranges(setting, selection_.atoms);
}

PqrOptions SelectedAtoms::watching(PqrOptions options) {
  if (selection_.empty()) return options;
  options.visit_atom = [this, own = options.visit_atom](int number, const ResidueTest& test) {
    if (own) own(number, test);
    // Later files have the same atoms.
    if (!is_finished_) visit(number, test);
  };
  return options;
}

void SelectedAtoms::visit(int number, const ResidueTest& is_in_residue) {
  bool is_chosen = selection_.all;
  for (std::size_t n = 0; n < selection_.atoms.size(); ++n) {
    if (number < selection_.atoms[n].first || number > selection_.atoms[n].last) continue;
    ++found_in_range_[n];
    is_chosen = true;
  }
  for (std::size_t n = 0; n < selection_.residues.size(); ++n) {
    if (!is_in_residue(selection_.residues[n])) continue;
    found_residue_[n] = true;
    is_chosen = true;
  }
  if (is_chosen) chosen_.push_back(visited_);
  ++visited_;
}

void SelectedAtoms::finish(const Callbacks& callbacks) {
  is_finished_ = true;
  for (std::size_t n = 0; n < selection_.atoms.size(); ++n) {
    const auto [low, high] = selection_.atoms[n];
    if (found_in_range_[n] > high - low) continue;
    throw InputError(fmt::format(
        "{} names {}, but the input has no such atom, or `skip_residues` leaves it out", setting_,
        low == high ? fmt::format("atom {}", low) : fmt::format("an atom in {}-{}", low, high)));
  }
  for (std::size_t n = 0; n < selection_.residues.size(); ++n) {
    if (found_residue_[n]) continue;
    const std::string message = fmt::format(
        "{} names '{}', but no residue is called that, or `skip_residues` leaves it out", setting_,
        selection_.residues[n]);
    if (chosen_.empty()) throw InputError(message);
    warn(callbacks, message);
  }
}

std::vector<Vec3> SelectedAtoms::positions_in(const Frame& frame) const {
  std::vector<Vec3> positions;
  positions.reserve(chosen_.size());
  for (const std::uint32_t atom : chosen_) positions.push_back(frame.atoms[atom].position);
  return positions;
}

}  // namespace cutcp
