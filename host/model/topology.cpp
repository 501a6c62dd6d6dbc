#include "cutcp/topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cutcp/error.hpp"
#include "model/residue_kinds.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

bool is_listed(std::string_view list, const std::string& name) {
  return !name.empty() && list.find(' ' + name + ' ') != std::string_view::npos;
}

// In a PQR file, a chain may touch a name that fills its columns: HOHAA, POPEE.
bool bears(const std::string& name, const std::string& wanted) {
  const bool may_be_glued =
      name.size() >= 5 && name.find_first_of("0123456789") == std::string::npos;
  return name == wanted ||
         (may_be_glued && (wanted.size() == 3 || wanted.size() == 4) && name.starts_with(wanted));
}

}  // namespace

std::string_view kind_of_residue(std::string_view given) {
  constexpr std::string_view amino_acids =
      " ala arg asn asp cys gln glu gly his ile leu lys met phe pro ser thr trp tyr val hid hie"
      " hip hsd hse hsp hisa hisb hisd hise hish hisp his1 his2 cyx cym cys1 cys2 cysh ash asph"
      " aspp glh gluh glup lyn lysh lysn lsn argn asn1 qln hyp mse sec pglu orn dab aib ace nme"
      " nma nac nh2 nhe sep tpo ptr alad ";
  constexpr std::string_view nucleotides =
      " a c g t u da dc dg dt du ra rc rg ru rt ade cyt gua thy ura uri ";
  constexpr std::string_view waters =
      " hoh h2o oh2 ohh dod wat sol tip tip2 tip3 tip4 tip5 tip3p tip4p tip5p tp3 tp4 tp5 t3p"
      " t4p t5p t4e spc spce opc opc3 swm4 swm6 ho4 ho5 w pw wf sw tw ";
  const std::string name = lower_case(given);
  if (is_listed(waters, name)) return "water";
  // Amber marks a chain's ends: NALA and CALA, DA5 and DA3, and DAN for a lone nucleotide.
  const bool has_prefix = name.size() == 4 && (name[0] == 'n' || name[0] == 'c');
  if (is_listed(amino_acids, name) || (has_prefix && is_listed(amino_acids, name.substr(1))))
    return "protein";
  const bool has_suffix =
      name.ends_with('3') || name.ends_with('5') || (name.size() == 3 && name.ends_with('n'));
  if (is_listed(nucleotides, name) ||
      (has_suffix && is_listed(nucleotides, name.substr(0, name.size() - 1))))
    return "nucleic";
  return "";
}

void Topology::validate() const {
  const auto is_atom = [&](std::int32_t atom) { return atom >= 0 && atom < std::ssize(charges); };
  const auto require = [](bool holds, const char* fault) {
    if (!holds) throw InputError(fault);
  };
  require(!charges.empty(), "there are no atoms");
  require(elements.size() == size() && names.size() == size() && residues.size() == size() &&
              (radii.empty() || radii.size() == size()),
          "the lists of the atoms differ in length");
  require(std::ranges::all_of(charges, [](double q) { return std::abs(q) <= max_charge; }),
          "a charge is no number, or is out of range");
  require(std::ranges::all_of(radii, [](double r) { return r >= 0 && r <= max_coordinate; }),
          "a radius is no number, or is out of range");
  require(std::ranges::all_of(
              residues, [&](std::int32_t n) { return n >= 0 && n < std::ssize(residue_names); }),
          "an atom is in a residue that does not exist");
  require(std::ranges::all_of(
              bonds, [&](const auto& bond) { return std::ranges::all_of(bond, is_atom); }) &&
              std::ranges::all_of(alternates, is_atom),
          "a bond names an atom that does not exist");
}

AtomSelection selection_of(std::span<const std::string> words, const std::string& setting) {
  AtomSelection selection;
  for (const std::string& word : words) {
    if (lower_case(word) == "all") {
      selection.all = true;
      continue;
    }
    // A residue's name may look like a number with an exponent, such as 1E2.
    if (word.find_first_not_of("0123456789-. ") != std::string::npos) {
      selection.residues.push_back(word);
      continue;
    }
    const std::size_t dash = word.find('-');
    const double first = parse_number(word.substr(0, dash)).value_or(0);
    const double last = parse_number(word.substr(dash + 1)).value_or(0);
    for (const double number : {first, last}) {
      if (number >= 1 && number <= max_atoms && number == std::floor(number)) continue;
      throw InputError(
          fmt::format("{} takes atom numbers from 1, such as 12,57-60, residue names, protein, "
                      "nucleic, water, ions or all; not '{}'",
                      setting, word));
    }
    selection.atoms.push_back({static_cast<int>(first), static_cast<int>(last)});
  }
  return selection;
}

std::vector<bool> select(const Topology& topology, const AtomSelection& selection) {
  std::vector<bool> chosen(topology.size(), selection.all);
  for (const auto& [first, last] : selection.atoms) {
    for (std::int64_t n = std::max(first, 1); n <= std::min<std::int64_t>(last, std::ssize(chosen));
         ++n)
      chosen[n - 1] = true;
  }
  if (selection.residues.empty()) return chosen;

  // An ion is a charged residue of one atom, or of one atom and its Drude particle.
  std::vector<int> sizes(topology.residue_names.size());
  std::vector<double> charges(sizes.size());
  for (std::size_t n = 0; n < topology.size(); ++n) {
    const bool is_drude = topology.elements[n] == 0 && topology.names[n].starts_with('D');
    sizes[topology.residues[n]] += is_drude ? 0 : 1;
    charges[topology.residues[n]] += topology.charges[n];
  }
  std::vector<bool> is_named(sizes.size());
  for (const std::string& word : selection.residues) {
    const std::string wanted = lower_case(word);
    bool matches = false;
    for (std::size_t n = 0; n < sizes.size(); ++n) {
      const std::string& name = topology.residue_names[n];
      if (n == 0 || name != topology.residue_names[n - 1])
        matches = bears(lower_case(name), wanted) || kind_of_residue(name) == wanted;
      const bool is_ion = wanted == "ions" && sizes[n] == 1 && std::abs(charges[n]) > 0.5 &&
                          kind_of_residue(name).empty();
      if (matches || is_ion) is_named[n] = true;
    }
  }
  for (std::size_t n = 0; n < topology.size(); ++n) {
    if (is_named[topology.residues[n]]) chosen[n] = true;
  }
  return chosen;
}

}  // namespace cutcp
