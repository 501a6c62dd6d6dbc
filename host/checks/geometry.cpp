#include "checks/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "model/neighbors.hpp"
#include "model/periodicity.hpp"
#include "model/residue_kinds.hpp"
#include "model/valid_atom.hpp"

namespace cutcp {
namespace {

constexpr int hydrogen = 1;
// Lengths are in Å.
constexpr double longest_to_hydrogen = 1.45;  // as S-H is
constexpr const char* in_nanometres =
    "the positions seem to be in nm, since {}; cutcp needs Å, so multiply them by 10";

std::string label(const Topology& topology, std::size_t atom) {
  return fmt::format("{} ({} of {})", atom + 1, topology.names[atom], topology.residue_name(atom));
}

// The distance and the index of the nearest atom that is heavier than hydrogen. Files list a
// hydrogen near its partner, or at least among its residue's few dozen atoms.
std::pair<double, std::int32_t> nearest_heavy(const Topology& topology, std::span<const Atom> atoms,
                                              std::int64_t atom) {
  constexpr std::int64_t farthest = 40;
  std::pair nearest(HUGE_VAL, 0);
  for (const int way : {-1, 1}) {
    for (std::int64_t n = atom + way;
         n >= 0 && n < std::ssize(atoms) && std::abs(n - atom) <= farthest &&
         topology.residues[n] == topology.residues[atom];
         n += way) {
      if (topology.elements[n] <= hydrogen) continue;
      const double distance = length(difference(atoms[n].position, atoms[atom].position));
      nearest = std::min(nearest, {distance, static_cast<int>(n)});
    }
  }
  return nearest;
}

// 0 for the elements that force fields treat as ions.
double covalent_radius(int element) {
  if (element >= 5 && element <= 9) return 0.72;
  if (element >= 14 && element <= 17) return 1.05;
  return element == 34 || element == 35 ? 1.2 : element == 53 ? 1.4 : 0;
}

double quantile(std::vector<double> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

Bonds hydrogens_bonds(const Topology& topology, std::span<const Atom> atoms) {
  Bonds bonds;
  for (std::int32_t n = 0; n < std::ssize(atoms); ++n) {
    if (topology.elements[n] != hydrogen) continue;
    const auto [distance, partner] = nearest_heavy(topology, atoms, n);
    if (distance > 0.8 && distance < longest_to_hydrogen) bonds.push_back({partner, n});
  }
  return bonds;
}

Bonds bonds_by_distance(std::span<const std::uint8_t> elements, std::span<const Atom> atoms,
                        const std::optional<Cell>& cell) {
  constexpr double slack = 0.35;
  std::vector<Vec3> positions;
  positions.reserve(atoms.size());
  for (const Atom& atom : atoms) positions.push_back(atom.position);
  const Neighbors neighbors(positions, cell, 2.6);
  Bonds bonds;
  for (std::int32_t n = 0; n < std::ssize(atoms); ++n) {
    const double radius = covalent_radius(elements[n]);
    std::pair nearest(longest_to_hydrogen, -1);
    neighbors.for_each_near(n, [&](std::uint32_t index, const Vec3& step) {
      const auto other = static_cast<std::int32_t>(index);
      const double others_radius = covalent_radius(elements[other]);
      if (other == n || others_radius == 0) return;
      nearest = std::min(nearest, {length(step), other});
      if (radius > 0 && other > n && length(step) < radius + others_radius + slack)
        bonds.push_back({n, other});
    });
    // A hydrogen or a virtual site has one partner. A site's name may suggest any element.
    const bool has_one = elements[n] <= hydrogen || (radius == 0 && nearest.first < 1);
    if (has_one && nearest.second >= 0) bonds.push_back({nearest.second, n});
  }
  return bonds;
}

void check_bonds(const Topology& topology, const Bonds& bonds, std::span<const Atom> atoms,
                 const std::optional<Cell>& cell) {
  for (std::size_t n = 0; n < atoms.size(); ++n) require_valid({atoms[n].position}, n);
  if (bonds.empty()) return;
  std::optional<Periodicity> periodicity;
  // A damaged cell may be so thin that its images are too many to try.
  if (cell && Periodicity(*cell).least_width() > 1) periodicity.emplace(*cell);
  std::vector<double> lengths;
  std::size_t torn = 0;
  std::optional<std::size_t> first_torn;
  bool tears_a_hydrogen = false;
  for (const auto& [a, b] : bonds) {
    const int lighter = std::min(topology.elements[a], topology.elements[b]);
    // Constraints also span angles, and springs between beads span far more.
    const double longest = lighter == hydrogen ? 2.6 : lighter > hydrogen ? 4.5 : 15;
    const Vec3 step = difference(atoms[a].position, atoms[b].position);
    lengths.push_back(length(step));
    if (lengths.back() > longest && periodicity) {
      periodicity->for_each_image(
          step, periodicity->window(grown({}, longest)),
          [&](const Vec3& image) { lengths.back() = std::min(lengths.back(), length(image)); });
    }
    if (lengths.back() <= longest) continue;
    ++torn;
    if (!first_torn) first_torn = lengths.size() - 1;
    tears_a_hydrogen = tears_a_hydrogen || lighter == hydrogen;
  }
  // A few long bonds between heavy atoms may be restraints.
  if (first_torn && (tears_a_hydrogen || torn > bonds.size() / 100)) {
    const auto [a, b] = bonds[*first_torn];
    throw InputError(fmt::format(
        "atoms {} and {} are bonded, but lie {:.1f} Å apart, and {} of {} bonds are torn; "
        "{}use the topology of the run that wrote these positions, since tools such as pdb2pqr "
        "change the atoms' order",
        label(topology, a), label(topology, b), lengths[*first_torn], torn, bonds.size(),
        cell ? "" : "if the molecules were wrapped, the file needs its cell; otherwise "));
  }
  // Up to half of the bonds may be those of Drude particles and virtual sites.
  if (const double usual = quantile(lengths, 0.9); usual > 0.05 && usual < 0.65) {
    throw InputError(fmt::format(
        in_nanometres, fmt::format("nine bonds in ten are under {:.2f} long", usual + 0.005)));
  }
}

void check_own_positions(const Topology& topology, std::span<const Atom> atoms) {
  std::vector<double> to_hydrogens;
  for (std::int64_t n = 0; n < std::ssize(atoms); ++n) {
    if (topology.elements[n] == hydrogen && to_hydrogens.size() < 1000) {
      const double distance = nearest_heavy(topology, atoms, n).first;
      if (distance < HUGE_VAL) to_hydrogens.push_back(distance);
    }
  }
  if (const double usual = to_hydrogens.size() < 2 ? 0 : quantile(to_hydrogens, 0.5);
      usual > 0.08 && usual < 0.15) {
    throw InputError(
        fmt::format(in_nanometres, fmt::format("hydrogens lie {:.2f} from their partners", usual)));
  }
  for (std::int64_t n = 0; n < std::ssize(atoms); ++n) {
    // Only in a protein is each name sure to occur once in a residue.
    const std::string& name = topology.names[n];
    if (name.size() < 2 || topology.elements[n] < 6 || topology.elements[n] > 16 ||
        std::ranges::binary_search(topology.alternates, n))
      continue;
    for (std::int64_t other = n - 1; other >= std::max<std::int64_t>(n - 40, 0) &&
                                     topology.residues[other] == topology.residues[n];
         --other) {
      if (topology.names[other] != name || kind_of_residue(topology.residue_name(n)) != "protein")
        continue;
      const double distance = length(difference(atoms[n].position, atoms[other].position));
      if (distance == 0 || distance > 1) continue;
      throw InputError(fmt::format(
          "atoms {} and {} have one name and lie {:.2f} Å apart, so they seem to be "
          "alternate locations that have lost their marks; delete one of each such pair",
          label(topology, other), label(topology, n), distance));
    }
  }
}

}  // namespace cutcp
