#include "cutcp/atoms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "model/charges.hpp"
#include "model/valid_atom.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

constexpr std::size_t atoms_per_chunk = 1 << 12;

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
  return reduce_in_chunks<Charges>(atoms.size(), atoms_per_chunk, [&](std::size_t n, Charges& own) {
    require_valid(atoms[n], n);
    const auto& [position, charge] = atoms[n];
    if (charge != 0) own.add({{{position, position}}, 1, charge, charge * charge});
  });
}

void reject_atom(const Atom& atom, std::size_t index) {
  throw InputError(
      fmt::format("atom {} has position ({}, {}, {}) and charge {}; the limits are ±{} Å and ±{} e",
                  index + 1, atom.position[0], atom.position[1], atom.position[2], atom.charge,
                  max_coordinate, max_charge));
}

}  // namespace cutcp
