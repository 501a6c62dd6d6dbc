// Reading and writing PQR files. docs/formats.md lists the layouts that are understood.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cutcp/atoms.hpp"
#include "cutcp/error.hpp"
#include "cutcp/topology.hpp"

namespace cutcp {

/// Where an atom stands in its file. Both are counted from 1, with the atoms that were skipped.
struct AtomPlace {
  std::int32_t number = 0;
  /// The same for the atoms of one residue. docs/formats.md has the rules for a PQR file.
  std::int32_t residue = 0;
};

/// How the files of any topology are read.
struct PqrOptions {
  /// The atoms to leave out, as words for selection_of.
  std::vector<std::string> skip_residues;
  /// Reads the file as PQR even if it looks like PDB, or has the extension of another format.
  bool assume_pqr = false;
  WarningHandler warn;
  /// In a PQR file, also joins a residue's atoms that are not adjacent. A residue that is in doubt
  /// is then an error.
  bool with_residues = false;
  /// If given, it takes the place of the first file, and all files hold only positions.
  std::shared_ptr<const Topology> topology;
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
