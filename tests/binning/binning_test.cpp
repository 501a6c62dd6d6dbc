// Cells, bins and regions, held to the layout that kernels/layout.h draws.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include "binning/bins.hpp"
#include "binning/region_list.hpp"
#include "common/files.hpp"
#include "common/maps.hpp"

namespace cutcp::test {
namespace {

using Index3 = std::array<int, 3>;

constexpr Lattice odd_lattice{{-3.1, 0.7, 11.3}, {43, 29, 37}};

// Where things lie, in Å along one axis. Cells are numbered from the grid's lowest.
struct Ruler {
  const CellGrid& grid;
  int axis;

  double start() const { return grid.lattice().origin[axis] - grid.lattice().spacing / 2; }
  double cell_length() const { return grid.cell_spacings() * grid.lattice().spacing; }
  int cell_at(double x) const {
    return static_cast<int>(std::floor((x - start()) / cell_length())) - grid.first_cell()[axis];
  }
  double cell_center(int cell) const {
    return start() + (cell + grid.first_cell()[axis] + 0.5) * cell_length();
  }
  double region_center(int region) const {
    return start() + (region + 0.5) * int{REGION_EDGE} * grid.lattice().spacing;
  }
  // A centre that lies on a cell's lower face belongs to that cell.
  int home_cell(int region) const { return cell_at(region_center(region) + 1e-7); }
  /// From an interval to the nearest of a region's points, were they spread evenly.
  double gap(int region, double center, double length) const {
    const double halves = (length + (REGION_EDGE - 1) * grid.lattice().spacing) / 2;
    return std::max(std::abs(center - region_center(region)) - halves, 0.0);
  }
};

// Its memory starts dirty, as a device's may.
Bins make_bins(Precision precision = Precision::float32) {
  return {precision, [memory = std::vector<std::byte>()](std::size_t bytes) mutable {
            memory.assign(bytes, std::byte{0xff});
            return std::span(memory);
          }};
}

// ---- The neighbour table ----

TEST(CellGrid, DefaultCellsAreFourAngstromsAndLineUpWithRegions) {
  const CellGrid grid({{}, {202, 202, 202}}, 12);
  EXPECT_EQ(grid.cell_spacings(), 8);
  EXPECT_THAT(grid.regions(), testing::Each(26));
  EXPECT_THAT(grid.cells(), testing::Each(26 + 2 * 3));
  // Of the 7³ cube, each corner and the three cells beside it are out of reach.
  EXPECT_EQ(grid.neighbors().size(), 7 * 7 * 7 - 8 * 4);
}

TEST(CellGrid, CellsGrowOnlyWhereTheTableWouldOverflow) {
  EXPECT_EQ(CellGrid(odd_lattice, 20).cell_spacings(), 8);
  const CellGrid grid(odd_lattice, 40);
  EXPECT_GT(grid.cell_spacings(), 8);
  EXPECT_GT(grid.neighbors().size(), MAX_NEIGHBORS * 3 / 4);
}

void expect_complete_table(const Lattice& lattice, double cutoff) {
  const CellGrid grid(lattice, cutoff);
  const std::set<NeighborOffset> table(grid.neighbors().begin(), grid.neighbors().end());
  ASSERT_EQ(table.size(), grid.neighbors().size()) << "a cell is listed twice";
  ASSERT_LE(table.size(), 11 * 11 * 11);

  // The axes are independent, so each step's least gap over all regions decides.
  constexpr int most_steps = 12;
  std::array<std::vector<double>, 3> least_gap;
  for (int axis = 0; axis < 3; ++axis) {
    const Ruler ruler{grid, axis};
    ASSERT_GE(ruler.cell_length(), 3.98);
    const auto [lowest, highest] = std::ranges::minmax(
        grid.neighbors(), {}, [&](const NeighborOffset& offset) { return offset[axis]; });
    least_gap[axis].assign(2 * most_steps + 1, 1e9);
    for (int region = 0; region < grid.regions()[axis]; ++region) {
      const int home = ruler.home_cell(region);
      const Interval reach = grid.reach(axis, {region, region + 1});
      ASSERT_LE(0, reach.first);
      ASSERT_LE(reach.first, home + lowest[axis]);
      ASSERT_LT(home + highest[axis], reach.end);
      ASSERT_LE(reach.end, grid.cells()[axis]);
      for (int step = -most_steps; step <= most_steps; ++step) {
        double& least = least_gap[axis][step + most_steps];
        least =
            std::min(least, ruler.gap(region, ruler.cell_center(home + step), ruler.cell_length()));
      }
    }
    ASSERT_GT(std::min(least_gap[axis].front(), least_gap[axis].back()), cutoff);
  }
  const auto step = [](int index) { return static_cast<std::int8_t>(index - most_steps); };
  constexpr int steps = 2 * most_steps + 1;
  for_each_point({{}, {steps, steps, steps}}, [&](int x, int y, int z) {
    const double gap = std::hypot(least_gap[0][x], least_gap[1][y], least_gap[2][z]);
    if (std::abs(gap - cutoff) < 1e-9) return;
    ASSERT_EQ(table.contains({step(x), step(y), step(z), 0}), gap < cutoff)
        << "offset " << +step(x) << ", " << +step(y) << ", " << +step(z);
  });
}

TEST(CellGrid, TableFitsAndListsExactlyTheCellsInReach) {
  for (const double spacing : {0.05, 0.13, 0.3, 0.5, 1.0, 1.1, 2.0, 3.7, 10.0}) {
    for (const double cutoff : {1.0, 3.75, 12.0, 16.0, 20.1, 25.0, 40.0, 100.0}) {
      for (const Index3& counts : {Index3{1, 1, 1}, Index3{1500, 9, 100}}) {
        SCOPED_TRACE(testing::Message() << "spacing " << spacing << ", cutoff " << cutoff);
        expect_complete_table({odd_lattice.origin, counts, spacing}, cutoff);
      }
    }
  }
}

TEST(CellGrid, RefusesTooManyCells) {
  EXPECT_THAT([] { CellGrid({{}, {4000, 4000, 4000}, 10}, 12); }, fails_with("2^31 bins"));
}

// ---- Bins ----

// The charged atoms of each cell, in the order given.
std::vector<Atoms> expected_cells(const Atoms& atoms, const CellGrid& grid) {
  const Index3& counts = grid.cells();
  std::vector<Atoms> cells(grid.cells_per_layer() * counts[2]);
  for (const Atom& atom : atoms) {
    Index3 cell{};
    bool kept = atom.charge != 0;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = Ruler{grid, axis}.cell_at(atom.position[axis]);
      kept = kept && cell[axis] >= 0 && cell[axis] < counts[axis];
    }
    if (kept) cells[(cell[2] * counts[1] + cell[1]) * counts[0] + cell[0]].push_back(atom);
  }
  return cells;
}

template <class Real>
testing::AssertionResult holds(const Bins& bins, const Atoms& atoms, const CellGrid& grid) {
  const std::vector<Atoms> cells = expected_cells(atoms, grid);
  const std::span<const std::uint32_t> first_bin = bins.first_bin();
  const std::span<const std::byte> bytes = bins.slice(grid, grid.lattice().planes()).bins;
  if (first_bin.size() != cells.size() + 1 || first_bin[0] != 0 ||
      bytes.size() != first_bin.back() * sizeof(Real) * BIN_VALUES) {
    return testing::AssertionFailure() << "the table or the bins have the wrong size";
  }
  const double tolerance = sizeof(Real) == sizeof(float) ? 0x1p-24 * grid.cell_spacings() : 1e-10;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const std::size_t slots = std::size_t{first_bin[cell + 1] - first_bin[cell]} * BIN_DEPTH;
    if (slots < cells[cell].size() || slots >= cells[cell].size() + BIN_DEPTH) {
      return testing::AssertionFailure()
             << "cell " << cell << " has " << slots << " slots for " << cells[cell].size();
    }
    const Index3 place{static_cast<int>(cell % grid.cells()[0]),
                       static_cast<int>(cell % grid.cells_per_layer() / grid.cells()[0]),
                       static_cast<int>(cell / grid.cells_per_layer())};
    for (std::size_t n = 0; n < slots; ++n) {
      const Real* slot = reinterpret_cast<const Real*>(bytes.data()) +
                         std::size_t{first_bin[cell]} * BIN_VALUES + 4 * n;
      const bool spare = n >= cells[cell].size();
      bool right = slot[3] == (spare ? 0 : static_cast<Real>(cells[cell][n].charge));
      for (int axis = 0; axis < 3; ++axis, ++slot) {
        if (spare) {
          right = right && *slot == 0;
        } else {
          const double offset =
              cells[cell][n].position[axis] - Ruler{grid, axis}.cell_center(place[axis]);
          right = right && std::abs(*slot - offset / grid.lattice().spacing) <= tolerance;
        }
      }
      if (!right) return testing::AssertionFailure() << "cell " << cell << ", slot " << n;
    }
  }
  return testing::AssertionSuccess();
}

TEST(Bins, HoldEachChargedAtomOnceAndInOrder) {
  Bins singles = make_bins(Precision::float32);
  Bins doubles = make_bins(Precision::float64);
  for (const double spacing : {0.05, 0.3, 0.5, 1.1, 10.0}) {
    for (const double cutoff : {1.0, 12.0, 100.0}) {
      SCOPED_TRACE(testing::Message() << "spacing " << spacing << ", cutoff " << cutoff);
      const Lattice lattice{{-3.1, 9000.7, 11.3}, {19, 9, 21}, spacing};
      const CellGrid grid(lattice, cutoff);
      // Some lie outside the grid.
      Atoms atoms = random_atoms(2000, grown(lattice.extent(), cutoff + 8), 1);
      for (std::size_t n = 0; n < atoms.size(); n += 7) atoms[n].charge = 0;
      singles.sort(atoms, grid);
      doubles.sort(atoms, grid);
      EXPECT_TRUE(holds<float>(singles, atoms, grid));
      EXPECT_TRUE(holds<double>(doubles, atoms, grid));
      // So no atom in reach is among those.
      const Extent reach = grown(lattice.extent(), cutoff - 1e-9);
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_GE((Ruler{grid, axis}.cell_at(reach.low[axis])), 0);
        EXPECT_LT((Ruler{grid, axis}.cell_at(reach.high[axis])), grid.cells()[axis]);
      }
    }
  }
}

TEST(Bins, SpillAsFarAsACellNeeds) {
  const CellGrid grid({{}, {20, 20, 20}}, 12);
  Bins bins = make_bins();
  for (const int count : {500, 17, 16, 9, 8, 7, 1, 0}) {
    const Atoms atoms = random_atoms(count, {{4, 4, 4}, {7, 7, 7}}, count);
    bins.sort(atoms, grid);
    EXPECT_EQ(bins.first_bin().back(), (count + 7) / 8);
    EXPECT_TRUE(holds<float>(bins, atoms, grid)) << count << " atoms";
  }
}

TEST(Bins, KeepAtomsOnTheFacesOfCells) {
  const CellGrid grid({{0.25, 0.25, 0.25}, {16, 16, 16}}, 12);
  Atoms atoms;
  for_each_point({{}, {11, 11, 11}}, [&](int i, int j, int k) {
    atoms.push_back({{4.0 * i - 16, 4.0 * j - 16, 4.0 * k - 16}, 1});
  });
  Bins bins = make_bins();
  bins.sort(atoms, grid);
  EXPECT_TRUE(holds<float>(bins, atoms, grid));
}

TEST(Bins, SortManyAtomsAgainAndAgain) {
  const CellGrid wide({odd_lattice.origin, {240, 200, 220}}, 12);
  const CellGrid narrow(odd_lattice, 5);
  Atoms many = random_atoms(200'000, grown(wide.lattice().extent(), 16), 2);
  // One crowded cell draws on the whole input, and one stretch of the input is dropped.
  const Atoms crowd = random_atoms(2000, {{1.5, 1.5, 12}, {3.5, 3.5, 14}}, 3);
  for (std::size_t n = 0; n < crowd.size(); ++n) many[100 * n] = crowd[n];
  for (std::size_t n = 120'000; n < 140'000; ++n) many[n].charge = 0;
  const Atoms few = random_atoms(100, odd_lattice.extent(), 4);

  Bins bins = make_bins();
  const auto sorts = [&](const Atoms& atoms, const CellGrid& grid) {
    bins.sort(atoms, grid);
    return holds<float>(bins, atoms, grid);
  };
  EXPECT_TRUE(sorts({}, narrow));
  EXPECT_TRUE(sorts(few, narrow));
  EXPECT_TRUE(sorts(many, wide));
  EXPECT_TRUE(sorts(few, wide));
  EXPECT_TRUE(sorts(many, narrow));
  // In order along z, as files often are, and then in the opposite order.
  std::ranges::stable_sort(many, {}, [](const Atom& atom) { return atom.position[2]; });
  EXPECT_TRUE(sorts(many, wide));
  std::ranges::reverse(many);
  EXPECT_TRUE(sorts(many, wide));
}

TEST(Bins, NameTheFirstBadAtomAndCarryOn) {
  const CellGrid grid(odd_lattice, 12);
  const Atoms good = random_atoms(200'000, odd_lattice.extent(), 5);
  const Vec3 inside = good[0].position;
  Bins bins = make_bins();
  for (const Atom& bad : Atoms{
           {{0, std::nan(""), 12}, 1}, {{2e6, 0, 12}, 0}, {inside, 2e6}, {inside, std::nan("")}}) {
    Atoms atoms = good;
    atoms[90'000] = atoms[150'000] = bad;
    EXPECT_THAT([&] { bins.sort(atoms, grid); }, fails_with("atom 90001 "));
  }
  bins.sort(good, grid);
  EXPECT_TRUE(holds<float>(bins, good, grid));
}

TEST(Bins, SliceHoldsTheLayersThatItsPlanesReach) {
  const Lattice lattice{odd_lattice.origin, {9, 9, 150}, 0.7};
  const CellGrid grid(lattice, 6);
  Bins bins = make_bins();
  bins.sort(random_atoms(3000, grown(lattice.extent(), 6), 6), grid);
  const std::byte* start = bins.slice(grid, lattice.planes()).bins.data();
  const Ruler along_z{grid, 2};
  for (const PlaneRange planes : {PlaneRange{0, 1}, {7, 2}, {64, 8}, {61, 30}, {149, 1}}) {
    const BinSlice slice = bins.slice(grid, planes);
    EXPECT_LE(slice.layers.first, along_z.cell_at(lattice.position(0, 0, planes.first)[2] - 6));
    EXPECT_GT(slice.layers.end, along_z.cell_at(lattice.position(0, 0, planes.end() - 1)[2] + 6));
    EXPECT_LT(slice.layers.size(), grid.cells()[2] / 2);
    EXPECT_EQ(slice.first_bin.data(),
              &bins.first_bin()[slice.layers.first * grid.cells_per_layer()]);
    EXPECT_EQ(slice.first_bin.size(), slice.layers.size() * grid.cells_per_layer() + 1);
    const std::size_t bin_bytes = sizeof(float) * BIN_VALUES;
    EXPECT_EQ(slice.bins.data(), start + slice.first_bin.front() * bin_bytes);
    EXPECT_EQ(slice.bins.size(), (slice.first_bin.back() - slice.first_bin.front()) * bin_bytes);
  }
}

// ---- Regions ----

std::uint32_t bins_around(const Index3& region, const CellGrid& grid, const Bins& bins) {
  const Interval x = grid.reach(0, {region[0], region[0] + 1});
  const Interval y = grid.reach(1, {region[1], region[1] + 1});
  const Interval z = grid.reach(2, {region[2], region[2] + 1});
  std::uint32_t count = 0;
  for_each_point({{}, {x.size(), y.size(), z.size()}}, [&](int i, int j, int k) {
    const int cell =
        ((z.first + k) * grid.cells()[1] + y.first + j) * grid.cells()[0] + x.first + i;
    count += bins.first_bin()[cell + 1] - bins.first_bin()[cell];
  });
  return count;
}

bool reaches(const Atom& atom, const Index3& region, const CellGrid& grid, double cutoff) {
  Vec3 gap{};
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] = Ruler{grid, axis}.gap(region[axis], atom.position[axis], 0);
  }
  return distance2(gap, {}) < cutoff * cutoff;
}

TEST(RegionList, ListsEachRegionOnceAndThoseInReachFirst) {
  Bins bins = make_bins();
  RegionList list;
  for (const auto& [spacing, cutoff] :
       {std::pair(0.5, 12.0), {0.3, 2.0}, {1.1, 7.0}, {10.0, 1.0}}) {
    const Lattice lattice{odd_lattice.origin, {101, 70, 90}, spacing};
    const CellGrid grid(lattice, cutoff);
    Atoms atoms = random_atoms(5, grown(lattice.extent(), cutoff), 7);
    atoms.insert(atoms.end(), 20, {lattice.position(100, 69, 45), 1});
    bins.sort(atoms, grid);
    for (const PlaneRange planes : {lattice.planes(), PlaneRange{43, 1}, PlaneRange{39, 51}}) {
      list.build(grid, bins.first_bin(), planes);
      const auto [nx, ny, nz] = grid.regions();
      std::vector<std::uint32_t> all(static_cast<std::size_t>(nx) * ny *
                                     region_layers(planes).size());
      std::iota(all.begin(), all.end(), 0);
      std::vector<std::uint32_t> sorted = list.regions();
      std::ranges::sort(sorted);
      ASSERT_EQ(sorted, all);
      const std::size_t active = list.active_bins().size();
      EXPECT_GT(active, 0);
      EXPECT_LT(active, all.size());
      for (std::size_t entry = 0; entry < all.size(); ++entry) {
        const auto index = static_cast<int>(list.regions()[entry]);
        const Index3 region{index % nx, index / nx % ny, index / nx / ny + planes.first / 8};
        const std::uint32_t expected = bins_around(region, grid, bins);
        ASSERT_EQ(entry<active, expected> 0);
        if (entry < active) {
          ASSERT_EQ(list.active_bins()[entry], expected);
        } else {
          for (const Atom& atom : atoms) ASSERT_FALSE(reaches(atom, region, grid, cutoff));
        }
      }
    }
  }
}

}  // namespace
}  // namespace cutcp::test
