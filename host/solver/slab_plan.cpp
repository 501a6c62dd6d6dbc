#include "solver/slab_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cutcp/error.hpp"
#include "support/figures.hpp"

namespace cutcp {
namespace {

// Kernels index a slab's points, and a launch's work-items, with 32 bits.
constexpr std::int64_t max_slab_points = std::int64_t{1} << 30;
constexpr std::uint32_t max_launch_regions = max_slab_points / REGION_POINTS;
// Smaller slabs would cost more in launches than they gain in overlap.
constexpr std::int64_t least_slab_points = 1 << 18;

}  // namespace

std::size_t BufferSizes::largest() const {
  return std::max(
      {neighbors, first_bin, bins, regions, potential, mesh_planes, mesh_rows, close_points});
}

BufferSizes SolveInput::sizes(std::span<const PlaneRange> slabs) const {
  BufferSizes most;
  std::size_t thickest = 0;
  for (const PlaneRange& planes : slabs) {
    thickest = std::max<std::size_t>(thickest, planes.count);
    if (bins == nullptr) continue;
    most.close_points = std::max(most.close_points, close_points_in(planes).size());
    const BinSlice slice = bins->slice(*grid, planes);
    most.neighbors = grid->neighbors().size() * sizeof(NeighborOffset);
    most.first_bin = std::max(most.first_bin, slice.first_bin.size_bytes());
    // A kernel may load the first bin even where no atom is.
    most.bins = std::max({most.bins, slice.bins.size(), BIN_VALUES * value_size(precision)});
    most.regions = std::max(most.regions, sizeof(std::uint32_t) * grid->regions()[0] *
                                              grid->regions()[1] * region_layers(planes).size());
  }
  most.potential = value_size(precision) * lattice.plane_points() * thickest;
  if (mesh != nullptr) {
    const PlaneScratch scratch(mesh->layout(), lattice, precision);
    most.mesh_planes = scratch.plane * thickest;
    most.mesh_rows = scratch.rows * thickest;
  }
  return most;
}

void require_inside(PlaneRange planes, const Lattice& lattice) {
  if (planes.first < 0 || planes.count < 0 || planes.count > lattice.counts[2] - planes.first) {
    throw InputError("the planes are outside the lattice");
  }
}

std::vector<PlaneRange> cut(std::span<const PlaneRange> ranges, int thickness) {
  std::vector<PlaneRange> slabs;
  for (const PlaneRange& range : ranges) {
    for (int first = range.first; first < range.end(); first = slabs.back().end()) {
      slabs.push_back({first, std::min(thickness - first % thickness, range.end() - first)});
    }
  }
  return slabs;
}

int slab_thickness(const Lattice& lattice, Precision precision, int slabs, std::size_t most_bytes) {
  const std::int64_t layer_points = lattice.plane_points() * REGION_EDGE;
  const std::int64_t all_layers = region_layers(lattice.planes()).size();
  const std::int64_t wanted =
      std::max((all_layers + slabs - 1) / slabs, least_slab_points / layer_points);
  const auto allowed = static_cast<std::int64_t>(most_bytes / value_size(precision)) / layer_points;
  int thickness = REGION_EDGE * static_cast<int>(std::clamp<std::int64_t>(std::min(wanted, allowed),
                                                                          1, all_layers));
  while (thickness * lattice.plane_points() > max_slab_points) thickness /= 2;
  return thickness;
}

int stream_thickness(const Lattice& lattice, Precision precision, int solvers) {
  // Two staging slabs then add less than a tenth to a map that the sink keeps.
  constexpr int streamed_slabs = 26;
  return slab_thickness(lattice, precision, streamed_slabs * solvers, most_slab_bytes);
}

std::vector<PlaneRange> SolveInput::plan(std::span<const PlaneRange> ranges, int thickness,
                                         std::size_t workers) const {
  const MemoryLimits allowed = limits(workers);
  for (;;) {
    std::vector<PlaneRange> slabs = cut(ranges, thickness);
    const BufferSizes needed = sizes(slabs);
    if (needed.fit(allowed)) return slabs;
    if (thickness == 1) {
      throw InputError(fmt::format(
          "one z-plane with its atoms needs {} of device memory, and {} in one buffer, but a slab "
          "may use {}, and {} in one buffer; raise `device_memory` or use a larger `spacing`",
          format_bytes(static_cast<double>(needed.total())),
          format_bytes(static_cast<double>(needed.largest())),
          format_bytes(static_cast<double>(allowed.total)),
          format_bytes(static_cast<double>(std::min(allowed.total, allowed.buffer)))));
    }
    thickness /= 2;
    if (thickness > REGION_EDGE) thickness -= thickness % REGION_EDGE;
  }
}

std::vector<std::uint32_t> launch_ends(std::span<const std::uint32_t> active_bins,
                                       double most_operations) {
  const double most_bins = most_operations / operations_for(1);
  std::vector<std::uint32_t> ends;
  std::uint32_t first = 0;
  double bins = 0;
  for (std::uint32_t region = 0; region < active_bins.size(); ++region) {
    bins += active_bins[region];
    const std::uint32_t end = region + 1;
    if (bins >= most_bins || end - first == max_launch_regions || end == active_bins.size()) {
      ends.push_back(end);
      first = end;
      bins = 0;
    }
  }
  return ends;
}

}  // namespace cutcp
