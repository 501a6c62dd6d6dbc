#include <algorithm>

#include "checks/cell_checks.hpp"
#include "checks/motion_watch.hpp"
#include "cutcp/checks.hpp"
#include "model/charges.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

std::string out_of_reach_note(std::span<const Atom> atoms, const Settings& settings,
                              const Lattice& lattice) {
  if (settings.cell || settings.is_full_range()) return {};
  const Extent box = grown(lattice.extent(), settings.cutoff_radius());
  if (std::ranges::any_of(atoms, [&](const Atom& atom) { return holds(box, atom.position); })) {
    return {};
  }
  return "no atom of the first frame is within the cutoff of the lattice; check `origin`";
}

// Arrays have no names, so water is known by its shape: a neutral run of 3 to 5 atoms, whose second
// and third are equal hydrogens on the first. A few, as in a crystal, count as solute.
void refuse_explicit_water(std::span<const Atom> atoms) {
  std::size_t molecules = 0, in_water = 0;
  for (std::size_t n = 0; n + 2 < atoms.size(); ++n) {
    const auto is_hydrogen = [&](std::size_t other) {
      return atoms[other].charge > 0.2 &&
             length(difference(atoms[other].position, atoms[n].position)) < 1.1;
    };
    if (atoms[n + 1].charge != atoms[n + 2].charge || !(is_hydrogen(n + 1) || is_hydrogen(n + 2)))
      continue;
    double charge = atoms[n].charge + atoms[n + 1].charge;
    for (std::size_t size = 3; size <= 5 && n + size <= atoms.size(); ++size) {
      charge += atoms[n + size - 1].charge;
      if (std::abs(charge) > 0.005) continue;
      ++molecules;
      in_water += size;
      break;
    }
  }
  if (molecules < 50 || 2 * in_water < atoms.size()) return;
  throw InputError(
      "most of these atoms are water, but `potential` pb has a solvent of its own; leave it out "
      "with `skip_residues` water,ions, or use `potential` coulomb");
}

}  // namespace

class FrameChecks::Impl {
 public:
  void check(std::span<const Atom> atoms, const Settings& settings,
             const std::optional<Cell>& own_cell, const WarningHandler& warn) {
    if (settings.cell) {
      const std::optional<AtomPair> overlap = find_overlap(atoms, *settings.cell);
      if (overlap) throw InputError(describe_overlap(*overlap));
    }
    if (!has_started) return start(atoms, settings, own_cell, warn);
    if (cut_watch && own_cell && !settings.cell) cut_watch->check(atoms, *own_cell);
    if (motion_watch && !settings.cell) motion_watch->check(atoms);
  }

  void start(std::span<const Atom> atoms, const Settings& settings,
             const std::optional<Cell>& own_cell, const WarningHandler& warn) {
    if (settings.potential == Potential::poisson_boltzmann) refuse_explicit_water(atoms);
    // The short-range potential is Parboil's, which takes the atoms as they lie.
    if (!settings.cell && own_cell && settings.is_full_range()) cut_watch.emplace(atoms, *own_cell);
    if (!settings.cell && lattice && motion == Motion::refuse) {
      charges_of(atoms);  // for its checks
      motion_watch.emplace(atoms);
    }
    for (const std::string& note : {background_note(atoms, settings),
                                    lattice ? out_of_reach_note(atoms, settings, *lattice) : ""}) {
      if (warn && !note.empty()) warn(note);
    }
    has_started = true;
  }

  std::optional<Lattice> lattice;
  Motion motion;
  bool has_started = false;
  std::optional<CutWatch> cut_watch;
  std::optional<MotionWatch> motion_watch;
};

FrameChecks::FrameChecks(const std::optional<Lattice>& lattice, Motion motion)
    : impl_(std::make_unique<Impl>(Impl{lattice, motion})) {}
FrameChecks::~FrameChecks() = default;
FrameChecks::FrameChecks(FrameChecks&&) noexcept = default;
FrameChecks& FrameChecks::operator=(FrameChecks&&) noexcept = default;

void FrameChecks::reset() {
  *impl_ = {impl_->lattice, impl_->motion};
}

void FrameChecks::check(std::span<const Atom> atoms, const Settings& settings,
                        const std::optional<Cell>& own_cell, std::optional<std::int64_t> number,
                        const WarningHandler& warn) {
  naming_frame(number, [&] { impl_->check(atoms, settings, own_cell, warn); });
}

}  // namespace cutcp
