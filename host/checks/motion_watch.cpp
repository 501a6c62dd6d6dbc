#include "checks/motion_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "model/neighbors.hpp"
#include "model/superposition.hpp"

namespace cutcp {
namespace {

// In Å. Between these two lie both the shortest hydrogen bonds and the bonds to sulphur and
// phosphorus. There, only atoms that are near each other in the file count as bonded.
constexpr double sure_bond = 1.58;
constexpr double longest_bond = 1.85;
constexpr std::size_t near_in_file = 4;
constexpr double most_displacement = 1.5;
constexpr std::size_t most_watched = 1000;

// For each atom, the number of atoms in its molecule.
std::vector<std::size_t> molecule_sizes(std::span<const Vec3> positions) {
  const Neighbors neighbors(positions, std::nullopt, longest_bond);
  std::vector<std::size_t> sizes(positions.size());
  for (std::size_t seed = 0; seed < positions.size(); ++seed) {
    if (sizes[seed] != 0) continue;
    std::vector<std::size_t> molecule{seed};
    sizes[seed] = 1;
    for (std::size_t next = 0; next < molecule.size(); ++next) {
      const std::size_t atom = molecule[next];
      neighbors.for_each_near(atom, [&](std::size_t other, const Vec3& step) {
        const bool is_bonded = length(step) < sure_bond ||
                               std::max(atom, other) - std::min(atom, other) <= near_in_file;
        if (sizes[other] != 0 || !is_bonded) return;
        sizes[other] = 1;
        molecule.push_back(other);
      });
    }
    for (const std::size_t atom : molecule) sizes[atom] = molecule.size();
  }
  return sizes;
}

}  // namespace

MotionWatch::MotionWatch(std::span<const Atom> first) : atoms_(first.size()) {
  if (first.empty()) return;
  std::vector<Vec3> positions(first.size());
  std::ranges::transform(first, positions.begin(), &Atom::position);
  // A solvent diffuses, and would hide the motion of what is dissolved in it.
  const std::vector<std::size_t> sizes = molecule_sizes(positions);
  const std::size_t largest = std::ranges::max(sizes);
  std::vector<std::uint32_t> solute;
  for (std::uint32_t n = 0; n < sizes.size(); ++n) {
    if (largest < 8 || 4 * sizes[n] > largest) solute.push_back(n);
  }
  for (std::size_t n = 0; n < solute.size(); n += solute.size() / most_watched + 1) {
    watched_.push_back(solute[n]);
    first_.push_back(positions[solute[n]]);
  }
}

void MotionWatch::check(std::span<const Atom> atoms) const {
  // One atom is no molecule.
  if (atoms.size() != atoms_ || watched_.size() < 2) return;
  std::vector<Vec3> now(watched_.size());
  std::ranges::transform(watched_, now.begin(), [&](std::size_t n) { return atoms[n].position; });
  const RigidMotion back = superposition(now, first_);
  const Vec3 center = mean_of(first_);
  // Mean squares: of the motion as one body, of all other motion, and of the molecule's radius.
  double rigid = 0;
  double internal = 0;
  double radius = 0;
  const auto mean_square = [&](const Vec3& a, const Vec3& b) {
    return dot(difference(a, b), difference(a, b)) / static_cast<double>(now.size());
  };
  for (std::size_t n = 0; n < now.size(); ++n) {
    rigid += mean_square(back.moved(now[n]), now[n]);
    internal += mean_square(back.moved(now[n]), first_[n]);
    radius += mean_square(first_[n], center);
  }
  // Frames that were fitted on a part of a flexible molecule leave some motion of the whole.
  if (!(rigid > std::max(internal, std::min(most_displacement * most_displacement, radius))))
    return;
  throw InputError(fmt::format(
      "the molecule has turned or drifted by {:.1f} Å (RMS) since the first frame, which would "
      "blur its map; use `fit` to superimpose the frames, or `fit=False` to take them as they "
      "are",
      std::sqrt(rigid)));
}

}  // namespace cutcp
