#include "compute/kernel_table.hpp"

#include <algorithm>

#include "layout.h"

namespace cutcp {
namespace {

using Sizes = std::vector<int>;

KernelEntry classic() {
  return {
      .name = "classic",
      .sources = {"regions.cl", "near.cl", "classic.cl"},
      .work_groups = [](const Device&) { return Sizes{SUBREGION_POINTS, 64, 32, 16, 8, 4, 2, 1}; },
      .items_per_region = REGION_POINTS,
      .local_bytes = [](const KernelParameters&,
                        std::size_t real) { return real * CACHED_BINS * (8 + BIN_VALUES); },
      .vendor_instructions = false};
}

KernelEntry tiled() {
  return {.name = "tiled",
          .sources = {"regions.cl", "near.cl", "teams.cl", "tiled.cl"},
          .tunables = {{"tile_z", {2, 4}},
                       {"work_group", {16, 32, 64, 128, 256}},
                       {"capacity", {512, 768, 1024, 1408, 1536, 2176}}},
          // About 1,300 atoms of water reach a region at the default settings: one batch. With
          // this much local memory, NVIDIA's compiler plans for four groups a unit and allows 128
          // registers.
          .defaults = {{"capacity", 1536}, {"tile_z", 2}},
          .work_groups =
              [](const Device& device) {
                // AMD's and Intel's units hold one group or two, which must then fill them.
                const bool few =
                    device.type == DeviceType::gpu && device.local_memory_bytes >= 65536;
                return few ? Sizes{256, 128, 64, 32, 16} : Sizes{128, 64, 32, 16, 256};
              },
          .local_bytes =
              [](const KernelParameters& parameters, std::size_t real) {
                const std::size_t group = parameters.at("work_group");
                const auto row = std::min<std::size_t>(REDUCED_BYTES / group, 128) + 16;
                const std::size_t scratch = std::max(group * row, 4 * real * LISTED_BINS);
                const std::size_t totals = sizeof(double) * REGION_POINTS;  // or two floats each
                return 4 * real * (parameters.at("capacity") + 1) + scratch + totals +
                       group * sizeof(std::uint32_t);
              }};
}

KernelEntry vector() {
  return {.name = "vector",
          .sources = {"regions.cl", "near.cl", "vector.cl"},
          .tunables = {{"tile_z", {2, 4, 8}}, {"work_group", {1, 2, 4}}},
          .defaults = {{"tile_z", 4}},
          .work_groups = [](const Device&) { return Sizes{1, 2, 4, 8, 16, 32, 64}; },
          .items_per_region = 1,
          .local_bytes =
              [](const KernelParameters& parameters, std::size_t real) {
                const int batch_atoms = real == sizeof(double) ? 32 : 64;
                const int per_atom = 4 + 4 + 4 * VECTOR_WIDTH;  // Squares is padded to 4 vectors
                return real * parameters.at("work_group") *
                       (3 * REGION_POINTS + batch_atoms * per_atom);
              },
          .wide = true};
}

// A Kernel is a place in this table, so new entries go at the end.
const std::vector<KernelEntry>& table() {
  static const std::vector<KernelEntry> entries{
      {"auto"}, classic(), tiled(), vector(), {"reference"}};
  return entries;
}

}  // namespace

const KernelEntry& entry_of(Kernel kernel) {
  return table().at(static_cast<std::size_t>(kernel));
}

std::string_view to_string(Kernel kernel) {
  return entry_of(kernel).name;
}

std::vector<Kernel> kernels() {
  std::vector<Kernel> found;
  for (std::size_t place = 0; place < table().size(); ++place) {
    if (!table()[place].sources.empty()) found.push_back(static_cast<Kernel>(place));
  }
  return found;
}

Kernel resolve(Kernel kernel, const Device& device) {
  if (kernel != Kernel::automatic) return kernel;
  return device.type == DeviceType::cpu ? Kernel::vector : Kernel::tiled;
}

}  // namespace cutcp
