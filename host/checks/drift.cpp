#include "checks/drift.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/vec3.hpp"
#include "support/random.hpp"

namespace cutcp {
namespace {

// Atoms at the lattice's faces vibrate across them, and a side chain may swing further out.
constexpr double margin_angstrom = 2;
constexpr double least_share = 0.95;

// Counting all atoms takes a quarter as long as a GPU's sums, so a sample clears most frames. If 5%
// have left, the chance that the sample shows 10 or fewer of them is under 1e-11.
constexpr std::size_t sample_size = 1024;
constexpr std::ptrdiff_t most_sampled_strays = 10;

}  // namespace

bool reaches(std::span<const Atom> atoms, const Lattice& lattice, double distance) {
  const Extent box = grown(lattice.extent(), distance);
  return std::ranges::any_of(atoms, [&](const Atom& atom) { return holds(box, atom.position); });
}

DriftWatch::DriftWatch(const Lattice& lattice, std::span<const Atom> first_frame)
    : box_(lattice.extent()), atoms_(first_frame.size()) {
  std::vector<std::uint32_t> held;
  for (std::uint32_t n = 0; n < first_frame.size(); ++n) {
    if (holds(box_, first_frame[n].position)) held.push_back(n);
  }
  at_first_ = std::ssize(held);
  Random random(1);
  while (!held.empty() && sample_.size() < sample_size) {
    sample_.push_back(held[random.below(static_cast<int>(held.size()))]);
  }
}

std::string DriftWatch::check(std::span<const Atom> atoms) const {
  if (atoms.size() != atoms_) return {};
  const Extent near = grown(box_, margin_angstrom);
  const auto is_near = [&](const Atom& atom) { return holds(near, atom.position); };
  const auto has_strayed = [&](std::uint32_t n) { return !is_near(atoms[n]); };
  if (std::ranges::count_if(sample_, has_strayed) <= most_sampled_strays) return {};

  const std::int64_t now = std::ranges::count_if(atoms, is_near);
  if (static_cast<double>(now) >= least_share * static_cast<double>(at_first_)) return {};
  return fmt::format(
      "the molecule drifts off the lattice, which held {} atoms at first and now has {} "
      "on or near it; align the frames first, or use a larger `padding`",
      at_first_, now);
}

}  // namespace cutcp
