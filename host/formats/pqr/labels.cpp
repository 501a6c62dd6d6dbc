#include "formats/pqr/labels.hpp"

#include <algorithm>
#include <array>

#include "formats/text/ascii.hpp"
#include "model/residue_kinds.hpp"

namespace cutcp {
namespace {

constexpr std::size_t alternate_location_offset = 16;

bool has_pdb_layout(std::string_view line) {
  return columns(line, x_offset + 4, 1) == "." && is_blank(line[11]);
}

// GROMACS writes the residue, its chain and its number one column to the left of PDB's, and
// touching.
bool has_gromacs_layout(std::string_view line) {
  return line.size() > 48 && line[30] == '.' && line[39] == '.' && line[48] == '.' &&
         is_blank(line[11]) && is_blank(line[25]) && is_whole_number(trim(line.substr(21, 4))) &&
         is_digit(line[24]);
}

}  // namespace

std::string residue_labels(std::string_view line, const AtomRecord& record) {
  if (has_gromacs_layout(line)) return std::string(line.substr(alternate_location_offset, 9));
  // In OH2TIP3 or HD21BASN, the residue's name is the end of the atom's field.
  const bool glued = record.name.size() >= 7 && has_pdb_layout(line);
  const std::string_view field = glued ? record.name : record.residue;
  if (field.empty()) return "";
  // An alternate location may stand in front, so only the name's last 3 characters count. A
  // long field has the residue's number after those.
  const std::size_t end = glued || field.size() <= 4 ? field.size() : leading_letters(field).size();
  const std::string_view name = field.substr(std::max<std::size_t>(end, 3) - 3);
  std::string labels(name.data(), std::max(name.data() + name.size(),
                                           record.last_label.data() + record.last_label.size()));
  std::erase_if(labels, is_blank);
  return labels;
}

std::string_view residue_name(std::string_view line, const AtomRecord& record) {
  constexpr std::size_t gap = alternate_location_offset;
  if (has_gromacs_layout(line)) return trim(line.substr(gap, 4));
  // In PDB's layout, column 17 parts the atom's name from the residue's. It may be filled by an
  // alternate location (CA AALA, HD21BASN) or by a residue name of four letters (OH2TIP3).
  if (has_pdb_layout(line) && !is_blank(line[gap]) && !is_blank(line[gap + 1])) {
    const std::string_view four = trim(line.substr(gap, 4));
    const std::string_view after = trim(line.substr(gap + 1, 4));
    const bool is_mark = line[gap] == 'A' || line[gap] == 'B' ||
                         (contains("CD", line[gap]) && !kind_of_residue(after).empty());
    if (is_mark || !is_blank(line[gap - 1]) || is_blank(line[gap + 4]))
      return is_mark ? after : four;
  }
  // A name of four letters touches the chain, and through it perhaps the number: TIP3W1005.
  const std::string_view field = record.residue;
  const bool touches =
      field.size() > 4 &&
      ((has_pdb_layout(line) && line.substr(gap + 1).starts_with(field)) || field.size() > 7);
  if (field.size() > 4 && !kind_of_residue(field).empty()) return field;
  if (field.size() == 5 && leading_letters(field) == field &&
      !kind_of_residue(field.substr(0, 3)).empty() && touches)
    return field.substr(0, 3);
  const bool is_word = leading_letters(field) == field;
  return (touches && !is_word) || (field.size() > 4 && !kind_of_residue(field.substr(0, 4)).empty())
             ? field.substr(0, 4)
             : field;
}

// A residue's name of four letters may fill the mark's column too, but does not change within it.
bool AlternateLocations::is_later(std::string_view line) {
  constexpr std::size_t gap = alternate_location_offset;
  if (line.size() <= x_offset + 4 || is_blank(line[gap]) || !has_pdb_layout(line)) return false;
  const char mark = line[gap];
  const std::array names{std::string(line.substr(gap - 4, 4)),
                         std::string(line.substr(gap + 1, 3))};
  if (const std::string_view place = line.substr(21, 6); place != place_) {
    place_ = place;
    first_ = mark;
    marked_.clear();
  }
  if (mark == first_ && marked_.size() < 1000)
    marked_.insert(marked_.end(), names.begin(), names.end());
  return mark != first_ && contains("ABC1", first_) &&
         std::ranges::find_first_of(marked_, names) != marked_.end();
}

}  // namespace cutcp
