// The usual names of residues in the force fields of Amber, CHARMM, GROMACS and Martini.
#pragma once

#include <string_view>

namespace cutcp {

/// "protein", "nucleic", "water", or empty. The name may be in any case.
std::string_view kind_of_residue(std::string_view given);

}  // namespace cutcp
