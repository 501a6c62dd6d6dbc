#include "cli/frame_drift.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cutcp::cli {
namespace {

// Atoms at the lattice's faces vibrate across them, and a side chain may swing further out.
constexpr double margin_angstrom = 2;
constexpr double least_share = 0.95;

std::int64_t count_within(std::span<const Atom> atoms, const Extent& box, double margin) {
  return std::ranges::count_if(atoms, [&](const Atom& atom) {
    const auto inside = [&](int axis) {
      const double x = atom.position[axis];
      return x >= box.low[axis] - margin && x <= box.high[axis] + margin;
    };
    return inside(0) && inside(1) && inside(2);
  });
}

}  // namespace

DriftWatch::DriftWatch(const Lattice& lattice, std::span<const Atom> first_frame)
    : box_(lattice.extent()), at_first_(count_within(first_frame, box_, 0)) {}

std::string DriftWatch::check(std::span<const Atom> atoms, std::int64_t frame_number) const {
  const std::int64_t now = count_within(atoms, box_, margin_angstrom);
  if (static_cast<double>(now) >= least_share * static_cast<double>(at_first_)) return {};
  return fmt::format(
      "frame {}: the molecule drifts off the lattice, which held {} atoms at first and now has {} "
      "on or near it; align the frames first, or use a larger --padding",
      frame_number, at_first_, now);
}

}  // namespace cutcp::cli
