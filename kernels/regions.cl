// What all kernels do alike: find a region, find the bins around it, and store its points.
// Positions are in lattice spacings from the region's centre, so its points lie at -3.5 to 3.5.

typedef struct Geometry Geometry;
typedef struct Physics Physics;

#define REGION_HALF ((real)(REGION_EDGE - 1) / 2)
#define TICK ((real)1 / TICKS_PER_SPACING)
#define BEYOND_ANY_CUTOFF 1e6f

// The parameters of every kernel that sums. `regions` lists indices, x fastest, into the layers of
// regions that hold the slab; a launch starts at entry `first_region`.
#define SUM_PARAMETERS                                                              \
  const Geometry geometry, const Physics physics, __constant char4 *neighbor_table, \
      __global const uint *restrict first_bin, __global const real4 *restrict bins, \
      __global const uint *restrict regions, __global real *restrict potential,     \
      const uint first_region, const uint end_region CANARY_PARAMETER

typedef struct {
  int3 corner;      // its first point in the lattice
  int home_cell;    // the cell that holds its centre, as an index into first_bin
  int3 home_ticks;  // from its centre to that cell's
} Region;

// The bins of one cell.
typedef struct {
  uint bin, end;
  real3 center;
} BinRange;

INLINE int3 region_corner(const Geometry geometry, uint index) {
  const uint row = index / geometry.regions_x;
  return REGION_EDGE * (int3)(index % geometry.regions_x, row % geometry.regions_y,
                              row / geometry.regions_y + geometry.first_plane / REGION_EDGE);
}

INLINE Region locate_region(const Geometry geometry, uint index) {
  Region region;
  region.corner = region_corner(geometry, index);
  const int3 center = (region.corner + REGION_EDGE / 2) * TICKS_PER_SPACING;
  const int3 home = center / geometry.cell_ticks;
  region.home_ticks = home * geometry.cell_ticks + geometry.cell_ticks / 2 - center;
  const int3 cell =
      home - (int3)(geometry.first_cell_x, geometry.first_cell_y, geometry.first_cell_z);
  region.home_cell = (cell.z * geometry.cells_y + cell.y) * geometry.cells_x + cell.x;
  return region;
}

INLINE real square_length(real3 v) {
  return v.x * v.x + (v.y * v.y + v.z * v.z);
}

// The squared distance from a position to a box around the origin.
INLINE real distance2_to_box(real3 position, real3 half_edges) {
  return square_length(fmax(fabs(position) - half_edges, (real)0));
}

// Finds the bins of the cell at `offset` from the region's home. It takes pointers because rusticl
// would copy these structures byte by byte, in loops that count towards CUTS_LOOPS.
INLINE void find_bins(const Geometry* geometry, const Region* region, char4 offset,
                      __global const uint* first_bin, BinRange* range) {
  const int3 step = (int3)(offset.x, offset.y, offset.z);
  const int cell =
      region->home_cell + (step.z * geometry->cells_y + step.y) * geometry->cells_x + step.x;
  range->center = convert_real3(region->home_ticks + step * geometry->cell_ticks) * TICK;
  range->bin = first_bin[cell] - geometry->skipped_bins;
  range->end = first_bin[cell + 1] - geometry->skipped_bins;
}

// The neighbour table serves every alignment of regions and cells, so a cell may be out of this
// region's reach. Here it then has no bins.
INLINE BinRange neighbor_bins(const Geometry geometry, const Physics physics, const Region region,
                              char4 offset, __global const uint* first_bin) {
  BinRange range;
  find_bins(&geometry, &region, offset, first_bin, &range);
  const real3 both_halves = (real3)(REGION_HALF + geometry.cell_ticks * (TICK / 2));
  if (distance2_to_box(range.center, both_halves) >= physics.cutoff2) range.end = range.bin;
  return range;
}

// A region's points are numbered with x fastest.
INLINE int3 point_in_region(uint point) {
  return (int3)(point % REGION_EDGE, point / REGION_EDGE % REGION_EDGE,
                point / (REGION_EDGE * REGION_EDGE));
}

// Whether any point of a box that starts at lattice point `first` is in the slab.
INLINE bool meets_slab(const Geometry geometry, int3 first, int planes) {
  return first.x < geometry.points_x && first.y < geometry.points_y &&
         first.z < geometry.end_plane && first.z + planes > geometry.first_plane;
}

INLINE int index_in_slab(const Geometry geometry, int3 point) {
  return ((point.z - geometry.first_plane) * geometry.points_y + point.y) * geometry.points_x +
         point.x;
}

// Regions overhang the slab; the points outside it are dropped here.
INLINE void store_point(const Geometry geometry, __global real* potential, int3 point, real value) {
  if (meets_slab(geometry, point, 1)) potential[index_in_slab(geometry, point)] = value;
}

// Writes zeros to the regions that no atom reaches. A work-item takes a column along z.
__kernel void clear_regions(const Geometry geometry, __global const uint* regions,
                            __global real* potential, const uint first_region,
                            const uint end_region) {
  const uint columns = REGION_EDGE * REGION_EDGE;
  const uint entry = first_region + get_global_id(0) / columns;
  if (entry >= end_region) return;
  int3 point =
      region_corner(geometry, regions[entry]) + point_in_region(get_global_id(0) % columns);
  for (int z = 0; z < REGION_EDGE; ++z, ++point.z) store_point(geometry, potential, point, 0);
}
