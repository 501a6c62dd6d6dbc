#include "model/checks.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "cutcp/error.hpp"

namespace cutcp {

void require_range(std::string_view name, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
}

void require_host_memory(double bytes, std::string_view what) {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > physical) {
    throw InputError(fmt::format(
        "{} needs {} of memory and this host has {}; use a larger --spacing, or choose a part "
        "with --origin and --counts",
        what, format_bytes(bytes), format_bytes(physical)));
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (bytes /= 1000; bytes >= 1000 && unit + 1 < units.size(); bytes /= 1000) ++unit;
  return fmt::format("{:.1f} {}", bytes, units[unit]);
}

void reject_atom(const Atom& atom, std::size_t index) {
  throw InputError(
      fmt::format("atom {} has position ({}, {}, {}) and charge {}; the limits are ±{} Å and ±{} e",
                  index + 1, atom.position[0], atom.position[1], atom.position[2], atom.charge,
                  max_coordinate, max_charge));
}

}  // namespace cutcp
