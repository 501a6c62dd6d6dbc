#include "checks/cell_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cutcp/error.hpp"
#include "model/charges.hpp"
#include "model/neighbors.hpp"
#include "model/periodicity.hpp"
#include "model/valid_atom.hpp"
#include "support/counting_sort.hpp"
#include "support/random.hpp"
#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

// In Å: shorter than any bond; between a bond and a hydrogen bond; and as in a liquid or a salt.
constexpr double overlap_distance = 0.5;
constexpr double bond_distance = 1.6;
constexpr double contact_distance = 4;
// A virtual site lies that near to its own atom, which is at most this many places before it.
constexpr std::size_t same_molecule = 4;

// Whether only an image of the one position is within `distance` of the other.
bool meet_by_image(const Periodicity& cell, const Vec3& step, double distance) {
  if (dot(step, step) < distance * distance) return false;
  const Vec3 nearest = cell.wrapped(step);
  return dot(nearest, nearest) < distance * distance;
}

// Which of side³ parts of the cell these fractional coordinates, or their image, lie in.
std::uint32_t part_of(const Vec3& fractions, std::uint32_t side) {
  std::uint32_t part = 0;
  for (const double fraction : fractions) {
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
  AtomPair first{UINT32_MAX, 0};  // of those across a face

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

using Marks = std::array<std::int64_t, 64>;

// Marks the atoms whose fractional coordinates are not in the `interior`. It has no branches, so
// that vector instructions can do the work.
CUTCP_WIDE_LOOPS void mark_outer(std::span<const Atom> atoms, const Periodicity& __restrict cell,
                                 const Extent& __restrict interior, Marks& __restrict outer) {
  for (std::size_t n = 0; n < atoms.size(); ++n) {
    const Vec3 fractions = cell.fractional(atoms[n].position);
    std::int64_t faces = 6;
    for (int edge = 0; edge < 3; ++edge) {
      faces -= fractions[edge] >= interior.low[edge] ? 1 : 0;
      faces -= fractions[edge] <= interior.high[edge] ? 1 : 0;
    }
    outer[n] = faces;
  }
}

// Among the atoms that are not in the `interior`.
Overlaps count_overlaps(std::span<const Atom> atoms, const Periodicity& cell,
                        const Extent& interior) {
  // Fresh memory in each frame would cost more than the sort. The loops' helpers share this one.
  thread_local CountingSort<std::uint32_t> kept;
  CountingSort<std::uint32_t>& sort = kept;
  const auto side =
      static_cast<std::uint32_t>(std::cbrt(static_cast<double>(atoms.size()) / 2)) + 1;
  const std::size_t parts = std::size_t{side} * side * side;
  sort.collect(atoms.size(), parts, [&](std::size_t first, std::size_t end, const auto& add) {
    for (Marks outer; first < end; first += outer.size()) {
      const std::span some = atoms.subspan(first, std::min(end - first, outer.size()));
      mark_outer(some, cell, interior, outer);
      for (std::size_t n = 0; n < some.size(); ++n) {
        if (outer[n] == 0) continue;
        if (!is_valid(some[n])) charges_of(atoms);  // It throws, and names the first such atom.
        add(part_of(cell.fractional(some[n].position), side),
            static_cast<std::uint32_t>(first + n));
      }
    }
  });
  std::vector<std::uint32_t> order(sort.count());
  sort.place([&](std::size_t slot, std::uint32_t atom) { order[slot] = atom; });
  return reduce_in_chunks<Overlaps>(parts, 1 << 11, [&](std::size_t part, Overlaps& own) {
    const auto [first, end] = std::pair(sort.first_row()[part], sort.first_row()[part + 1]);
    own.add_part(std::span(order).subspan(first, end - first), atoms, cell);
  });
}

// The fractional coordinates that are so far inside that no image of an atom is within
// `distance`. It looks at one atom in about `stride`.
Extent interior_of(std::span<const Atom> atoms, const Periodicity& cell, double distance,
                   std::size_t stride = 1) {
  constexpr std::size_t run = 1 << 12;
  const auto all =
      reduce_in_chunks<Bounds>(atoms.size() / run + 1, 1, [&](std::size_t index, Bounds& own) {
        Random random(index);  // Even steps could fall in with a crystal's rows.
        const std::size_t end = std::min((index + 1) * run, atoms.size());
        for (std::size_t n = index * run; n < end; n += 1 + random.bits() % (2 * stride - 1))
          own.add(cell.fractional(atoms[n].position));
      });
  Extent interior;
  for (int edge = 0; edge < 3; ++edge) {
    const double reach = 1 - distance / cell.width(edge);
    interior.low[edge] = all.box.high[edge] - reach;
    interior.high[edge] = all.box.low[edge] + reach;
  }
  return interior;
}

// Neighbours in a file are mostly bonded. is_suspect(n) picks the atoms to hold against the one
// before.
template <class Filter>
std::optional<std::size_t> first_cut(std::span<const Atom> atoms, const Cell& cell,
                                     const Filter& is_suspect) {
  const Periodicity periodicity(cell);
  // In a cell this small, which is likely a placeholder, all atoms would seem bonded.
  if (periodicity.least_width() < 2 * bond_distance) return std::nullopt;
  struct First {
    std::size_t atom = SIZE_MAX;
    void add(const First& more) { atom = std::min(atom, more.atom); }
  };
  const auto first = reduce_in_chunks<First>(atoms.size(), 1 << 12, [&](std::size_t n, First& own) {
    if (n > 0 && is_suspect(n) &&
        meet_by_image(periodicity, difference(atoms[n].position, atoms[n - 1].position),
                      bond_distance))
      own.add({n});
  });
  return first.atom == SIZE_MAX ? std::nullopt : std::optional(first.atom);
}

void refuse(std::optional<std::size_t> cut) {
  if (!cut) return;
  throw InputError(fmt::format(
      "atoms {} and {} are bonded across a face of the cell, so an open sum would be that of a "
      "molecule cut in two; use `periodic` with a potential that allows it, or make the molecules "
      "whole first",
      *cut, *cut + 1));
}

}  // namespace

std::optional<AtomPair> find_overlap(std::span<const Atom> atoms, const Cell& cell) {
  const Periodicity periodicity(cell);
  // A crude model has overlaps of its own, inside the cell or now and then at a face.
  const auto by_chance = static_cast<std::size_t>(std::pow(atoms.size(), 2.0 / 3) / 200);
  // The few atoms near the faces clear most frames, in a fraction of the time.
  // The few that stick out past a sample's would hardly overlap more than by chance.
  const Extent interior =
      interior_of(atoms, periodicity, overlap_distance, atoms.size() / 8192 + 1);
  if (count_overlaps(atoms, periodicity, interior).across <= by_chance) return std::nullopt;

  const Overlaps found = count_overlaps(atoms, periodicity, Bounds().box);
  if (found.across <= found.inside + by_chance) return std::nullopt;
  return found.first;
}

std::string describe_overlap(AtomPair overlap) {
  return fmt::format(
      "atom {} overlaps a periodic image of atom {}, so the cell does not fit the atoms; if a fit "
      "has turned them without their cell, use the frames from before that fit",
      overlap.first + 1, overlap.second + 1);
}

bool touches_images(std::span<const Atom> atoms, const Cell& cell) {
  const Periodicity periodicity(cell);
  if (periodicity.least_width() < contact_distance) return true;
  const Extent interior = interior_of(atoms, periodicity, contact_distance);
  std::vector<Vec3> outer;
  for (const Atom& atom : atoms) {
    if (!holds(interior, periodicity.fractional(atom.position))) outer.push_back(atom.position);
  }
  const Neighbors neighbors(outer, cell, contact_distance);
  bool touches = false;
  for (std::size_t n = 0; n < outer.size() && !touches; ++n) {
    neighbors.for_each_near(n, [&](std::size_t other, const Vec3& step) {
      if (length(difference(sum_of(outer[n], step), outer[other])) > 1) touches = true;
    });
  }
  return touches;
}

bool is_cut(std::span<const Atom> atoms, const Cell& cell) {
  return first_cut(atoms, cell, [](std::size_t) { return true; }).has_value();
}

CutWatch::CutWatch(std::span<const Atom> first, const Cell& cell) : bonded_(first.size()) {
  for (std::size_t n = 1; n < first.size(); ++n) {
    bonded_[n] =
        length(difference(first[n].position, first[n - 1].position)) < bond_distance ? 1 : 0;
  }
  refuse(first_cut(first, cell, [](std::size_t) { return true; }));
}

void CutWatch::check(std::span<const Atom> atoms, const Cell& cell) const {
  const bool same_atoms = atoms.size() == bonded_.size();
  refuse(first_cut(atoms, cell, [&](std::size_t n) { return !same_atoms || bonded_[n] != 0; }));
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
