#include "model/strays.hpp"

#include <algorithm>

#include "support/parallel.hpp"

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

bool find_strays(std::span<const Atom> atoms, const Charges& charges, const Extent& targets,
                 const Settings& settings, Strays& strays) {
  if (settings.cell || !settings.is_full_range() || charges.count < 10 * most_strays) return false;
  Bounds near;
  for (const Extent& box : {core_of(atoms.size(), [&](std::size_t n) { return atoms[n].position; }),
                            with_margin(targets)}) {
    near.add(box.low);
    near.add(box.high);
  }
  if (holds(near.box, charges.bounds.box.low) && holds(near.box, charges.bounds.box.high))
    return false;
  struct Parts {
    Atoms far;
    Charges others;
    void add(const Parts& more) {
      far.insert(far.end(), more.far.begin(), more.far.end());
      others.add(more.others);
    }
  };
  strays.others.resize(atoms.size());
  const auto parts = reduce_in_chunks<Parts>(atoms.size(), 1 << 12, [&](std::size_t n, Parts& own) {
    const auto& [position, charge] = strays.others[n] = atoms[n];
    if (charge == 0) return;
    if (holds(near.box, position))
      return own.others.add({{{position, position}}, 1, charge, charge * charge});
    own.far.push_back(atoms[n]);
    strays.others[n].charge = 0;
  });
  strays.atoms = parts.far;
  strays.charges = parts.others;
  strays.gap = HUGE_VAL;
  for (const Atom& atom : parts.far)
    strays.gap = std::min(strays.gap, gap_between(targets, {atom.position, atom.position}));
  return parts.far.size() <= most_strays;
}

}  // namespace cutcp
