// The mean potential of each plane along an axis, as across a membrane. It comes straight from the
// charges, by Poisson's equation in one dimension. docs/membranes.md describes it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cutcp/lattice.hpp"

namespace cutcp {

struct CUTCP_API Profile {
  int axis = 2;                   ///< 0, 1 or 2 for x, y or z
  std::vector<double> positions;  ///< of the planes along the axis, in Å
  std::vector<double> potential;  ///< in e/Å: the mean over the frames
  std::int64_t frames = 0;

  /// Takes in the profile of other frames. Throws InputError if that has other planes.
  void merge(const Profile& other);
  /// Adds the potential of a uniform external field along the axis, in V/Å. It is 0 at position 0.
  void apply_field(double volts_per_angstrom);
};

/// Sums the periodic Coulomb potential of frames, in float64 on the host.
class CUTCP_API ProfileBuilder {
 public:
  /// The planes are those of the lattice. Of the settings, `smear` and `dielectric` apply. Throws
  /// InputError for a potential other than Potential::coulomb.
  ProfileBuilder(const Lattice& lattice, const Settings& settings, int axis);

  /// Throws InputError if the cell's planes along the axis do not repeat, or for an atom that is
  /// not finite, after which only reset() works.
  void add(std::span<const Atom> atoms, const Cell& cell);
  /// Of the frames so far; all zero if there are none.
  Profile result() const;
  /// Forgets all frames.
  void reset();

 private:
  /// A share of the atoms, which one thread sums.
  struct Lane {
    std::array<double, 3> parabola{};  ///< the potential and its two derivatives, at the first node
    std::vector<double> kinks;         ///< the change of its slope at each node
  };

  std::vector<double> at_nodes() const;

  Profile planes_;
  double smear_;
  double dielectric_;
  // The potential of point charges is summed at nodes: the planes, or with a smear many more.
  std::int64_t nodes_per_plane_ = 1;
  std::int64_t margin_ = 0;  // the nodes before the first plane, and after the last
  double node_spacing_;
  std::vector<Lane> lanes_;
};

}  // namespace cutcp
