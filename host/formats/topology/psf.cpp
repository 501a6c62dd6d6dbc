// The PSF of CHARMM, X-PLOR and NAMD. Its forms differ in the columns' widths, so it is read by
// words:
//
//   3341 !NATOM
//   1 4AKE 1 MET N NH3 -0.300000 14.0070 0
//   ...
//   3365 !NBOND
//   2 1  3 1  4 1  7 5
//
// An atom has a number, a segment, a residue and its name, a name, a type, a charge and a mass.
#include "cutcp/internal/steps.hpp"
#include "formats/topology/topology_file.hpp"

namespace cutcp {
namespace {

// Passes over lines up to a section's title. Nothing at the end of the file.
std::optional<std::int64_t> count_of_section(LineReader& lines, std::string_view title) {
  for (std::string_view line; lines.next(line);) {
    const std::size_t at = line.find(title);
    if (at != std::string_view::npos && is_whole_number(trim(line.substr(0, at)))) {
      return number_in<std::int64_t>(line.substr(0, at), lines);
    }
  }
  return std::nullopt;
}

void read_psf_atoms(LineReader& lines, std::int64_t count, Topology& topology) {
  std::vector<std::string_view> words;
  std::string labels, last_labels;
  for (std::int64_t n = 0; n < count; ++n) {
    split_words(next_line(lines), words);
    // Only the segment may be blank. A mass has a decimal point, and the flag after it has none.
    if (words.size() >= 7 && (words.size() == 7 || !contains(words[7], '.')))
      words.insert(words.begin() + 1, "");
    if (words.size() < 8 || !contains(words[6], '.') || !contains(words[7], '.') ||
        !is_whole_number(words[0])) {
      fail_at(lines,
              "an atom needs a number, a residue and its name, a name, a type, a charge and a "
              "mass; is the file cut short?");
    }
    labels.assign(words[1]).append(" ").append(words[2]).append(" ").append(words[3]);
    if (labels != last_labels) topology.residue_names.emplace_back(words[3]);
    labels.swap(last_labels);
    topology.residues.push_back(static_cast<std::int32_t>(topology.residue_names.size()) - 1);
    topology.names.emplace_back(words[4]);
    topology.charges.push_back(number_in<double>(words[6], lines));
    topology.elements.push_back(
        element_by_mass(words[4], words[3], number_in<double>(words[7], lines)));
  }
}

}  // namespace

Model read_psf(LineReader& lines) {
  if (next_line(lines).find("PSF") == std::string_view::npos)
    fail_at(lines, "this is no PSF file, which starts with PSF");
  Model model;
  const std::optional<std::int64_t> atoms = count_of_section(lines, "!NATOM");
  if (!atoms) fail_at(lines, "the file has no !NATOM section");
  read_psf_atoms(lines, *atoms, model.topology);
  for (std::string_view line; lines.next(line) && !trim(line).empty();) {
    if (!contains(line, '!')) fail_at(lines, "there are more atoms than !NATOM says");
    lines.put_back(line);
    break;
  }

  auto& bonds = model.topology.bonds;
  std::vector<std::string_view> words;
  for (const std::int64_t count = count_of_section(lines, "!NBOND").value_or(0);
       std::ssize(bonds) < count;) {
    split_words(next_line(lines), words);
    if (words.empty() || words.size() % 2 != 0)
      fail_at(lines, "there are fewer bonds than !NBOND says");
    const auto atom = [&](std::size_t n) {
      return std::max(number_in<std::int32_t>(words[n], lines), 0) - 1;
    };
    for (std::size_t n = 0; n < words.size(); n += 2) bonds.push_back({atom(n), atom(n + 1)});
  }
  return model;
}

}  // namespace cutcp
