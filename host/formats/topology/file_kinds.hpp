// What a file's name says of its format.
#pragma once

#include <filesystem>

#include "cutcp/pqr.hpp"

namespace cutcp {

/// Those up to mol2 hold charges, and the others only positions.
enum class FileKind { pqr, tpr, psf, prmtop, mol2, pdb, gro, restart, dcd, xtc, trr, netcdf };

/// A name that says nothing is that of a PQR file. Throws InputError, with a way to go on, for a
/// format that is known and not read.
FileKind kind_of_file(const std::filesystem::path& path, const PqrOptions& options);

/// Such as ".xtc", if the name is that of a format that is read; else empty.
std::string input_extension_of(const std::filesystem::path& path);

inline bool holds_charges(FileKind kind) {
  return kind <= FileKind::mol2;
}

/// Throws InputError, with a way to go on, unless this kind holds charges.
void require_charges(const std::filesystem::path& path, FileKind kind);

}  // namespace cutcp
