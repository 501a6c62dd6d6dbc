#include "binning/bins.hpp"

#include <cmath>
#include <cstring>
#include <mutex>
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

// From a lattice point to the centre of a cell, along one axis and in spacings.
double to_center(const CellGrid& grid, int axis, int cell, int point) {
  return (cell + grid.first_cell()[axis] + 0.5) * grid.cell_spacings() - 0.5 - point;
}

// Any thread may call it.
class ClosePairFinder {
 public:
  ClosePairFinder(const CellGrid& grid, double distance, std::vector<ClosePair>& found)
      : grid_(grid), lattice_(grid.lattice()), distance_(distance), found_(found) {}

  // Nearly every atom fails this test along x.
  bool may_be_close(const Vec3& position) const {
    return distance_ > 0 && std::abs(position[0] - lattice_.origin[0] -
                                     lattice_.spacing * nearest_index(position, 0)) < distance_;
  }

  template <class Real>
  [[gnu::noinline]] void add(const Vec3& position, std::array<int, 3> cell,
                             const std::array<Real, 4>& binned) {
    ClosePair pair{.charge = binned[3]};
    Vec3 rounded_step{};
    for (int axis = 0; axis < 3; ++axis) {
      pair.point[axis] = static_cast<int>(nearest_index(position, axis));
      if (pair.point[axis] < 0 || pair.point[axis] >= lattice_.counts[axis]) return;
      rounded_step[axis] = to_center(grid_, axis, cell[axis], pair.point[axis]) + binned[axis];
    }
    const auto [i, j, k] = pair.point;
    pair.distance = length(difference(position, lattice_.position(i, j, k)));
    pair.rounded_distance = length(rounded_step) * lattice_.spacing;
    if (pair.distance >= distance_) return;
    const std::lock_guard lock(mutex_);
    found_.push_back(pair);
  }

 private:
  double nearest_index(const Vec3& position, int axis) const {
    return nearest_whole((position[axis] - lattice_.origin[axis]) * points_per_angstrom_);
  }

  const CellGrid& grid_;
  Lattice lattice_;
  double points_per_angstrom_ = 1 / lattice_.spacing;
  double distance_;
  std::vector<ClosePair>& found_;
  std::mutex mutex_;
};

template <class Real>
void collect(CountingSort<std::array<Real, 4>>& sort, std::span<const Atom> atoms,
             const CellGrid& grid, const BinOptions& options, ClosePairFinder& close_pairs) {
  const std::array axes{Axis(grid, 0), Axis(grid, 1), Axis(grid, 2)};
  // False if the position is outside the grid.
  const auto add_at = [axes, cells = grid.cells(), length = grid.cell_spacings(),
                       scale = options.charge_scale,
                       &close_pairs](const Vec3& position, double charge, const auto& add) {
    const double x = axes[0].locate(position[0]);
    const double y = axes[1].locate(position[1]);
    const double z = axes[2].locate(position[2]);
    if (!(axes[0].holds(x) && axes[1].holds(y) && axes[2].holds(z))) return false;
    const auto from_center = [&](double located) {
      return static_cast<Real>((located - static_cast<int>(located) - 0.5) * length);
    };
    const std::array cell{static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
    charge *= scale;
    const std::array binned{
        from_center(x), from_center(y), from_center(z),
        static_cast<Real>(std::abs(charge) < least_charge ? least_charge : charge)};
    add((cell[2] * cells[1] + cell[1]) * cells[0] + cell[0], binned);
    if (close_pairs.may_be_close(position)) close_pairs.add(position, cell, binned);
    return true;
  };
  const std::size_t cells = grid.cells_per_layer() * grid.cells()[2];
  if (!options.cell) {
    return sort.collect(atoms.size(), cells, [&](std::size_t first, std::size_t end, auto add) {
      for (std::size_t n = first; n < end; ++n) {
        const auto& [position, charge] = atoms[n];
        const bool is_charged = charge != 0 && std::abs(charge) <= max_charge;
        if (!is_charged || !add_at(position, charge, add)) require_valid(atoms[n], n);
      }
    });
  }

  const Periodicity cell(*options.cell);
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

void Bins::sort(std::span<const Atom> atoms, const CellGrid& grid, const BinOptions& options) {
  require_atom_count(atoms.size());
  close_pairs_.clear();
  ClosePairFinder finder(grid, options.close_distance, close_pairs_);
  const auto fill = [&](auto& sort) {
    collect(sort, atoms, grid, options, finder);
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

void Bins::for_each_near(const CellGrid& grid, std::array<int, 3> point,
                         const std::function<void(double distance, double charge)>& visit) const {
  const auto visit_cells = [&]<class Real>(const Sort<Real>& sort) {
    for (const NeighborOffset& offset : grid.neighbors()) {
      std::size_t cell = 0;
      Vec3 center{};
      for (int axis = 2; axis >= 0; --axis) {
        const int along =
            grid.home_cell(point[axis] / REGION_EDGE) + offset[axis] - grid.first_cell()[axis];
        cell = cell * grid.cells()[axis] + along;
        center[axis] = to_center(grid, axis, along, point[axis]);
      }
      const std::size_t end = std::size_t{BIN_DEPTH} * sort.first_row()[cell + 1];
      for (auto slot = std::size_t{BIN_DEPTH} * sort.first_row()[cell]; slot < end; ++slot) {
        std::array<Real, 4> atom{};
        std::memcpy(&atom, &bins_[slot * sizeof atom], sizeof atom);
        if (atom[3] == 0) break;
        const Vec3 step{center[0] + atom[0], center[1] + atom[1], center[2] + atom[2]};
        visit(length(step) * grid.lattice().spacing, atom[3]);
      }
    }
  };
  std::visit(visit_cells, sort_);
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

Geometry Bins::geometry(const CellGrid& grid, PlaneRange planes) const {
  const BinSlice part = slice(grid, planes);
  return {.points_x = grid.lattice().counts[0],
          .points_y = grid.lattice().counts[1],
          .first_plane = planes.first,
          .end_plane = planes.end(),
          .regions_x = grid.regions()[0],
          .regions_y = grid.regions()[1],
          .cells_x = grid.cells()[0],
          .cells_y = grid.cells()[1],
          .first_cell_x = grid.first_cell()[0],
          .first_cell_y = grid.first_cell()[1],
          .first_cell_z = grid.first_cell()[2] + part.layers.first,
          .cell_ticks = grid.cell_ticks(),
          .neighbors = static_cast<int>(grid.neighbors().size()),
          .skipped_bins = part.first_bin.front()};
}

}  // namespace cutcp
