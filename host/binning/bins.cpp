#include "binning/bins.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "cutcp/error.hpp"
#include "model/checks.hpp"

namespace cutcp {
namespace {

// A charge of 0 marks an empty slot, and devices may flush smaller values than this to 0.
constexpr double least_charge = 1e-30;

// Calls visit(atom, cell, offset) for each charged atom inside the grid. The offset is from the
// cell's centre, in spacings.
template <class Visit>
void for_each_in_grid(std::span<const Atom> atoms, const CellGrid& grid, const Visit& visit) {
  const Vec3 origin = grid.lattice().origin;
  const double cell_spacings = grid.cell_spacings();
  const double spacings_per_angstrom = 1 / grid.lattice().spacing;
  const double cells_per_spacing = 1 / cell_spacings;
  const std::array<int, 3> cells = grid.cells();
  Vec3 start{};  // of the grid, in spacings from the origin
  for (int axis = 0; axis < 3; ++axis) start[axis] = grid.first_cell()[axis] * cell_spacings - 0.5;

  for (const Atom& atom : atoms) {
    bool inside = atom.charge != 0;
    std::uint32_t cell = 0;
    Vec3 offset{};
    for (int axis = 2; axis >= 0; --axis) {
      const double spacings = (atom.position[axis] - origin[axis]) * spacings_per_angstrom;
      const double along = (spacings - start[axis]) * cells_per_spacing;
      inside = inside && along >= 0 && along < cells[axis];
      if (!inside) break;
      const auto index = static_cast<int>(along);
      cell = cell * cells[axis] + index;
      offset[axis] = spacings - (start[axis] + (index + 0.5) * cell_spacings);
    }
    if (inside) visit(atom, cell, offset);
  }
}

}  // namespace

Bins::Bins(Precision precision, Allocator allocate)
    : precision_(precision), allocate_(std::move(allocate)) {}

void Bins::sort(std::span<const Atom> atoms, const CellGrid& grid) {
  if (atoms.size() > max_atoms) {
    throw InputError(fmt::format("{} atoms are past the limit of {}", atoms.size(), max_atoms));
  }
  for (std::size_t i = 0; i < atoms.size(); ++i) require_valid(atoms[i], i);

  const std::size_t cells = grid.cells_per_layer() * grid.cells()[2];
  next_slot_.assign(cells, 0);
  for_each_in_grid(atoms, grid,
                   [&](const Atom&, std::uint32_t cell, const Vec3&) { ++next_slot_[cell]; });

  first_bin_.resize(cells + 1);
  std::uint32_t bins = 0;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    first_bin_[cell] = bins;
    const std::uint32_t count = std::exchange(next_slot_[cell], bins * BIN_DEPTH);
    bins += (count + BIN_DEPTH - 1) / BIN_DEPTH;
  }
  first_bin_[cells] = bins;
  if (bins == 0) return;

  const std::size_t bytes = bins * bin_bytes();
  if (bytes > capacity_) {
    require_host_memory(static_cast<double>(bytes), "binning the atoms");
    // The slack saves a new allocation for each frame that needs a few more bins.
    const std::size_t with_slack = bytes + bytes / 16;
    capacity_ = 0;
    bins_.reset();
    bins_ = allocate_(with_slack);
    capacity_ = with_slack;
  }
  std::memset(bins_.get(), 0, bytes);
  if (precision_ == Precision::float32) {
    place<float>(atoms, grid);
  } else {
    place<double>(atoms, grid);
  }
}

template <class Real>
void Bins::place(std::span<const Atom> atoms, const CellGrid& grid) {
  Real* const bins = reinterpret_cast<Real*>(bins_.get());
  for_each_in_grid(atoms, grid, [&](const Atom& atom, std::uint32_t cell, const Vec3& offset) {
    const std::size_t slot = next_slot_[cell]++;
    Real* const values = bins + slot / BIN_DEPTH * BIN_VALUES + slot % BIN_DEPTH;
    const std::array<double, 4> fields{
        offset[0], offset[1], offset[2],
        std::abs(atom.charge) < least_charge ? least_charge : atom.charge};
    for (std::size_t i = 0; i < 4; ++i) values[i * BIN_DEPTH] = static_cast<Real>(fields[i]);
  });
}

BinSlice Bins::slice(const CellGrid& grid, PlaneRange planes) const {
  const Interval layers = grid.reach(2, region_layers(planes));
  const auto table = first_bin().subspan(layers.first * grid.cells_per_layer(),
                                         layers.size() * grid.cells_per_layer() + 1);
  return {layers, table,
          {bins_.get() + table.front() * bin_bytes(), (table.back() - table.front()) * bin_bytes()}};
}

}  // namespace cutcp
