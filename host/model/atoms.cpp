#include "cutcp/atoms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "cutcp/error.hpp"
#include "model/charges.hpp"
#include "model/valid_atom.hpp"
#include "support/parallel.hpp"
#include "support/wide_loops.hpp"

namespace cutcp {
namespace {

constexpr std::size_t atoms_per_chunk = 1 << 12;

// An atom's four numbers are one vector. There is no result if an atom is not valid.
CUTCP_WIDE_LOOPS std::optional<Charges> survey(std::span<const Atom> atoms) {
  using Numbers [[gnu::vector_size(sizeof(Atom))]] = double;
  Numbers sums{}, squares{}, low = sums + HUGE_VAL, high = -low;
  std::size_t count = 0;
  for (const Atom& atom : atoms) {
    if (atom.charge == 0) {
      if (is_valid(atom)) continue;
      return std::nullopt;
    }
    Numbers numbers;
    std::memcpy(&numbers, &atom, sizeof atom);
    low = numbers < low ? numbers : low;
    high = numbers > high ? numbers : high;
    sums += numbers;
    squares += numbers * numbers;
    ++count;
  }
  const Atom lowest{{low[0], low[1], low[2]}, low[3]},
      highest{{high[0], high[1], high[2]}, high[3]};
  if (std::isnan(sums[0] + sums[1] + sums[2] + sums[3]) ||
      (count > 0 && !(is_valid(lowest) && is_valid(highest))))
    return std::nullopt;
  return Charges{{{lowest.position, highest.position}}, count, sums[3], squares[3]};
}

}  // namespace

void assign_atoms(Atoms& atoms, std::span<const Vec3> positions, std::span<const double> charges) {
  if (positions.size() != charges.size()) throw InputError("each position needs one charge");
  atoms.resize(charges.size());
  in_chunks(atoms.size(), atoms_per_chunk, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) atoms[n] = {positions[n], charges[n]};
  });
}

Extent extent_of(std::span<const Atom> atoms) {
  if (atoms.empty()) throw InputError("there are no atoms");
  return reduce_in_chunks<Bounds>(atoms.size(), atoms_per_chunk,
                                  [&](std::size_t n, Bounds& own) { own.add(atoms[n].position); })
      .box;
}

void require_atom_count(std::size_t count) {
  if (count <= max_atoms) return;
  throw InputError(fmt::format("{} atoms are past the limit of {}", count, max_atoms));
}

Charges charges_of(std::span<const Atom> atoms) {
  require_atom_count(atoms.size());
  const auto add_chunk = [&](std::size_t chunk, Charges& all) {
    const std::size_t first = chunk * atoms_per_chunk;
    const std::span some = atoms.subspan(first, std::min(atoms.size() - first, atoms_per_chunk));
    if (const std::optional<Charges> charges = survey(some)) return all.add(*charges);
    for (std::size_t n = 0; n < some.size(); ++n) require_valid(some[n], first + n);
  };
  return reduce_in_chunks<Charges>((atoms.size() + atoms_per_chunk - 1) / atoms_per_chunk, 1,
                                   add_chunk);
}

void reject_atom(const Atom& atom, std::size_t index) {
  throw InputError(
      fmt::format("atom {} has position ({}, {}, {}) and charge {}; the limits are ±{} Å and ±{} e",
                  index + 1, atom.position[0], atom.position[1], atom.position[2], atom.charge,
                  max_coordinate, max_charge));
}

}  // namespace cutcp
