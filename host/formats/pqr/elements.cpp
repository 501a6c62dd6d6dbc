// Chemical elements, which PQR files seldom state and .cube files need.
#include <array>
#include <utility>

#include "formats/pqr/record.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

// Two characters an element, from hydrogen to uranium.
constexpr std::string_view symbols =
    "H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKr"
    "RbSrY ZrNbMoTcRuRhPdAgCdInSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLu"
    "HfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU ";

// A place for each word of one or two letters.
constexpr std::size_t place_of(std::string_view letters) {
  const int second = letters.size() > 1 ? to_upper(letters[1]) - 'A' + 1 : 0;
  return 27 * (to_upper(letters[0]) - 'A') + second;
}

constexpr auto atomic_numbers = [] {
  std::array<std::uint8_t, place_of("ZZ") + 1> table{};
  for (std::size_t i = 0; 2 * i < symbols.size(); ++i) {
    table[place_of(trim(symbols.substr(2 * i, 2)))] = static_cast<std::uint8_t>(i + 1);
  }
  return table;
}();

std::uint8_t atomic_number(std::string_view letters) {
  return letters.empty() || letters.size() > 2 ? 0 : atomic_numbers[place_of(letters)];
}

// A lone ion, whose residue bears its name: CA in ALA is carbon, and CA in CA is calcium.
std::uint8_t ion_element(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> charmm_names{
      {{"SOD", "Na"}, {"POT", "K"}, {"CLA", "Cl"}, {"CAL", "Ca"}, {"LIT", "Li"}, {"CES", "Cs"}}};
  for (const auto& [charmm_name, symbol] : charmm_names) {
    if (same_word(name, charmm_name)) return atomic_number(symbol);
  }
  return atomic_number(name);
}

}  // namespace

std::string_view name_letters(const AtomRecord& record) {
  std::string_view name = record.name;
  if (!name.empty() && is_digit(name[0])) name.remove_prefix(1);
  return leading_letters(name);
}

std::uint8_t guess_element(const AtomRecord& record) {
  if (const std::uint8_t stated = atomic_number(leading_letters(record.element))) return stated;

  const std::string_view name = name_letters(record);
  const std::string_view residue = leading_letters(record.residue);
  if (same_word(name, residue) || same_word(residue, "ION")) {
    if (const std::uint8_t ion = ion_element(name)) return ion;
  }
  // A second letter after these is a place in the residue, as in HG or NE. Chlorine is the
  // exception that ligands often have.
  const bool organic = !name.empty() && contains("HCNOPS", to_upper(name[0]));
  if (!organic || same_word(name, "CL")) {
    if (const std::uint8_t element = atomic_number(name)) return element;
  }
  return atomic_number(name.substr(0, 1));
}

bool may_lack_segment(const AtomRecord& record) {
  if (record.segment.data() != record.element.data() || record.segment.empty()) return false;
  const std::string_view word = leading_letters(record.segment);
  const std::string_view name = name_letters(record);
  if (word.size() > 2) return false;
  // Ions are often alone in segments that are named after them, such as ZN1 and ZN2.
  if (same_word(name, leading_letters(record.residue)) && ion_element(name) != 0)
    return atomic_number(word) == ion_element(name) && !is_digit(record.segment.back());
  return atomic_number(word) != 0 || (!name.empty() && to_upper(name[0]) == to_upper(word[0]));
}

}  // namespace cutcp
