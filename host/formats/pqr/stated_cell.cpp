#include "formats/pqr/stated_cell.hpp"

#include <algorithm>
#include <cmath>

#include "formats/pqr/record.hpp"
#include "model/vec3.hpp"

namespace cutcp {
namespace {

bool is_placeholder(const Vec3& lengths) {
  // In a file of floats in nm, 1 Å is not exact.
  const auto is_one = [](double length) { return std::abs(length - 1) < 1e-6; };
  return lengths == Vec3{} || std::ranges::all_of(lengths, is_one);
}

}  // namespace

StatedCell StatedCell::from_edges(const std::array<Vec3, 3>& edges) {
  const auto& [a, b, c] = edges;
  const Vec3 lengths{std::sqrt(dot(a, a)), std::sqrt(dot(b, b)), std::sqrt(dot(c, c))};
  if (is_placeholder(lengths)) return {};
  const bool has_volume =
      std::abs(dot(a, cross(b, c))) > 1e-6 * lengths[0] * lengths[1] * lengths[2];
  if (!has_volume || std::ranges::max(lengths) > max_coordinate) return {.present = true};
  return {true, Cell{edges}};
}

StatedCell StatedCell::from_parameters(const Vec3& lengths, const Vec3& angles) try {
  if (is_placeholder(lengths)) return {};
  const auto is_angle = [](double degrees) { return degrees > 0 && degrees < 180; };
  if (!std::ranges::all_of(angles, is_angle)) return {.present = true};
  return from_edges(Cell::from_parameters(lengths, angles).edges);
} catch (const InputError&) {
  return {.present = true};
}

StatedCell StatedCell::from_cryst1(std::string_view line, const WarningHandler& warn) try {
  const std::optional<Cell> cell = parse_cell(line);
  return {cell.has_value(), has_symmetry(line) ? std::nullopt : cell, NoCell::crystal};
} catch (const InputError& damage) {
  if (warn) warn(damage.what());
  return {.present = true};
}

void StatedCell::give_to(Frame& frame) const {
  frame.cell = cell;
  frame.why_no_cell = present && !cell ? why_none : NoCell::not_stated;
}

}  // namespace cutcp
