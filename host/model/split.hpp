// How a potential is summed: pair by pair within a radius, and through a mesh beyond it. Either
// part may be absent. The choice follows from the input alone, never from the device or the slabs,
// so that it changes no bits between them.
#pragma once

#include <vector>

#include "model/charges.hpp"
#include "model/potential.hpp"

namespace cutcp {

/// The mesh points along an axis that an atom is spread over, or a point is interpolated from.
inline constexpr int window_width = 8;
/// A longer mesh would take minutes on any device.
inline constexpr int longest_period = 4095;
/// Of the kernels that sum regions.
inline constexpr double longest_cutoff = 100;

/// The weights with which an atom is spread over the mesh. mesh/window.hpp explains them.
enum class Window { kaiser, spline };

/// The shape of a split that reaches an accuracy.
struct Grade {
  double accuracy = 0;
  double spacings = 0;  ///< of the mesh, in the radius
  int degree = 0;       ///< of the offset, which mesh/near_part.hpp defines
  /// Of the mesh, in the standard deviation of smeared charges that it sums alone.
  double spacings_per_smear = 0;
  Window window = Window::spline;

  bool operator==(const Grade&) const = default;
};

struct Split {
  /// Atoms within this are summed pair by pair. It has no end if all of them are.
  double radius = 0;
  /// The most that the accuracy allows, or 0 if there is no mesh.
  double mesh_spacing = 0;
  Grade grade;
  /// Whether the mesh sums all of the potential. The pairs then only find the excluded points.
  bool is_mesh_alone = false;
  /// Whether the kernels for regions sum the pairs, rather than kernels/direct.cl.
  bool by_regions = false;

  bool has_mesh() const { return mesh_spacing > 0; }
  bool has_near_part() const { return has_mesh() && !is_mesh_alone; }

  bool operator==(const Split&) const = default;
};

/// Of the near part's two polynomials.
struct NearDegrees {
  int factor = 0;
  int offset = 0;
};

NearDegrees near_degrees(const PotentialForm& form, const Grade& grade);

/// The coarsest that meets the potential's tolerance.
Grade grade_for(const PotentialForm& form);

/// A cell may need a mesh all the same.
enum class Methods { all, with_mesh, without_mesh };

/// The split that meets the tolerance with the least work.
Split map_split(const Charges& charges, const Lattice& lattice, const Settings& settings,
                Methods methods = Methods::all);

/// Where the values at points are wanted.
struct PointTargets {
  Extent box;
  double count = 0;
  double gap = 0;          ///< from the box of the charges to the nearest point
  double group_pairs = 0;  ///< of a point with the atoms that it leaves out
  /// The share of all charge, 0 to 1, that is not cancelled by charges nearby.
  double uncancelled = 0;
};

/// The splits that meet the tolerance at points, from the least work to the most.
std::vector<Split> point_splits(const Charges& charges, const PointTargets& targets,
                                const Settings& settings, Precision precision,
                                Methods methods = Methods::all);

}  // namespace cutcp
