#include "checks/cell_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/charges.hpp"
#include "model/periodicity.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

// In Å: shorter than any bond, and between a bond and a hydrogen bond.
constexpr double overlap_distance = 0.5;
constexpr double bond_distance = 1.6;
// A virtual site lies that near to its own atom, which is at most this many places before it.
constexpr std::size_t same_molecule = 4;

// Whether only an image of the one position is within `distance` of the other.
bool meet_by_image(const Periodicity& cell, const Vec3& step, double distance) {
  if (dot(step, step) < distance * distance) return false;
  const Vec3 nearest = cell.wrapped(step);
  return dot(nearest, nearest) < distance * distance;
}

// Which of side³ parts of the cell a position or one of its images lies in.
std::uint32_t part_of(const Periodicity& cell, const Vec3& position, std::uint32_t side) {
  std::uint32_t part = 0;
  for (const double fraction : cell.fractional(position)) {
    // The offset keeps the faces of a crystal's cell, where atoms often sit, inside a part.
    const double turns = fraction + 0.01 / side;
    const double along = (turns - static_cast<double>(floor_of(turns))) * side;
    part = part * side + std::min(static_cast<std::uint32_t>(along), side - 1);
  }
  return part;
}

struct Overlaps {
  std::size_t inside = 0;
  std::size_t across = 0;
  std::pair<std::uint32_t, std::uint32_t> first{UINT32_MAX, 0};  // of those across a face

  // Each atom is held against only the last few of its own part. That misses some overlaps, but a
  // cell that does not fit its atoms makes many.
  void add_part(std::span<const std::uint32_t> part, std::span<const Atom> atoms,
                const Periodicity& cell) {
    constexpr std::size_t most_tests = 16;
    for (std::size_t n = 1; n < part.size(); ++n) {
      for (const std::uint32_t other : part.first(n).last(std::min(n, most_tests))) {
        if (part[n] - other <= same_molecule) continue;
        const Vec3 step = difference(atoms[other].position, atoms[part[n]].position);
        if (dot(step, step) < overlap_distance * overlap_distance) ++inside;
        if (meet_by_image(cell, step, overlap_distance)) add({0, 1, {part[n], other}});
      }
    }
  }

  void add(const Overlaps& more) {
    inside += more.inside;
    across += more.across;
    first = std::min(first, more.first);
  }
};

// Among the atoms that is_wanted(position) picks.
template <class Filter>
Overlaps count_overlaps(std::span<const Atom> atoms, const Periodicity& cell,
                        CountingSort<std::uint32_t>& sort, const Filter& is_wanted) {
  const auto side =
      static_cast<std::uint32_t>(std::cbrt(static_cast<double>(atoms.size()) / 2)) + 1;
  const std::size_t parts = std::size_t{side} * side * side;
  sort.collect(atoms.size(), parts, [&](std::size_t first, std::size_t end, const auto& add) {
    for (std::size_t n = first; n < end; ++n) {
      if (!is_wanted(atoms[n].position)) continue;
      add(part_of(cell, atoms[n].position, side), static_cast<std::uint32_t>(n));
    }
  });
  std::vector<std::uint32_t> order(sort.count());
  sort.place([&](std::size_t slot, std::uint32_t atom) { order[slot] = atom; });
  return reduce_in_chunks<Overlaps>(parts, 1 << 11, [&](std::size_t part, Overlaps& own) {
    const auto [first, end] = std::pair(sort.first_row()[part], sort.first_row()[part + 1]);
    own.add_part(std::span(order).subspan(first, end - first), atoms, cell);
  });
}

// The fractional coordinates of the atoms that are less than a whole edge from every other atom,
// and so overlap no image.
Extent interior_of(std::span<const Atom> atoms, const Periodicity& cell) {
  const auto all = reduce_in_chunks<Bounds>(atoms.size(), 1 << 12, [&](std::size_t n, Bounds& own) {
    require_valid(atoms[n], n);
    own.add(cell.fractional(atoms[n].position));
  });
  Extent interior;
  for (int edge = 0; edge < 3; ++edge) {
    const double reach = 1 - overlap_distance / cell.width(edge);
    interior.low[edge] = all.box.high[edge] - reach;
    interior.high[edge] = all.box.low[edge] + reach;
  }
  return interior;
}

}  // namespace

std::string OverlapFinder::check(std::span<const Atom> atoms, const Cell& cell) {
  const Periodicity periodicity(cell);
  // A crude model has overlaps of its own, inside the cell or now and then at a face.
  const auto by_chance = static_cast<std::size_t>(std::pow(atoms.size(), 2.0 / 3) / 200);
  // The few atoms near the faces clear most frames, in a fraction of the time.
  const Extent interior = interior_of(atoms, periodicity);
  const auto is_outer = [&](const Vec3& position) {
    return !holds(interior, periodicity.fractional(position));
  };
  if (count_overlaps(atoms, periodicity, sort_, is_outer).across <= by_chance) return {};

  const Overlaps found =
      count_overlaps(atoms, periodicity, sort_, [](const Vec3&) { return true; });
  if (found.across <= found.inside + by_chance) return {};
  return fmt::format(
      "atom {} overlaps a periodic image of atom {}, so the cell does not fit the atoms and the "
      "periodic result is wrong; after a rotational fit, fit by translation instead; for a slanted "
      "cell from CHARMM, use its edge vectors, not its lengths and angles",
      found.first.first + 1, found.first.second + 1);
}

// Neighbours in a file are mostly bonded.
std::string CutWatch::check(std::span<const Atom> atoms, const Cell& cell) {
  struct First {
    std::size_t atom = SIZE_MAX;
    void add(const First& other) { atom = std::min(atom, other.atom); }
  };
  const Periodicity periodicity(cell);
  // In a cell this small, which is likely a placeholder, all atoms would seem bonded.
  if (periodicity.least_width() < 2 * bond_distance) return {};
  const bool is_first_frame = bonded_.size() != atoms.size();
  bonded_.resize(atoms.size());
  const auto cut = reduce_in_chunks<First>(atoms.size(), 1 << 12, [&](std::size_t n, First& own) {
    require_valid(atoms[n], n);
    if (n == 0 || !(is_first_frame || bonded_[n] != 0) || !is_valid(atoms[n - 1])) return;
    const Vec3 step = difference(atoms[n].position, atoms[n - 1].position);
    if (meet_by_image(periodicity, step, bond_distance)) own.add({n});
    if (is_first_frame) bonded_[n] = length(step) < bond_distance ? 1 : 0;
  });
  if (cut.atom == SIZE_MAX) return {};
  return fmt::format(
      "atoms {} and {} seem to be bonded across a face of the cell; make the molecules whole "
      "first, or use `periodic`",
      cut.atom, cut.atom + 1);
}

std::string background_note(std::span<const Atom> atoms, const Settings& settings) {
  if (settings.potential != Potential::coulomb || !settings.cell) return {};
  const double charge = charges_of(atoms).net;
  // Less than this is the rounding of a file's charges.
  if (std::abs(charge) < 0.01) return {};
  return fmt::format("the cell has a net charge of {:.3f} e, which a uniform background cancels",
                     charge);
}

}  // namespace cutcp
