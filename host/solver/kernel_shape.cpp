#include "solver/kernel_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cutcp/error.hpp"
#include "layout.h"

namespace cutcp {
namespace {

constexpr int capacity_step = 128;
// Some runtimes keep a little local memory for themselves.
constexpr std::size_t reserved_local_bytes = 256;

KernelParameters default_parameters(Kernel kernel) {
  // About 1,300 atoms of water reach a region at the default settings: one batch.
  if (kernel == Kernel::tiled) {
    return {{"capacity", 1408}, {"tile_x", 4}, {"tile_y", 4}, {"tile_z", 4}};
  }
  if (kernel == Kernel::vector) return {{"capacity", 1408}, {"tile_z", 4}};
  return {};
}

std::vector<int> work_group_sizes(Kernel kernel) {
  if (kernel == Kernel::tiled) return {128, 64, 32, 16, 256};
  if (kernel == Kernel::vector) return {1, 2, 4, 8, 16, 32, 64};
  return {SUBREGION_POINTS, 64, 32, 16, 8, 4, 2, 1};
}

// Mirrors GroupMemory in tiled.cl and Scratch in vector.cl. classic's is small and fixed.
std::size_t local_bytes(const KernelShape& shape, std::size_t real) {
  const std::size_t group = shape.work_group().size;
  const std::size_t capacity = shape.parameters.at("capacity");
  if (shape.kernel == Kernel::vector) {
    const std::size_t per_atom = (4 + shape.parameters.at("tile_z")) * real + sizeof(cl_int);
    return group * (3 * real * REGION_POINTS + (capacity + VECTOR_LANES) * per_atom);
  }
  const std::size_t team = std::min<std::size_t>(group, MAX_TEAM_SIZE);
  const std::size_t per_team =
      std::max(capacity * sizeof(cl_ushort), team * (REDUCED_POINTS + 4) * real);
  return (capacity + 1) * 4 * real + group / team * (per_team + sizeof(cl_uint)) +
         2 * real * REGION_POINTS + group * sizeof(cl_uint);
}

// Lowers the capacity until local memory holds it. False if even the least does not fit.
bool fit_local_memory(KernelShape& shape, const Device& device, Precision precision) {
  if (shape.kernel == Kernel::classic) return true;
  for (int& capacity = shape.parameters.at("capacity"); capacity > 0; capacity -= capacity_step) {
    if (local_bytes(shape, value_size(precision)) + reserved_local_bytes <=
        device.local_memory_bytes) {
      return true;
    }
  }
  return false;
}

void require_parameter(Kernel kernel, const std::string& name, int value) {
  for (const auto& [known, values] : tunables(kernel)) {
    if (known != name) continue;
    const bool any_capacity =
        name == "capacity" && value > 0 && value <= values.back() && value % capacity_step == 0;
    if (any_capacity || std::find(values.begin(), values.end(), value) != values.end()) return;
  }
  throw InputError(
      fmt::format("kernel {} has no parameter {} that can be {}", to_string(kernel), name, value));
}

}  // namespace

std::string_view to_string(Kernel kernel) {
  constexpr std::array names{"auto", "classic", "tiled", "vector", "reference"};
  return names.at(static_cast<std::size_t>(kernel));
}

Kernel resolve(Kernel kernel, const Device& device) {
  if (kernel != Kernel::automatic) return kernel;
  return device.type == DeviceType::cpu ? Kernel::vector : Kernel::tiled;
}

std::vector<Tunable> tunables(Kernel kernel) {
  // Any tile has at least REDUCED_POINTS points, and a region has a tile for each of 8 teams.
  if (kernel == Kernel::tiled) {
    return {{"tile_z", {2, 4}},
            {"work_group", {16, 32, 64, 128, 256}},
            {"capacity", {512, 768, 1024, 1408, 2176}},
            {"tile_y", {2, 4}}};
  }
  if (kernel == Kernel::vector) {
    return {{"tile_z", {2, 4, 8}},
            {"capacity", {256, 512, 768, 1408, 2176}},
            {"work_group", {1, 2, 4}}};
  }
  return {};
}

opencl::WorkItems KernelShape::work_items(std::size_t regions) const {
  if (kernel == Kernel::classic) return {regions * REGION_POINTS};
  if (kernel == Kernel::tiled) return {regions * work_group().size};
  return {regions};
}

std::string KernelShape::defines() const {
  std::string options;
  for (const auto& [name, value] : parameters) {
    std::string macro = name == "work_group" ? "group_size" : name;
    for (char& c : macro) c = static_cast<char>(std::toupper(c));
    options += fmt::format(" -D{}={}", macro, value);
  }
  return options;
}

std::vector<KernelShape> possible_shapes(Kernel kernel, const Device& device, Precision precision,
                                         const KernelParameters& chosen) {
  KernelParameters parameters = default_parameters(kernel);
  for (const auto& [name, value] : chosen) {
    if (name == "work_group") continue;
    require_parameter(kernel, name, value);
    parameters[name] = value;
  }
  std::vector<KernelShape> shapes;
  for (const int size : work_group_sizes(kernel)) {
    KernelShape shape{kernel, parameters};
    shape.parameters["work_group"] = size;
    if (size <= device.max_work_group && fit_local_memory(shape, device, precision)) {
      shapes.push_back(shape);
    }
  }
  return shapes;
}

}  // namespace cutcp
