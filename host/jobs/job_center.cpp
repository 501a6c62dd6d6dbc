#include "jobs/job_center.hpp"

#include <fmt/core.h>

#include "jobs/setup.hpp"
#include "model/vec3.hpp"
#include "support/callbacks.hpp"

namespace cutcp {

JobCenter::JobCenter(AtomSelection selection)
    : selection_(std::move(selection)),
      found_in_range_(selection_.atoms.size()),
      found_residue_(selection_.residues.size()) {
  validate_ranges("`center`", selection_.atoms);
}

PqrOptions JobCenter::watching(PqrOptions options) {
  if (selection_.empty()) return options;
  options.visit_atom = [this, own = options.visit_atom](int number, const ResidueTest& test) {
    if (own) own(number, test);
    // Later files have the same atoms.
    if (!centering_) visit(number, test);
  };
  return options;
}

void JobCenter::visit(int number, const ResidueTest& is_in_residue) {
  bool is_chosen = false;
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

void JobCenter::start(const Frame& first, const Settings& settings, const Callbacks& callbacks) {
  if (selection_.empty()) return;
  for (std::size_t n = 0; n < selection_.atoms.size(); ++n) {
    const auto [low, high] = selection_.atoms[n];
    if (found_in_range_[n] > high - low) continue;
    throw InputError(fmt::format(
        "`center` names {}, but the input has no such atom, or `skip_residues` leaves it out",
        low == high ? fmt::format("atom {}", low) : fmt::format("an atom in {}-{}", low, high)));
  }
  for (std::size_t n = 0; n < selection_.residues.size(); ++n) {
    if (found_residue_[n]) continue;
    const std::string message = fmt::format(
        "`center` names '{}', but no residue is called that, or `skip_residues` leaves it out",
        selection_.residues[n]);
    if (chosen_.empty()) throw InputError(message);
    warn(callbacks, message);
  }
  centering_.emplace(positions_in(first), settings.cell);
}

std::vector<Vec3> JobCenter::positions_in(const Frame& frame) const {
  std::vector<Vec3> positions;
  positions.reserve(chosen_.size());
  for (const std::uint32_t atom : chosen_) positions.push_back(frame.atoms[atom].position);
  return positions;
}

void JobCenter::shift(Frame& frame, const Settings& settings) const {
  if (!centering_) return;
  const Vec3 center = centering_->center(positions_in(frame), settings.cell);
  for (Atom& atom : frame.atoms) atom.position = difference(atom.position, center);
}

}  // namespace cutcp
