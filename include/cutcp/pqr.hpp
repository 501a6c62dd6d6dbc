// Reading and writing PQR files. docs/formats.md lists the layouts that are understood.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"

namespace cutcp {

/// Where an atom stands in its file. Both are counted from 1, with the atoms that were skipped.
struct AtomPlace {
  std::int32_t number = 0;
  /// The same for the atoms of one residue, which need not be adjacent. They have the same residue
  /// name, chain, number and segment, and no TER between them. docs/formats.md has the rules. It is
  /// 0 without PqrOptions::with_residues.
  std::int32_t residue = 0;
};

/// Whether an atom's residue has this name, in any case.
using ResidueTest = std::function<bool(std::string_view name)>;

struct PqrOptions {
  /// Residue names whose atoms are left out, in any case.
  std::vector<std::string> skip_residues;
  /// Reads the file as PQR even if it looks like PDB, or has the extension of another format.
  bool assume_pqr = false;
  WarningHandler warn;
  bool with_places = false;    ///< for FrameReader::places
  bool with_residues = false;  ///< those too; a residue that is in doubt is then an error
  /// May be empty. It is called for each atom that is kept, in the first model that is read from a
  /// file. The number is that of AtomPlace.
  std::function<void(int number, const ResidueTest& is_in_residue)> visit_atom;
};

/// Reads one model, counted from 1. "-" is standard input. Without a choice it reads the first, and
/// warns if there are others; if those may be more atoms of the same system, it throws InputError.
CUTCP_API Frame read_pqr_model(const std::filesystem::path& path, std::optional<int> chosen_model,
                               const PqrOptions& options = {});

/// Reads the atoms of the first model.
CUTCP_API Atoms read_pqr(const std::filesystem::path& path, const PqrOptions& options = {});

/// Writes a workload of cutcp/workload.hpp, gzipped if the path ends in .gz, and returns it.
CUTCP_API Frame write_workload(std::string_view name, const std::filesystem::path& path);

}  // namespace cutcp
