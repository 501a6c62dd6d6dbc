// The one place that decides between periodic and open boundaries.
#include <fmt/core.h>

#include "checks/cell_checks.hpp"
#include "cutcp/checks.hpp"

namespace cutcp {

bool is_periodic(const Frame& first, const Settings& settings, std::optional<bool> periodic) {
  if (periodic == true && settings.potential == Potential::poisson_boltzmann) {
    throw InputError(
        "`potential` pb is that of one molecule in its solvent; leave out `periodic`, or for a "
        "simulation's box use `potential` coulomb");
  }
  if (periodic) return *periodic;
  if (settings.cell || settings.has_solvent()) return false;
  if (!first.cell && first.why_no_cell == NoCell::damaged) {
    throw InputError("the cell is damaged; mend it, or use `periodic=False` for open boundaries");
  }
  if (!first.cell) return false;

  const std::optional<AtomPair> overlap = find_overlap(first.atoms, *first.cell);
  if (!overlap && touches_images(first.atoms, *first.cell)) return true;
  if (!settings.is_full_range()) return false;
  if (overlap) {
    throw InputError(fmt::format("{}; or, to ignore the cell, use `periodic=False`",
                                 describe_overlap(*overlap)));
  }
  throw InputError(
      "there is a cell, but the atoms do not touch their periodic images; use `periodic` to sum "
      "over the images, or `periodic=False` for these atoms alone");
}

}  // namespace cutcp
