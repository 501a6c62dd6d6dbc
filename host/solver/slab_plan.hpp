// Cutting a lattice into slabs that fit a device, and a slab into launches that end soon enough.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/device_mesh.hpp"
#include "solver/close_points.hpp"

namespace cutcp {

inline constexpr std::size_t most_slab_bytes = std::size_t{64} << 20;
/// A GPU needs about this many points in a launch, or much of it idles while the last regions end.
inline constexpr std::int64_t points_to_fill_a_gpu = 900'000;

/// The sizes in bytes of the buffers that a worker needs.
struct BufferSizes {
  std::size_t neighbors = 0;
  std::size_t first_bin = 0;
  std::size_t bins = 0;
  std::size_t regions = 0;
  std::size_t potential = 0;
  std::size_t mesh_planes = 0;
  std::size_t mesh_rows = 0;
  std::size_t close_points = 0;

  std::size_t total() const {
    return neighbors + first_bin + bins + regions + potential + mesh_planes + mesh_rows +
           close_points;
  }
  std::size_t largest() const;
  bool fit(MemoryLimits limits) const {
    return total() <= limits.total && largest() <= limits.buffer;
  }
};

/// One solve's input, ready for the devices. It has bins, a direct sum, or neither.
struct SolveInput {
  Lattice lattice;
  Precision precision;
  double exclusion;
  MemoryLimits room;  ///< on each device, for its workers
  const CellGrid* grid = nullptr;
  const Bins* bins = nullptr;
  bool has_direct_sum = false;
  const MeshPlan* mesh = nullptr;
  const ClosePoints* close_points = nullptr;
  double excluded_value = 0;

  std::span<const std::byte> close_points_in(PlaneRange planes) const {
    return close_points != nullptr ? close_points->in(planes) : std::span<const std::byte>();
  }

  /// For each of this many workers of a device.
  MemoryLimits limits(std::size_t workers) const { return {room.total / workers, room.buffer}; }
  /// What serves every one of these slabs.
  BufferSizes sizes(std::span<const PlaneRange> slabs) const;
  /// Slabs of `thickness` planes, or thinner ones if those do not fit.
  /// Throws InputError if not even single planes fit.
  std::vector<PlaneRange> plan(std::span<const PlaneRange> ranges, int thickness,
                               std::size_t workers) const;
};

/// Throws InputError unless the lattice has these planes.
void require_inside(PlaneRange planes, const Lattice& lattice);

/// Cuts the ranges wherever a plane's number is a multiple of `thickness`.
std::vector<PlaneRange> cut(std::span<const PlaneRange> ranges, int thickness);

/// The planes in a slab if the lattice is to make about `slabs` of them, each of at most
/// `most_bytes`: whole layers of regions, since a layer that is split is summed twice.
int slab_thickness(const Lattice& lattice, Precision precision, int slabs, std::size_t most_bytes);

/// The planes in a streamed slab, where this many solvers share the lattice.
int stream_thickness(const Lattice& lattice, Precision precision, int solvers = 1);

/// A ceiling on the work of regions with this many bins in reach, at 16 operations a pair.
constexpr double operations_for(double bins) {
  return 16 * BIN_DEPTH * REGION_POINTS * bins;
}

/// Where each launch ends in a list of active regions with this many bins in reach.
std::vector<std::uint32_t> launch_ends(std::span<const std::uint32_t> active_bins,
                                       double most_operations);

}  // namespace cutcp
