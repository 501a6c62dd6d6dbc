// Tripos's mol2. Each molecule is a model:
//
//   @<TRIPOS>MOLECULE   its name; the counts of atoms and bonds; its type; the type of its charges
//   @<TRIPOS>ATOM       number, name, x, y, z, type, residue, the residue's name, charge
//   @<TRIPOS>BOND       number, two atoms, type
#include <fmt/core.h>

#include <unordered_map>

#include "formats/pqr/record.hpp"
#include "formats/topology/topology_file.hpp"
#include "model/residue_kinds.hpp"

namespace cutcp {
namespace {

constexpr const char* no_charges =
    "the molecule has no partial charges; add them with Open Babel: `obabel IN.mol2 -O OUT.mol2 -h "
    "--partialcharge mmff94`";

// The residue's number usually follows its name: ALA12.
std::string_view without_number(std::string_view name, std::string_view number) {
  const std::string_view letters = leading_letters(name);
  if (!kind_of_residue(name).empty() || letters.empty()) return name;
  if (!kind_of_residue(letters).empty() || (letters.size() == 3 && name.size() > 4)) return letters;
  return name.size() >= number.size() + 2 && name.ends_with(number)
             ? name.substr(0, name.size() - number.size())
             : name;
}

class Molecule {
 public:
  explicit Molecule(const LineReader& lines) : lines_(lines) {}

  void add(const std::string& section, std::span<const std::string_view> words) {
    if (section == "MOLECULE" && ++header_lines_ == 2 && !words.empty()) {
      atoms_ = number_in<std::size_t>(words[0], lines_);
      bonds_ = words.size() > 1 ? number_in<std::size_t>(words[1], lines_) : 0;
    }
    if (words.empty()) return;
    if (section == "MOLECULE" && words[0] == "NO_CHARGES") fail_at(lines_, no_charges);
    if (section == "ATOM") add_atom(words);
    if (section == "BOND" && words.size() >= 3)
      model_.topology.bonds.push_back({atom_of(words[1]), atom_of(words[2])});
    if (section == "CRYSIN") set_cell(words);
  }

  Model finish() {
    const Topology& topology = model_.topology;
    if (topology.size() != atoms_ || topology.bonds.size() != bonds_) {
      fail_at(lines_, fmt::format("the molecule that ends here has {} atoms and {} bonds, but its "
                                  "header counts {} and {}",
                                  topology.size(), topology.bonds.size(), atoms_, bonds_));
    }
    if (std::ranges::all_of(topology.charges, [](double q) { return q == 0; }))
      fail_at(lines_, no_charges);
    return std::move(model_);
  }

 private:
  void add_atom(std::span<const std::string_view> words) {
    if (words.size() < 9)
      fail_at(lines_, words.size() < 6 ? "the atom's line is cut short" : no_charges);
    Topology& topology = model_.topology;
    const auto real = [&](int n) { return number_in<double>(words[n], lines_); };
    indices_[std::string(words[0])] = static_cast<std::int32_t>(topology.size());
    model_.frame.atoms.push_back({{real(2), real(3), real(4)}});
    topology.charges.push_back(real(8));
    topology.names.emplace_back(words[1]);
    const std::string_view name = without_number(words[7], words[6]);
    // Tripos's types start with the element, in its usual case. Those of Amber and CHARMM do not.
    const std::string_view type = words[5].substr(0, words[5].find('.'));
    const bool is_symbol =
        contains(words[5], '.') ||
        (type.size() == 2 && type[0] == to_upper(type[0]) && type[1] != to_upper(type[1]));
    topology.elements.push_back(
        type == "LP" || type == "Du"
            ? 0
            : guess_element({.name = words[1], .residue = name, .element = is_symbol ? type : ""}));
    const auto [residue, is_new] =
        residues_.try_emplace(fmt::format("{} {}", words[6], words[7]), residues_.size());
    if (is_new) topology.residue_names.emplace_back(name);
    topology.residues.push_back(static_cast<std::int32_t>(residue->second));
  }

  std::int32_t atom_of(std::string_view number) const {
    const auto found = indices_.find(std::string(number));
    if (found == indices_.end()) fail_at(lines_, "the bond names an atom that does not exist");
    return found->second;
  }

  // Three lengths, three angles, and the space group's number.
  void set_cell(std::span<const std::string_view> words) {
    const auto real = [&](int n) { return number_in<double>(words[n], lines_); };
    Frame& frame = model_.frame;
    frame.why_no_cell = words.size() > 6 && words[6] != "1" ? NoCell::crystal : NoCell::damaged;
    try {
      if (words.size() >= 6 && frame.why_no_cell != NoCell::crystal)
        frame.cell =
            Cell::from_parameters({real(0), real(1), real(2)}, {real(3), real(4), real(5)});
    } catch (const InputError&) {
      frame.cell.reset();  // The atoms are still right.
    }
  }

  const LineReader& lines_;
  Model model_;
  int header_lines_ = 0;
  std::size_t atoms_ = 0, bonds_ = 0;
  std::unordered_map<std::string, std::int32_t> indices_;
  std::unordered_map<std::string, std::size_t> residues_;
};

}  // namespace

std::vector<Model> read_mol2(LineReader& lines) {
  constexpr std::string_view marker = "@<TRIPOS>";
  std::vector<Model> models;
  std::optional<Molecule> molecule;
  std::string section;
  std::vector<std::string_view> words;
  for (std::string_view line; lines.next(line);) {
    line = trim(line);
    if (line.starts_with('#')) continue;
    if (starts_with_word(line, marker)) {
      section = trim(line.substr(marker.size()));
      std::ranges::transform(section, section.begin(), to_upper);
      if (section != "MOLECULE") continue;
      if (molecule) models.push_back(molecule->finish());
      molecule.emplace(lines);
    } else if (molecule) {
      split_words(line, words);
      molecule->add(section, words);
    }
  }
  if (!molecule) fail_at(lines, "the file has no @<TRIPOS>MOLECULE");
  models.push_back(molecule->finish());
  return models;
}

}  // namespace cutcp
