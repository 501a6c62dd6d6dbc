// The models of a PQR file, one after another.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "cutcp/pqr.hpp"
#include "formats/pqr/labels.hpp"
#include "formats/pqr/record.hpp"
#include "formats/pqr/residues.hpp"
#include "formats/pqr/rounded_charges.hpp"
#include "formats/pqr/shift_guard.hpp"
#include "formats/pqr/stated_cell.hpp"
#include "formats/text/line_reader.hpp"

namespace cutcp {

/// A model ends at ENDMDL, END, the next MODEL or the end of the file.
class PqrReader {
 public:
  PqrReader(const std::filesystem::path& path, PqrOptions options);

  /// Fills `frame` with the next model. False after the last; a file without any is an error.
  bool read(Frame& frame);
  /// Passes over a model without reading its atoms' numbers.
  bool skip();

  /// These three are of the last model read. The first two have the atoms that are left out too.
  const Topology& topology() const { return topology_; }
  const Atoms& all_atoms() const { return all_atoms_; }
  const std::vector<AtomPlace>& places() const { return places_; }
  /// How many models were read or skipped.
  std::int64_t models() const { return models_; }
  /// The first line of a later model that may instead be more atoms of the first, as where two
  /// files were joined: one that has no MODEL line, or another number of atoms. 0 if there is none
  /// yet.
  std::int64_t joint_line() const { return joint_line_; }
  const LineReader& lines() const { return lines_; }

 private:
  /// The line of the model's next atom; empty at its end.
  std::string_view next_atom_line();
  bool finish_model();

  void read_cell(std::string_view line);
  [[noreturn]] void reject_stray_line(std::string_view line) const;
  void add_atom(std::string_view line);
  void join_residues();
  void check_model(const Frame& frame);
  void check_charges(const Frame& frame);
  void warn(const std::string& text) const;

  LineReader lines_;
  PqrOptions options_;
  std::int64_t models_ = 0;
  StatedCell cell_;  ///< from the latest CRYST1

  // The model being read.
  std::size_t atom_lines_ = 0;
  std::int64_t first_atom_line_ = 0;
  std::int64_t model_line_ = 0;  ///< of its MODEL record; 0 if it has none
  bool is_cut_short_ = false;
  std::size_t names_hash_ = 0;
  StatedCell model_cell_;
  Topology topology_;
  Atoms all_atoms_;
  std::string residue_labels_;  ///< of the last atom
  AlternateLocations locations_;
  std::int64_t pdb_signs_ = 0;
  std::vector<AtomPlace> places_;
  ResidueFinder residues_;

  // Evidence that adds up over the file.
  ShiftGuard shift_guard_;
  std::optional<RoundingCheck> rounding_;
  std::size_t first_model_atoms_ = 0;
  std::size_t first_names_hash_ = 0;
  std::int64_t joint_line_ = 0;
  bool all_like_pdb_ = true;
  bool has_unlikely_radius_ = false;

  // A file of many models must not repeat a warning for each.
  bool first_read_ = true;
  bool warned_of_cell_ = false;
};

/// As read_pqr_model, from a reader that is new. Afterwards its topology is that model's.
Frame read_model(PqrReader& reader, std::optional<int> chosen_model, const WarningHandler& warn);

}  // namespace cutcp
