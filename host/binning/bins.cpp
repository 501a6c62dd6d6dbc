#include "binning/bins.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "model/periodicity.hpp"
#include "model/valid_atom.hpp"
#include "support/checks.hpp"

namespace cutcp {
namespace {

// A charge of 0 marks an empty slot, and devices may flush smaller values than this to 0.
constexpr double least_charge = 1e-30;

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

template <class Real>
void collect(CountingSort<std::array<Real, 4>>& sort, std::span<const Atom> atoms,
             const CellGrid& grid, const std::optional<Cell>& periodic) {
  const std::array axes{Axis(grid, 0), Axis(grid, 1), Axis(grid, 2)};
  // False if the position is outside the grid.
  const auto add_at = [axes, cells = grid.cells(), length = grid.cell_spacings()](
                          const Vec3& position, double charge, const auto& add) {
    const double x = axes[0].locate(position[0]);
    const double y = axes[1].locate(position[1]);
    const double z = axes[2].locate(position[2]);
    if (!(axes[0].holds(x) && axes[1].holds(y) && axes[2].holds(z))) return false;
    const auto from_center = [&](double located) {
      return static_cast<Real>((located - static_cast<int>(located) - 0.5) * length);
    };
    add((static_cast<int>(z) * cells[1] + static_cast<int>(y)) * cells[0] + static_cast<int>(x),
        {from_center(x), from_center(y), from_center(z),
         static_cast<Real>(std::abs(charge) < least_charge ? least_charge : charge)});
    return true;
  };
  const std::size_t cells = grid.cells_per_layer() * grid.cells()[2];
  if (!periodic) {
    return sort.collect(atoms.size(), cells, [&](std::size_t first, std::size_t end, auto add) {
      for (std::size_t n = first; n < end; ++n) {
        const auto& [position, charge] = atoms[n];
        const bool is_charged = charge != 0 && std::abs(charge) <= max_charge;
        if (!is_charged || !add_at(position, charge, add)) require_valid(atoms[n], n);
      }
    });
  }

  const Periodicity cell(*periodic);
  const Periodicity::Window window = cell.window(grown(grid.lattice().extent(), grid.cutoff()));
  require_room_for_images(static_cast<double>(atoms.size()) * window.images());
  sort.collect(atoms.size(), cells, [&](std::size_t first, std::size_t end, auto add) {
    for (std::size_t n = first; n < end; ++n) {
      const Atom& atom = atoms[n];
      require_valid(atom, n);
      if (atom.charge == 0) continue;
      cell.for_each_image(atom.position, window,
                          [&](const Vec3& image) { add_at(image, atom.charge, add); });
    }
  });
}

}  // namespace

Bins::Bins(Precision precision, Allocator allocate)
    : allocate_(std::move(allocate)), bin_bytes_(BIN_VALUES * value_size(precision)) {
  if (precision == Precision::float64) sort_.emplace<Sort<double>>();
}

void Bins::sort(std::span<const Atom> atoms, const CellGrid& grid,
                const std::optional<Cell>& periodic) {
  require_atom_count(atoms.size());
  const auto fill = [&](auto& sort) {
    collect(sort, atoms, grid, periodic);
    const std::size_t bytes = sort.template count<BIN_DEPTH>() * bin_bytes_;
    require_host_memory(static_cast<double>(bytes), "binning the atoms");
    bins_ = allocate_(bytes);
    sort.template place<BIN_DEPTH>(
        [bins = bins_.data()](std::size_t slot, const auto& atom) {
          std::memcpy(bins + slot * sizeof atom, &atom, sizeof atom);
        },
        [&](std::size_t first, std::size_t end) {
          std::ranges::fill(bins_.subspan(first * bin_bytes_, (end - first) * bin_bytes_),
                            std::byte{});
        });
  };
  std::visit(fill, sort_);
}

std::span<const std::uint32_t> Bins::first_bin() const {
  return std::visit([](const auto& sort) { return sort.first_row(); }, sort_);
}

BinSlice Bins::slice(const CellGrid& grid, PlaneRange planes) const {
  const Interval layers = grid.reach(2, region_layers(planes));
  const auto table = first_bin().subspan(layers.first * grid.cells_per_layer(),
                                         layers.size() * grid.cells_per_layer() + 1);
  return {layers, table,
          bins_.subspan(table.front() * bin_bytes_, (table.back() - table.front()) * bin_bytes_)};
}

}  // namespace cutcp
