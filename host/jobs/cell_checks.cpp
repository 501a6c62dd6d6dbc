#include "jobs/cell_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/cell.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

// In Å: shorter than any bond, and between a bond and a hydrogen bond.
constexpr double overlap_distance = 0.5;
constexpr double bond_distance = 1.6;
// A virtual site lies that near to its own atom, which is at most this many places before it.
constexpr std::size_t same_molecule = 4;

enum class Contact { none, direct, by_image };

class Images {
 public:
  explicit Images(const Cell& cell) : edges_(cell.edges), reciprocal_(reciprocal_edges(cell)) {}

  /// Whether `b` itself is within `distance` of `a`, or only an image of it, or neither.
  Contact contact(const Atom& a, const Atom& b, double distance) const {
    const Vec3 direct{b.position[0] - a.position[0], b.position[1] - a.position[1],
                      b.position[2] - a.position[2]};
    Vec3 nearest = direct;
    for (int edge = 0; edge < 3; ++edge) {
      const double shift = std::round(dot(reciprocal_[edge], direct));
      for (int axis = 0; axis < 3; ++axis) nearest[axis] -= shift * edges_[edge][axis];
    }
    if (length(direct) < distance) return Contact::direct;
    return length(nearest) < distance ? Contact::by_image : Contact::none;
  }

  /// Which of side³ parts of the cell an atom or one of its images lies in.
  std::size_t part_of(const Atom& atom, std::size_t side) const {
    std::size_t part = 0;
    for (const Vec3& reciprocal : reciprocal_) {
      // The offset keeps the faces of a crystal's cell, where atoms often sit, inside a part.
      const double turns = dot(reciprocal, atom.position) + 0.01 / static_cast<double>(side);
      const double along = (turns - std::floor(turns)) * static_cast<double>(side);
      part = part * side + std::min(static_cast<std::size_t>(along), side - 1);
    }
    return part;
  }

 private:
  std::array<Vec3, 3> edges_;
  std::array<Vec3, 3> reciprocal_;
};

// Each atom is held against only the last few of its own part. That misses some overlaps, but a
// cell that does not fit its atoms makes many. A crude model has overlaps of its own, inside
// the cell or now and then at a face.
std::string find_overlap(const Atoms& atoms, const Images& images) {
  constexpr int most_tests = 16;
  const auto side = static_cast<std::size_t>(std::cbrt(static_cast<double>(atoms.size()) / 2)) + 1;
  // Atoms are counted from 1 here, so that 0 ends a list.
  std::vector<std::size_t> last(side * side * side);
  std::vector<std::size_t> before(atoms.size() + 1);
  std::size_t inside = 0;
  std::size_t across = 0;
  std::pair<std::size_t, std::size_t> first;
  for (std::size_t n = 1; n <= atoms.size(); ++n) {
    std::size_t other = before[n] = std::exchange(last[images.part_of(atoms[n - 1], side)], n);
    for (int test = 0; other > 0 && test < most_tests; ++test, other = before[other]) {
      if (n - other <= same_molecule) continue;
      const Contact contact = images.contact(atoms[n - 1], atoms[other - 1], overlap_distance);
      if (contact == Contact::direct) ++inside;
      if (contact == Contact::by_image && across++ == 0) first = {n, other};
    }
  }
  const auto by_chance =
      static_cast<std::size_t>(std::pow(static_cast<double>(atoms.size()), 2.0 / 3) / 200);
  if (across <= inside + by_chance) return {};
  return fmt::format(
      "atom {} overlaps a periodic image of atom {}, so the cell does not fit the atoms, as after "
      "a rotational fit that did not turn the cell; with `periodic` the result is then wrong",
      first.first, first.second);
}

// Neighbours in a file are mostly bonded.
std::string find_cut_molecule(const Atoms& atoms, const Images& images) {
  for (std::size_t n = 1; n < atoms.size(); ++n) {
    if (images.contact(atoms[n - 1], atoms[n], bond_distance) != Contact::by_image) continue;
    return fmt::format(
        "atoms {} and {} seem to be bonded across a face of the cell; make the molecules whole "
        "first, or use `periodic`",
        n, n + 1);
  }
  return {};
}

}  // namespace

std::string cell_warning(const Frame& frame, bool periodic) {
  if (!frame.cell) return {};
  return (periodic ? find_overlap : find_cut_molecule)(frame.atoms, Images(*frame.cell));
}

std::string background_note(std::span<const Atom> atoms, Potential potential, bool periodic) {
  if (potential != Potential::coulomb || !periodic) return {};
  double charge = 0;
  for (const Atom& atom : atoms) charge += atom.charge;
  // Less than this is the rounding of a file's charges.
  if (std::abs(charge) < 0.01) return {};
  return fmt::format("the cell has a net charge of {:.3f} e, which a uniform background cancels",
                     charge);
}

}  // namespace cutcp
