// The length in which quantum chemistry's files are written.
#pragma once

namespace cutcp {

/// CODATA 2018.
inline constexpr double angstroms_per_bohr = 0.529177210903;

}  // namespace cutcp
