// Where the potential is sampled, and which potential it is.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cutcp/atoms.hpp"

namespace cutcp {

inline constexpr double default_spacing = 0.5;
/// Around a molecule, this holds its solvent-accessible surface.
inline constexpr double default_padding = 5;

inline constexpr int max_points_per_axis = 1'000'000;
inline constexpr std::int64_t max_points_per_plane = std::int64_t{1} << 28;
inline constexpr std::int64_t max_points = std::int64_t{1} << 38;

/// Consecutive z-planes of a lattice.
struct PlaneRange {
  int first = 0;
  int count = 0;

  int end() const { return first + count; }
  bool operator==(const PlaneRange&) const = default;
};

/// Point (i, j, k) lies at origin + spacing * (i, j, k). In memory, i runs fastest.
struct CUTCP_API Lattice {
  Vec3 origin{};
  std::array<int, 3> counts{};
  double spacing = default_spacing;  ///< 0.05 to 10 Å

  /// The lattice that starts `padding` below the atoms and ends at most `padding` above them.
  static Lattice around(std::span<const Atom> atoms, double spacing = default_spacing,
                        double padding = default_padding);
  static Lattice around(const Extent& extent, double spacing = default_spacing,
                        double padding = default_padding);

  /// Throws InputError if a value is out of range or the lattice is past the limits above.
  void validate() const;

  std::int64_t plane_points() const { return std::int64_t{counts[0]} * counts[1]; }
  std::int64_t points() const { return plane_points() * counts[2]; }
  PlaneRange planes() const { return {0, counts[2]}; }
  Vec3 position(int i, int j, int k) const {
    return {origin[0] + spacing * i, origin[1] + spacing * j, origin[2] + spacing * k};
  }
  /// From the first point to the last.
  Extent extent() const { return {origin, position(counts[0] - 1, counts[1] - 1, counts[2] - 1)}; }

  bool operator==(const Lattice&) const = default;
};

/// V(p), in e/Å. All but the last are sums over the atoms, divided by the dielectric constant.
/// docs/maps.md says which to choose.
enum class Potential {
  short_range,        ///< of q (1 - r²/cutoff²)² / r, where r < cutoff
  coulomb,            ///< of q / r; in a periodic cell, Ewald's sum with a mean of zero
  screened,           ///< of q exp(-r / debye_length) / r
  poisson_boltzmann,  ///< of a solute in salt water; cutcp/pb.hpp has its solver
};

/// "short", "coulomb", "screened" or "pb".
CUTCP_API std::string_view to_string(Potential potential);

inline constexpr double least_smear = 0.5;
inline constexpr double most_smear = 10;

inline constexpr double default_ionic_strength = 0.15;
inline constexpr double default_debye_length = 7.8564758172266185;  ///< at that strength

/// In Å, for water with this ionic strength, from 1e-6 to 5 mol/L, at this temperature in K.
/// Without salt it is infinite.
CUTCP_API double debye_length_of(double ionic_strength, double temperature = 298.15);

inline constexpr double default_cutoff = 12;
inline constexpr double water_dielectric = 78.54;

/// What only Potential::poisson_boltzmann has. Lengths are in Å.
struct Solvation {
  double solute_dielectric = 2;
  double probe_radius = 1.4;    ///< of the molecular surface; 0 gives van der Waals' surface
  double ion_radius = 2;        ///< an ion's centre stays this far from the atoms' spheres
  bool smooth = true;           ///< whether the dielectric and the salt change over one spacing
  bool linear = false;          ///< solves the linearized equation
  double temperature = 298.15;  ///< in K

  bool operator==(const Solvation&) const = default;
};

/// What is absent takes the potential's default, which the functions below return.
struct CUTCP_API Settings {
  std::optional<double> cutoff{};  ///< 1 to 100 Å; only for Potential::short_range
  /// A map's points that are nearer than this to a charged atom hold 0.
  std::optional<double> exclusion{};
  Potential potential = cutoff ? Potential::short_range : Potential::coulomb;
  /// The relative L2 error of a full-range potential and its field: 1e-2 to 1e-5, or to 1e-8 in
  /// float64.
  std::optional<double> tolerance{};
  double debye_length = default_debye_length;  ///< in water; 1 to 10,000 Å
  std::optional<Cell> cell{};  ///< if given, the sum runs over the atoms' periodic images too
  /// 0, or 0.5 to 10 Å: each charge is a Gaussian cloud with this standard deviation σ, and adds
  /// q erf(r / √2σ) / r. Only for Potential::coulomb.
  double smear = 0;
  /// 0.001 to 1,000,000. It divides every value of a sum, and is the solvent's for
  /// Poisson-Boltzmann.
  std::optional<double> dielectric{};
  Solvation solvation{};

  bool is_full_range() const { return potential != Potential::short_range; }
  /// Whether the potential is that of a molecule alone in its solvent.
  bool has_solvent() const {
    return potential == Potential::screened || potential == Potential::poisson_boltzmann;
  }

  /// By default 1e-4, unless these settings are at_points().
  double relative_tolerance() const { return tolerance.value_or(1e-4); }
  /// The same settings with the default tolerance of a sum at points, 1e-5.
  Settings at_points() const {
    Settings own = *this;
    own.tolerance = tolerance.value_or(1e-5);
    return own;
  }
  double cutoff_radius() const { return cutoff.value_or(default_cutoff); }
  /// By default 1 Å for the short-range potential, where it is never under 0.001 Å, and else 0.
  double exclusion_radius() const;
  /// By default that of water where there is a solvent, and else 1.
  double dielectric_constant() const {
    return dielectric.value_or(has_solvent() ? water_dielectric : 1);
  }

  /// Throws InputError if a value is out of range, or does not apply to the potential.
  void validate() const;

  /// The potential and what shapes it, such as "coulomb, tolerance 0.0001", in ASCII.
  std::string description() const;

  bool operator==(const Settings&) const = default;
};

/// The Coulomb potential of smeared charges, which is finite everywhere.
inline Settings smeared_settings(double smear) {
  return {.smear = smear};
}

/// The atoms' periodic images that lie within the cutoff of the lattice's box. Solving for these
/// without a cell gives the periodic short-range map. Atoms may lie outside the cell, and the
/// cutoff may exceed it.
CUTCP_API Atoms periodic_images(std::span<const Atom> atoms, const Cell& cell,
                                const Lattice& lattice,
                                const Settings& settings = {.cutoff = default_cutoff});

}  // namespace cutcp
