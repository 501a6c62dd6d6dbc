#include "model/strays.hpp"

#include <algorithm>

namespace cutcp {
namespace {

// In Å.
constexpr double least_margin = 30;
// Each costs a term at every point of the mesh.
constexpr std::size_t most_strays = 100;

Extent with_margin(const Extent& box) {
  return grown(box, std::max(std::ranges::max(difference(box.high, box.low)) / 4, least_margin));
}

}  // namespace

Extent core_of(std::size_t count, const std::function<Vec3(std::size_t)>& position) {
  constexpr std::size_t samples = 128;
  constexpr std::size_t spared = 2;  // at each end
  std::array<Vec3, samples> sample{};
  for (std::size_t n = 0; n < samples; ++n)
    sample[n] = position((2 * n + 1) * count / (2 * samples));
  Extent box;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sample, {}, [axis](const Vec3& place) { return place[axis]; });
    box.low[axis] = sample[spared][axis];
    box.high[axis] = sample[samples - 1 - spared][axis];
  }
  return with_margin(box);
}

// The window gets the fourth derivatives wrong: by 0.12 (spacing / distance)⁴ of the potential, and
// five times that of the field.
bool Strays::suit(const Split& split, const PotentialForm& form) const {
  const double spacing = split.mesh_spacing;
  return split.has_mesh() && gap > 8 * form.smear && gap > std::max(split.radius, 20 * spacing) &&
         std::pow(spacing * (1 / gap + form.screening / 2), 4) * std::exp(-form.screening * gap) <
             split.grade.accuracy;
}

std::optional<Strays> find_strays(std::span<const Atom> atoms, const Charges& charges,
                                  const Extent& targets, const Settings& settings) {
  if (settings.cell || !settings.is_full_range() || charges.count < 10 * most_strays)
    return std::nullopt;
  Bounds near;
  for (const Extent& box : {core_of(atoms.size(), [&](std::size_t n) { return atoms[n].position; }),
                            with_margin(targets)}) {
    near.add(box.low);
    near.add(box.high);
  }
  if (holds(near.box, charges.bounds.box.low) && holds(near.box, charges.bounds.box.high))
    return std::nullopt;
  Strays strays{.others = {atoms.begin(), atoms.end()}};
  for (Atom& atom : strays.others) {
    if (atom.charge == 0 || holds(near.box, atom.position)) continue;
    if (strays.atoms.size() == most_strays) return std::nullopt;
    strays.atoms.push_back(atom);
    strays.gap = std::min(strays.gap, gap_between(targets, {atom.position, atom.position}));
    atom.charge = 0;
  }
  strays.charges = charges_of(strays.others);
  return strays;
}

}  // namespace cutcp
