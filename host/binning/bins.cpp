#include "binning/bins.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <cstring>
#include <utility>

#include "cutcp/error.hpp"
#include "model/valid_atom.hpp"
#include "support/checks.hpp"
#include "support/parallel.hpp"

namespace cutcp {
namespace {

// A charge of 0 marks an empty slot, and devices may flush smaller values than this to 0.
constexpr double least_charge = 1e-30;

// A core reads memory no faster than it bins, so the work is spread over many, in small chunks.
constexpr std::size_t atoms_per_chunk = 1 << 12;
constexpr std::size_t bytes_per_chunk = 1 << 17;

// Finds positions along one axis of the grid.
class Axis {
 public:
  Axis(const CellGrid& grid, int axis)
      : origin_(grid.lattice().origin[axis]),
        cells_per_angstrom_(1 / (grid.cell_spacings() * grid.lattice().spacing)),
        origin_in_cells_(0.5 / grid.cell_spacings() - grid.first_cell()[axis]),
        cells_(grid.cells()[axis]) {}

  /// In cells from the start of the grid.
  double locate(double position) const {
    return (position - origin_) * cells_per_angstrom_ + origin_in_cells_;
  }
  bool holds(double located) const { return located >= 0 && located < cells_; }

 private:
  double origin_;
  double cells_per_angstrom_;
  double origin_in_cells_;
  double cells_;
};

constexpr std::uint32_t dropped = Ranking::dropped;

// False if an atom that it drops is not valid.
bool find_cells(std::span<const Atom> atoms, std::size_t first, std::size_t end,
                const CellGrid& grid, std::uint32_t* cells) {
  const Axis along_x(grid, 0);
  const Axis along_y(grid, 1);
  const Axis along_z(grid, 2);
  const int cells_x = grid.cells()[0];
  const int cells_y = grid.cells()[1];
  bool all_valid = true;
  for (std::size_t n = first; n < end; ++n) {
    const double x = along_x.locate(atoms[n].position[0]);
    const double y = along_y.locate(atoms[n].position[1]);
    const double z = along_z.locate(atoms[n].position[2]);
    const double charge = std::abs(atoms[n].charge);
    if (along_x.holds(x) && along_y.holds(y) && along_z.holds(z) && charge > 0 &&
        charge <= max_charge) [[likely]] {
      cells[n] =
          (static_cast<int>(z) * cells_y + static_cast<int>(y)) * cells_x + static_cast<int>(x);
    } else {
      cells[n] = dropped;
      all_valid = all_valid && is_valid(atoms[n]);
    }
  }
  return all_valid;
}

template <class Real>
void place(std::span<const Atom> atoms, const CellGrid& grid, const std::uint32_t* cells,
           const std::uint32_t* ranks, const std::uint32_t* first_bin, Real* bins) {
  const std::array axes{Axis(grid, 0), Axis(grid, 1), Axis(grid, 2)};
  const double length = grid.cell_spacings();
  for (std::size_t n = 0; n < atoms.size(); ++n) {
    if (cells[n] == dropped) continue;
    const std::size_t slot = std::size_t{first_bin[cells[n]]} * BIN_DEPTH + ranks[n];
    const auto [position, charge] = atoms[n];
    Real* const values = bins + 4 * slot;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double x = axes[axis].locate(position[axis]);
      values[axis] = static_cast<Real>((x - static_cast<int>(x) - 0.5) * length);
    }
    values[3] = static_cast<Real>(std::abs(charge) < least_charge ? least_charge : charge);
  }
}

}  // namespace

Bins::Bins(Precision precision, Allocator allocate)
    : precision_(precision), allocate_(std::move(allocate)) {}

void Bins::sort(std::span<const Atom> atoms, const CellGrid& grid) {
  if (atoms.size() > max_atoms) {
    throw InputError(fmt::format("{} atoms are past the limit of {}", atoms.size(), max_atoms));
  }
  count(atoms, grid);
  if (first_bin_.back() == 0) return;
  clear_bins(first_bin_.back() * bin_bytes());
  in_chunks(atoms.size(), atoms_per_chunk, [&](std::size_t first, std::size_t end) {
    const std::span<const Atom> part = atoms.subspan(first, end - first);
    if (precision_ == Precision::float32) {
      place(part, grid, &ranking_.keys[first], &ranking_.ranks[first], first_bin_.data(),
            reinterpret_cast<float*>(bins_.get()));
    } else {
      place(part, grid, &ranking_.keys[first], &ranking_.ranks[first], first_bin_.data(),
            reinterpret_cast<double*>(bins_.get()));
    }
  });
}

void Bins::count(std::span<const Atom> atoms, const CellGrid& grid) {
  // first_bin_ starts as each cell's count of atoms.
  first_bin_.assign(grid.cells_per_layer() * grid.cells()[2] + 1, 0);
  std::atomic<bool> all_valid = true;
  ranking_.rank(atoms.size(), first_bin_.data(), [&](std::size_t first, std::size_t end) {
    if (!find_cells(atoms, first, end, grid, ranking_.keys.data())) all_valid = false;
  });
  for (std::size_t n = 0; !all_valid && n < atoms.size(); ++n) require_valid(atoms[n], n);
  std::uint32_t bins = 0;
  for (std::uint32_t& entry : first_bin_) {
    bins += (std::exchange(entry, bins) + BIN_DEPTH - 1) / BIN_DEPTH;
  }
}

void Bins::clear_bins(std::size_t bytes) {
  if (bytes > capacity_) {
    require_host_memory(static_cast<double>(bytes), "binning the atoms");
    // The slack saves a new allocation for each frame that needs a few more bins.
    const std::size_t with_slack = bytes + bytes / 16;
    capacity_ = 0;
    bins_.reset();
    bins_ = allocate_(with_slack);
    capacity_ = with_slack;
  }
  in_chunks(bytes, bytes_per_chunk, [&](std::size_t first, std::size_t end) {
    std::memset(bins_.get() + first, 0, end - first);
  });
}

BinSlice Bins::slice(const CellGrid& grid, PlaneRange planes) const {
  const Interval layers = grid.reach(2, region_layers(planes));
  const auto table = first_bin().subspan(layers.first * grid.cells_per_layer(),
                                         layers.size() * grid.cells_per_layer() + 1);
  return {
      layers,
      table,
      {bins_.get() + table.front() * bin_bytes(), (table.back() - table.front()) * bin_bytes()}};
}

}  // namespace cutcp
