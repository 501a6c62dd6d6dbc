// The residue and the alternate location that an atom's line names, though its labels may touch.
#pragma once

#include <vector>

#include "formats/pqr/record.hpp"

namespace cutcp {

/// A text that is the same for the atoms of one residue: its name, chain and number.
std::string residue_labels(std::string_view line, const AtomRecord& record);

/// Without an alternate location, a chain or a number that touches it, as far as the line shows.
std::string_view residue_name(std::string_view line, const AtomRecord& record);

/// Finds the atoms that are a later location of another, in lines with PDB's columns.
class AlternateLocations {
 public:
  bool is_later(std::string_view line);

 private:
  std::string place_;                // the chain and number of the latest residue with marks
  char first_ = ' ';                 // its first mark
  std::vector<std::string> marked_;  // the names of the atoms with that mark, and of their residue
};

}  // namespace cutcp
