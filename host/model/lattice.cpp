#include "cutcp/lattice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "model/split.hpp"
#include "model/valid_atom.hpp"
#include "model/vec3.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

void require_spacing(double spacing) {
  require_range("`spacing`", spacing, 0.05, 10);
}

// The counts are doubles because those of a refused lattice may not fit an integer.
void require_size(const Vec3& counts) {
  const char* limit = nullptr;
  if (counts[0] * counts[1] * counts[2] > static_cast<double>(max_points)) {
    limit = "2^38 points";
  } else if (counts[0] * counts[1] > static_cast<double>(max_points_per_plane)) {
    limit = "2^28 points in a z-plane";
  } else if (std::max({counts[0], counts[1], counts[2]}) > max_points_per_axis) {
    limit = "1000000 points along an axis";
  } else {
    return;
  }
  throw InputError(fmt::format(
      "a lattice of {} × {} × {} points is past the limit of {}; look for stray atoms, use a "
      "larger `spacing` or less `padding`, or choose a part with `origin` and `counts`",
      counts[0], counts[1], counts[2], limit));
}

}  // namespace

Lattice Lattice::around(std::span<const Atom> atoms, double spacing, double padding) {
  if (atoms.empty()) throw InputError("there are no atoms");
  const auto bounds =
      reduce_in_chunks<Bounds>(atoms.size(), 1 << 12, [&](std::size_t n, Bounds& own) {
        require_valid(atoms[n], n);
        own.add(atoms[n].position);
      });
  return around(bounds.box, spacing, padding);
}

Lattice Lattice::around(const Extent& extent, double spacing, double padding) {
  require_spacing(spacing);
  require_range("`padding`", padding, 0, max_coordinate);
  Lattice lattice{.spacing = spacing};
  Vec3 counts{};
  for (int axis = 0; axis < 3; ++axis) {
    require_range("the length of an extent", extent.high[axis] - extent.low[axis], 0,
                  4 * max_coordinate);
    lattice.origin[axis] = extent.low[axis] - padding;
    // The 1e-6 keeps the last point where decimal coordinates put it exactly on the edge.
    counts[axis] =
        std::floor((extent.high[axis] + padding - lattice.origin[axis]) / spacing + 1e-6) + 1;
  }
  require_size(counts);
  for (int axis = 0; axis < 3; ++axis) lattice.counts[axis] = static_cast<int>(counts[axis]);
  return lattice;
}

void Lattice::validate() const {
  require_spacing(spacing);
  for (int axis = 0; axis < 3; ++axis) {
    require_range("each of `origin`", origin[axis], -2 * max_coordinate, 2 * max_coordinate);
    require_range("each of `counts`", counts[axis], 1, max_points_per_axis);
  }
  require_size({1.0 * counts[0], 1.0 * counts[1], 1.0 * counts[2]});
}

std::string_view to_string(Potential potential) {
  constexpr std::array names{"short", "coulomb", "screened", "pb"};
  return names.at(static_cast<std::size_t>(potential));
}

double debye_length_of(double ionic_strength, double temperature) {
  if (ionic_strength == 0) return HUGE_VAL;
  require_range("`ionic_strength`", ionic_strength, 1e-6, 5);
  require_range("`temperature`", temperature, 0.001, 1e6);
  // The factor holds water's dielectric constant, 78.54.
  return 3.0428 * std::sqrt(temperature / 298.15 / ionic_strength);
}

double Settings::exclusion_radius() const {
  const double radius = exclusion.value_or(is_full_range() ? 0 : 1);
  return is_full_range() && radius == 0 ? 0 : std::max(radius, on_atom_distance);
}

namespace {

std::string describe_solvation(const Settings& settings) {
  const auto& [solute, probe, ion, smooth, linear, temperature] = settings.solvation;
  const double strength = std::pow(debye_length_of(1, temperature) / settings.debye_length, 2);
  return fmt::format(
      "pb, {}, dielectric {:g} and {:g}, salt {:.4g} mol/L at {:g} K, probe {:g} and ions {:g} "
      "Angstrom{}",
      linear ? "linearized" : "full", solute, settings.dielectric_constant(), strength, temperature,
      probe, ion, smooth ? "" : ", sharp boundary");
}

void validate_solvation(const Settings& settings) {
  for (const auto& [name, is_given] : {std::pair("cutoff", settings.cutoff.has_value()),
                                       {"tolerance", settings.tolerance.has_value()},
                                       {"exclusion", settings.exclusion.value_or(0) != 0},
                                       {"smear", settings.smear != 0}}) {
    if (is_given) throw InputError(fmt::format("`{}` does not apply to `potential` pb", name));
  }
  if (settings.cell) {
    throw InputError(
        "`potential` pb is that of one molecule in its solvent, and is never periodic; for a "
        "simulation's box, use `potential` coulomb");
  }
  if (settings.debye_length != HUGE_VAL)
    require_range("the Debye length", settings.debye_length, 1, 1e4);
  require_range("`dielectric`", settings.dielectric_constant(), 1, 1000);
  require_range("`solute_dielectric`", settings.solvation.solute_dielectric, 1, 1000);
  require_range("`probe_radius`", settings.solvation.probe_radius, 0, 5);
  require_range("`ion_radius`", settings.solvation.ion_radius, 0, 10);
  require_range("`temperature`", settings.solvation.temperature, 100, 1000);
}

}  // namespace

std::string Settings::description() const {
  if (potential == Potential::poisson_boltzmann) return describe_solvation(*this);
  std::string text(to_string(potential));
  if (!is_full_range()) text += fmt::format(", cutoff {:g} Angstrom", cutoff_radius());
  if (potential == Potential::screened) {
    text += fmt::format(", Debye length {:.5g} Angstrom", debye_length);
  }
  if (smear > 0) text += fmt::format(", smear {:g} Angstrom", smear);
  if (dielectric_constant() != 1) text += fmt::format(", dielectric {:g}", dielectric_constant());
  if (is_full_range()) text += fmt::format(", tolerance {:g}", relative_tolerance());
  return text;
}

void Settings::validate() const {
  if (potential == Potential::poisson_boltzmann) return validate_solvation(*this);
  if (solvation != Solvation{}) throw InputError("`solvation` needs `potential` pb");
  if (potential == Potential::screened && debye_length == HUGE_VAL) {
    throw InputError(
        "`potential` screened needs an `ionic_strength` above 0; without salt, use `potential` "
        "coulomb with `dielectric` 78.54");
  }
  if (potential == Potential::screened) require_range("the Debye length", debye_length, 1, 1e4);
  if (is_full_range()) require_range("`tolerance`", relative_tolerance(), 1e-8, 1e-2);
  if (is_full_range() && cutoff) {
    throw InputError(
        fmt::format("`cutoff` does not apply to `potential` {}", to_string(potential)));
  }
  require_range("`cutoff`", cutoff_radius(), 1, longest_cutoff);
  // Within these bounds, no potential overflows a float32.
  require_range("`dielectric`", dielectric_constant(), 0.001, 1e6);
  if (smear != 0 && potential != Potential::coulomb) {
    throw InputError(
        fmt::format("`smear` needs `potential` coulomb, not {}", to_string(potential)));
  }
  if (smear != 0) require_range("`smear`", smear, least_smear, most_smear);
  const PotentialForm form = form_of(*this);
  require_range("`exclusion`", exclusion.value_or(0), 0,
                std::min({form.reach, form.longest_split, longest_cutoff}));
}

}  // namespace cutcp
