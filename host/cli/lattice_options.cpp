#include "cli/lattice_options.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cutcp/error.hpp"
#include "support/checks.hpp"
#include "support/figures.hpp"
#include "support/text.hpp"

namespace cutcp::cli {
namespace {

Vec3 three_numbers(const Arguments& arguments, const std::string& name) {
  const std::vector<std::string> words = split_list(arguments.text(name));
  Vec3 numbers{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<double> number =
        words.size() == 3 ? parse_number(words[axis]) : std::nullopt;
    if (!number) {
      throw InputError(fmt::format("--{} takes three numbers with commas between them, not '{}'",
                                   name, arguments.text(name)));
    }
    numbers[axis] = *number;
  }
  return numbers;
}

Lattice explicit_lattice(const Arguments& arguments, double spacing) {
  if (!arguments.has("origin") || !arguments.has("counts")) {
    throw InputError("--origin and --counts must be given together");
  }
  if (arguments.has("padding")) {
    throw InputError("--padding has no meaning with --origin and --counts");
  }
  Lattice lattice{.origin = three_numbers(arguments, "origin"), .spacing = spacing};
  const Vec3 counts = three_numbers(arguments, "counts");
  for (int axis = 0; axis < 3; ++axis) {
    require_range("each of --counts", counts[axis], 1, max_points_per_axis);
    lattice.counts[axis] = static_cast<int>(counts[axis]);
    if (lattice.counts[axis] != counts[axis]) throw InputError("--counts takes whole numbers");
  }
  lattice.validate();
  return lattice;
}

}  // namespace

OptionGroup lattice_options() {
  return {"Lattice",
          {{"cutoff", "A", "reach of each atom, 1 to 100 Å (default 12)"},
           {"spacing", "H", "between points, 0.05 to 10 Å (default 0.5)"},
           {"padding", "P", "margin around the atoms, in Å (default 0.5)"},
           {"exclusion", "R", "points nearer to a charged atom are 0 (default 1 Å)"},
           {"origin", "X,Y,Z", "the first point of your own lattice, in Å"},
           {"counts", "NX,NY,NZ", "the points along its axes"}}};
}

Option periodic_option() {
  return {"periodic", "", "add the atoms' periodic images; the lattice then covers the cell"};
}

LatticeChoice::LatticeChoice(const Arguments& arguments)
    : settings_{.cutoff = arguments.number("cutoff", Settings{}.cutoff),
                .exclusion = arguments.number("exclusion", Settings{}.exclusion)},
      spacing_(arguments.number("spacing", default_spacing)),
      padding_(arguments.number("padding", default_padding)) {
  settings_.validate();
  if (arguments.has("origin") || arguments.has("counts")) {
    explicit_ = explicit_lattice(arguments, spacing_);
  }
  around({});  // checks spacing and padding
}

Lattice LatticeChoice::around(const Extent& extent) const {
  return explicit_ ? *explicit_ : Lattice::around(extent, spacing_, padding_);
}

std::string describe(const Lattice& lattice) {
  return fmt::format("{} × {} × {} points, {} Å apart, from ({:.10g}, {:.10g}, {:.10g})",
                     lattice.counts[0], lattice.counts[1], lattice.counts[2], lattice.spacing,
                     lattice.origin[0], lattice.origin[1], lattice.origin[2]);
}

std::string describe(std::span<const Atom> atoms) {
  double charge = 0;
  for (const Atom& atom : atoms) charge += atom.charge;
  // Rounding must not make a neutral molecule "-0.000".
  if (std::abs(charge) < 0.0005) charge = 0;
  return fmt::format("{}, net charge {:.3f} e", format_count(std::ssize(atoms)), charge);
}

}  // namespace cutcp::cli
