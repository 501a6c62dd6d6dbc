// Amber's prmtop: named sections, each of values in columns of the width that its format gives.
//
//   %FLAG CHARGE
//   %FORMAT(5E16.8)
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "cutcp/internal/steps.hpp"
#include "formats/topology/topology_file.hpp"

namespace cutcp {
namespace {

struct Sections {
  std::vector<std::int32_t> counts, atomic_numbers, first_atoms, bonds;
  std::vector<double> masses;
  Topology topology;
  bool is_from_charmm = false;
};

// Of a format such as (20a4), (10I8) or (5E16.8).
std::size_t width_in(std::string_view format, const LineReader& lines) {
  const std::string_view rest = columns(format, format.find_first_of("aAiIeEfF", format.find('(')));
  const int width = number_in<int>(columns(rest, 1, rest.find_first_of(".)") - 1), lines);
  if (width < 1) fail_at(lines, "the format has no width");
  return width;
}

template <class Value>
void read_section(LineReader& lines, std::vector<Value>& values) {
  std::size_t width = 0;
  for (std::string_view line; lines.next(line);) {
    if (line.starts_with("%FLAG")) return lines.put_back(line);
    if (line.starts_with("%FORMAT")) width = width_in(line, lines);
    if (line.starts_with('%')) continue;
    if (width == 0) fail_at(lines, "the section has no %FORMAT");
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    for (std::size_t at = 0; at < line.size(); at += width) {
      if constexpr (std::is_same_v<Value, std::string>) {
        values.emplace_back(trim(line.substr(at, width)));
      } else {
        if (at + width > line.size())
          fail_at(lines, "the line is cut short, or its columns have moved");
        values.push_back(number_in<Value>(line.substr(at, width), lines));
      }
    }
  }
}

Sections read_sections(LineReader& lines) {
  Sections file;
  Topology& topology = file.topology;
  for (std::string_view line; lines.next(line);) {
    if (!line.starts_with("%FLAG")) continue;
    const std::string flag(trim(line.substr(5)));
    if (flag == "CTITLE") file.is_from_charmm = true;
    if (flag == "POINTERS") read_section(lines, file.counts);
    if (flag == "ATOM_NAME") read_section(lines, topology.names);
    if (flag == "CHARGE") read_section(lines, topology.charges);
    if (flag == "ATOMIC_NUMBER") read_section(lines, file.atomic_numbers);
    if (flag == "MASS") read_section(lines, file.masses);
    if (flag == "RESIDUE_LABEL") read_section(lines, topology.residue_names);
    if (flag == "RESIDUE_POINTER") read_section(lines, file.first_atoms);
    if (flag == "BONDS_INC_HYDROGEN" || flag == "BONDS_WITHOUT_HYDROGEN")
      read_section(lines, file.bonds);
    if (flag == "RADII") read_section(lines, topology.radii);
  }
  return file;
}

}  // namespace

Model read_prmtop(LineReader& lines) {
  Sections file = read_sections(lines);
  Topology& topology = file.topology;
  if (file.counts.size() < 12) {
    throw InputError(fmt::format(
        "{}: this is no prmtop file of Amber 7 or later; for a topology of GROMACS, name the .tpr "
        "file that `gmx grompp` makes of it",
        lines.name()));
  }
  const auto require = [&](const char* section, std::size_t found, std::int64_t expected) {
    if (std::cmp_equal(found, expected)) return;
    throw InputError(
        fmt::format("{}: the file is cut short or damaged: {} has {} values, and should have {}",
                    lines.name(), section, found, expected));
  };
  const std::int32_t atoms = file.counts[0];
  require("ATOM_NAME", topology.names.size(), atoms);
  require("CHARGE", topology.charges.size(), atoms);
  require("MASS", file.masses.size(), atoms);
  require("RESIDUE_LABEL", topology.residue_names.size(), file.counts[11]);
  require("RESIDUE_POINTER", file.first_atoms.size(), file.counts[11]);
  require("BONDS", file.bonds.size(), 3 * (std::int64_t{file.counts[2]} + file.counts[3]));
  if (!file.atomic_numbers.empty()) require("ATOMIC_NUMBER", file.atomic_numbers.size(), atoms);
  if (file.first_atoms.empty() || file.first_atoms[0] != 1 ||
      !std::ranges::is_sorted(file.first_atoms)) {
    throw InputError(
        fmt::format("{}: the file is damaged: RESIDUE_POINTER does not rise from 1", lines.name()));
  }

  // Charges are stored times the root of Coulomb's constant, for which CHARMM has its own value.
  const double unit = file.is_from_charmm ? std::sqrt(332.0716) : 18.2223;
  for (std::int32_t n = 0, residue = 0; n < atoms; ++n) {
    while (residue + 1 < std::ssize(file.first_atoms) && file.first_atoms[residue + 1] <= n + 1)
      ++residue;
    topology.residues.push_back(residue);
    topology.charges[n] /= unit;
    const std::int32_t stated = file.atomic_numbers.empty() ? 0 : file.atomic_numbers[n];
    topology.elements.push_back(
        stated > 0 && stated < 119
            ? stated
            : element_by_mass(topology.names[n], topology.residue_name(n), file.masses[n]));
  }
  // A bond is two places in the array of coordinates, and a type.
  for (std::size_t n = 0; n < file.bonds.size(); n += 3)
    topology.bonds.push_back({file.bonds[n] / 3, file.bonds[n + 1] / 3});
  return {std::move(topology)};
}

}  // namespace cutcp
