#include "binning/region_list.hpp"

namespace cutcp {
namespace {

// Adds up the rows `range` of a table whose rows are `length` long, and the value after each row.
void sum_rows(std::span<const std::uint32_t> table, std::size_t length, Interval range,
              std::vector<std::uint32_t>& sum) {
  sum.assign(length + 1, 0);
  for (int row = range.first; row < range.end; ++row) {
    const std::uint32_t* values = &table[row * length];
    for (std::size_t i = 0; i <= length; ++i) sum[i] += values[i];
  }
}

}  // namespace

// first_bin is a running count along x, so the bins of a row of cells are a difference of two
// entries. Sums of such rows over z and then y keep that property, even where they wrap around.
void RegionList::build(const CellGrid& grid, std::span<const std::uint32_t> first_bin,
                       PlaneRange planes) {
  const Interval layers = region_layers(planes);
  std::vector<Interval> along_x(grid.regions()[0]);
  for (int x = 0; x < grid.regions()[0]; ++x) along_x[x] = grid.reach(0, {x, x + 1});

  regions_.resize(along_x.size() * grid.regions()[1] * layers.size());
  active_bins_.clear();
  std::size_t first_idle = regions_.size();
  std::uint32_t region = 0;
  for (int z = layers.first; z < layers.end; ++z) {
    sum_rows(first_bin, grid.cells_per_layer(), grid.reach(2, {z, z + 1}), layer_sum_);
    for (int y = 0; y < grid.regions()[1]; ++y) {
      sum_rows(layer_sum_, grid.cells()[0], grid.reach(1, {y, y + 1}), row_sum_);
      for (const Interval& cells : along_x) {
        const std::uint32_t bins = row_sum_[cells.end] - row_sum_[cells.first];
        regions_[bins > 0 ? active_bins_.size() : --first_idle] = region++;
        if (bins > 0) active_bins_.push_back(bins);
      }
    }
  }
}

}  // namespace cutcp
