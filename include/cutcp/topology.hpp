// What a file says of its atoms beside their positions, and the one way to name some of them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Atoms and residues are counted from 0 here.
struct CUTCP_API Topology {
  std::vector<double> charges;
  std::vector<double> radii;           ///< in Å; empty if the file has none
  std::vector<std::uint8_t> elements;  ///< atomic numbers; 0 for a virtual site, a bead, or no hint
  std::vector<std::string> names;
  std::vector<std::int32_t> residues;  ///< of each atom, as an index into the next
  std::vector<std::string> residue_names;
  std::vector<std::array<std::int32_t, 2>> bonds;
  /// The atoms that are a second or later location of another, which no sum counts.
  std::vector<std::int32_t> alternates;

  std::size_t size() const { return charges.size(); }
  const std::string& residue_name(std::size_t atom) const { return residue_names[residues[atom]]; }
  /// Throws InputError if the lists do not fit together, or a number is out of range.
  void validate() const;
};

/// Atoms, counted from 1 in the order of the file. Those that `skip_residues` drops count too.
struct AtomRange {
  int first = 1;
  int last = 1;
};

/// The atoms in any of the ranges, and those of the residues with any of the names, in any case.
/// "protein", "nucleic", "water" and "ions" stand for the usual residues of those kinds.
struct AtomSelection {
  std::vector<AtomRange> atoms;
  std::vector<std::string> residues;
  bool all = false;

  bool empty() const { return atoms.empty() && residues.empty() && !all; }
};

/// From words such as "12", "57-60", "POPC", "water" and "all". Throws InputError, which names
/// `setting`, for a number that counts no atom.
CUTCP_API AtomSelection selection_of(std::span<const std::string> words,
                                     const std::string& setting);

/// Whether each atom is among them.
CUTCP_API std::vector<bool> select(const Topology& topology, const AtomSelection& selection);

}  // namespace cutcp
