// One line of a PQR file.
//
//   ATOM     17  CA  ALA A  36A     11.104  -6.134   2.450  0.0337 1.9080  C
//            └─────  labels ─────┘  x       y        z      charge radius  element
//
// Writers differ most in the labels, so a line is read from the right.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "cutcp/atoms.hpp"

namespace cutcp {

/// Where x starts in a PDB line, from 0.
inline constexpr std::size_t x_offset = 30;

enum class RecordKind {
  atom,
  cell,
  model,
  chain_end,  ///< TER
  end,        ///< END or ENDMDL
  other,      ///< a comment, a blank line, or another record of the PDB format
  unknown,    ///< none of these
};

/// `line` has no blanks at either end.
RecordKind kind_of_record(std::string_view line);

/// Serial, name, alternate location, residue, chain, residue number and insertion code.
inline constexpr int max_labels = 7;

/// The views point into the line.
struct AtomRecord {
  Atom atom;
  double radius = 0;
  int label_count = 0;
  std::string_view name;
  std::string_view residue;  ///< perhaps with its neighbours glued on: see residue_name()
  std::string_view last_label;
  /// The first and the last word after the radius. A single word is both, and may be either.
  std::string_view segment;
  std::string_view element;
  /// Whether x, y and z are written with a decimal point.
  std::array<bool, 3> has_point{};
  /// Whether the last label could be x, pushed there by a stray whole number: see ShiftGuard.
  bool may_have_sixth_number = false;
};

/// Fills `record`, or returns what is wrong with the line.
std::optional<std::string> parse_atom(std::string_view line, AtomRecord& record);

/// The letters that the atom's name starts with: HB for HB1, and for 1HB.
std::string_view name_letters(const AtomRecord& record);

/// The atomic number, from the record's element or else from its names; 0 if they give no hint.
std::uint8_t guess_element(const AtomRecord& record);

/// Whether the first word after the radius could be the atom's element or type, and no segment.
bool may_lack_segment(const AtomRecord& record);

/// Columns 55-60, if they and columns 61-66 look like a PDB file's occupancy and B-factor.
std::optional<double> pdb_occupancy(std::string_view line);

/// Whether a line of unknown kind might be an atom with a damaged start.
bool resembles_atom(std::string_view line);

/// Whether an atom's line starts in the middle of this one, as when a line break is lost.
bool hides_atom(std::string_view line);

/// The cell of a CRYST1 line, or nothing for a placeholder. Throws InputError if it is damaged.
std::optional<Cell> parse_cell(std::string_view line);

/// Whether a CRYST1 line names a space group other than P 1.
bool has_symmetry(std::string_view line);

}  // namespace cutcp
