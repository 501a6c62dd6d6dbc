#include "compute/kernel_shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

constexpr int capacity_step = 128;

bool fit_local_memory(KernelShape& shape, const Device& device, Precision precision) {
  const auto fits = [&] {
    const auto bytes = entry_of(shape.kernel).local_bytes(shape.parameters, value_size(precision));
    return bytes + reserved_local_bytes <= device.local_memory_bytes;
  };
  if (!shape.parameters.contains("capacity")) return fits();
  int& capacity = shape.parameters.at("capacity");
  while (capacity >= shape.work_group().size && !fits()) capacity -= capacity_step;
  return capacity >= shape.work_group().size;
}

void require_parameter(Kernel kernel, const std::string& name, int value) {
  for (const auto& [known, values] : tunables(kernel)) {
    const bool any_capacity =
        name == "capacity" && value > 0 && value <= values.back() && value % capacity_step == 0;
    if (known == name && (any_capacity || std::ranges::count(values, value) > 0)) return;
  }
  throw InputError(
      fmt::format("kernel {} has no parameter {} that can be {}", to_string(kernel), name, value));
}

}  // namespace

opencl::WorkItems KernelShape::work_items(std::size_t regions) const {
  const int items = entry_of(kernel).items_per_region;
  return {regions * (items != 0 ? items : work_group().size)};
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
  KernelParameters parameters = entry_of(kernel).defaults;
  for (const auto& [name, value] : chosen) {
    if (name == "work_group") continue;
    require_parameter(kernel, name, value);
    parameters[name] = value;
  }
  std::vector<KernelShape> shapes;
  for (const int size : entry_of(kernel).work_groups(device)) {
    KernelShape shape{kernel, parameters};
    shape.parameters["work_group"] = size;
    if (size <= device.max_work_group && fit_local_memory(shape, device, precision)) {
      shapes.push_back(shape);
    }
  }
  // A smaller group leaves more local memory to the atoms. Below this many, that gains more than
  // the group loses.
  constexpr int ample_capacity = 768;
  std::ranges::stable_sort(shapes, std::greater(), [&](const KernelShape& shape) {
    const auto capacity = shape.parameters.find("capacity");
    return capacity == shape.parameters.end() ? 0 : std::min(capacity->second, ample_capacity);
  });
  return shapes;
}

}  // namespace cutcp
