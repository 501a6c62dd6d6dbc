#include "solver/mesh_fit.hpp"

#include <fmt/core.h>

#include "cutcp/error.hpp"
#include "support/figures.hpp"

namespace cutcp {
namespace {

// Looks for the nearest tolerance, and then the nearest spacing, with which the mesh would fit.
std::string remedy(const Charges& charges, const Lattice& lattice, const Settings& settings,
                   Precision precision, MemoryLimits room) {
  const auto would_fit = [&](const Lattice& points, const Settings& tried) {
    const Split split = map_split(charges, points, tried);
    return !split.has_mesh() ||
           MeshLayout(split, form_of(tried), charges, points.extent(), tried.cell)
               .fits(charges.count, precision, room);
  };
  for (const double tolerance : {1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2}) {
    Settings looser = settings;
    looser.tolerance = tolerance;
    if (tolerance > settings.relative_tolerance() && would_fit(lattice, looser)) {
      return fmt::format("it would fit with `tolerance` {}", tolerance);
    }
  }
  for (const double spacing : {0.25, 0.5, 1.0, 2.0, 4.0}) {
    if (spacing > lattice.spacing &&
        would_fit(Lattice::around(lattice.extent(), spacing, 0), settings)) {
      return fmt::format("it would fit with `spacing` {}", spacing);
    }
  }
  return settings.cell ? "check the cell, or raise `device_memory`"
                       : "it spans the atoms and the lattice, so look for stray atoms, check "
                         "`origin`, or raise `device_memory`";
}

}  // namespace

void require_mesh_to_fit(const Split& split, const Charges& charges, const Lattice& lattice,
                         const Settings& settings, Precision precision, MemoryLimits room) {
  const MeshLayout layout(split, form_of(settings), charges, lattice.extent(), settings.cell);
  if (layout.fits(charges.count, precision, room)) return;
  const std::string need =
      layout.is_manageable()
          ? fmt::format(
                "needs {} of device memory, where {} may be used, and {} in one buffer",
                format_bytes(static_cast<double>(layout.sizes(charges.count, precision).total())),
                format_bytes(static_cast<double>(room.total)),
                format_bytes(static_cast<double>(std::min(room.total, room.buffer))))
          : "is too long";
  throw InputError(
      fmt::format("the mesh {}; {}", need, remedy(charges, lattice, settings, precision, room)));
}

}  // namespace cutcp
