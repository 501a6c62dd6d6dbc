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
  // About 1,300 atoms of water reach a region at the default settings: one batch. With this
  // much local memory, NVIDIA's compiler plans for four groups a unit and allows 128 registers.
  if (kernel == Kernel::tiled) return {{"capacity", 1536}, {"tile_z", 2}};
  if (kernel == Kernel::vector) return {{"tile_z", 4}};
  return {};
}

std::vector<int> work_group_sizes(Kernel kernel, const Device& device) {
  // AMD's 64 KiB hold one group of `tiled`, which then needs 256 work-items to occupy all four
  // SIMDs.
  const bool one_group_a_unit =
      device.type == DeviceType::gpu && device.local_memory_bytes == 65536;
  if (kernel == Kernel::tiled && one_group_a_unit) return {256, 128, 64, 32, 16};
  if (kernel == Kernel::tiled) return {128, 64, 32, 16, 256};
  if (kernel == Kernel::vector) return {1, 2, 4, 8, 16, 32, 64};
  return {SUBREGION_POINTS, 64, 32, 16, 8, 4, 2, 1};
}

// Mirrors Scratch in vector.cl.
std::size_t vector_local_bytes(const KernelShape& shape, std::size_t real) {
  const std::size_t batch_atoms = real == sizeof(double) ? 32 : 64;
  constexpr int per_atom = 4 + 4 + 2 * VECTOR_LANES + 3 * REGION_EDGE;
  constexpr int per_region = 3 * REGION_POINTS;
  return shape.work_group().size * real * (per_region + batch_atoms * per_atom);
}

// Mirrors GroupMemory in tiled.cl.
std::size_t tiled_local_bytes(const KernelShape& shape, std::size_t real) {
  const std::size_t group = shape.work_group().size;
  const std::size_t capacity = shape.parameters.at("capacity");
  const std::size_t row = std::min<std::size_t>(REDUCED_BYTES / group, 128) + 4 * real;
  const std::size_t scratch = std::max(group * row, 4 * real * LISTED_BINS);
  return (capacity + 1) * 4 * real + scratch + 2 * real * REGION_POINTS + group * sizeof(cl_uint);
}

// Lowers tiled's capacity until local memory holds it. classic's needs are small and fixed.
bool fit_local_memory(KernelShape& shape, const Device& device, Precision precision) {
  const auto fits = [&](auto local_bytes) {
    return local_bytes(shape, value_size(precision)) + reserved_local_bytes <=
           device.local_memory_bytes;
  };
  if (shape.kernel == Kernel::classic) return true;
  if (shape.kernel == Kernel::vector) return fits(vector_local_bytes);
  int& capacity = shape.parameters.at("capacity");
  while (capacity >= shape.work_group().size && !fits(tiled_local_bytes)) capacity -= capacity_step;
  return capacity >= shape.work_group().size;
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
  // A tile has a point for each lane of a team, and a region a tile for each of 8 teams.
  if (kernel == Kernel::tiled) {
    return {{"tile_z", {2, 4}},
            {"work_group", {16, 32, 64, 128, 256}},
            {"capacity", {512, 768, 1024, 1408, 1536, 2176}}};
  }
  if (kernel == Kernel::vector) {
    return {{"tile_z", {2, 4, 8}}, {"work_group", {1, 2, 4}}};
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
  for (const int size : work_group_sizes(kernel, device)) {
    KernelShape shape{kernel, parameters};
    shape.parameters["work_group"] = size;
    if (size <= device.max_work_group && fit_local_memory(shape, device, precision)) {
      shapes.push_back(shape);
    }
  }
  return shapes;
}

}  // namespace cutcp
