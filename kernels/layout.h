// The data layout that the host and the kernels share. Both C++ and OpenCL C read this file.
//
// Space is cut twice, and both cuts are anchored at the lattice's origin:
//
//   regions   8 x 8 x 8 lattice points: the unit of work
//   cells     cubes, 4 A long unless that makes too many neighbours: the unit of lookup
//
// A cell's atoms lie in consecutive bins: its own, then as many spill bins as it needs.
//
//   first_bin   | 0 | 1 | 1 | 3 | ...      cell c owns bins first_bin[c] up to first_bin[c + 1]
//   one bin     | x y z q | x y z q | ... 8 atoms |      a charge of 0 ends the bin
//
// Positions are in lattice spacings, from the centre of the cell. Cells are a whole number of
// ticks long, so the step from a cell to a region is exact, however far both are from the origin.
#ifndef CUTCP_LAYOUT_H
#define CUTCP_LAYOUT_H

#ifdef __cplusplus
namespace cutcp {
#endif

enum {
  BIN_DEPTH = 8,
  BIN_VALUES = 4 * BIN_DEPTH,
  REGION_EDGE = 8,
  REGION_POINTS = REGION_EDGE * REGION_EDGE * REGION_EDGE,
  MAX_NEIGHBORS = 11 * 11 * 11,
  TICKS_PER_SPACING = 512,

  SUBREGION_POINTS = 128,  // classic: the points of a full work-group
  CACHED_BINS = 32,        // classic: the bins in local memory at a time
  MAX_TEAM_SIZE = 32,      // tiled: the work-items that share a tile
  LISTED_BINS = 384,       // tiled: the most bins that go into one batch
  REDUCED_BYTES = 16384,   // tiled: how much of its sums a work-group adds up at a time
  VECTOR_WIDTH = 16,       // vector: a 4 x 4 plane of points
};

// Where a slab, some z-planes of the lattice, lies among the regions and the cells.
struct Geometry {
  int points_x, points_y;
  int first_plane, end_plane;
  int regions_x, regions_y;
  int cells_x, cells_y;
  int first_cell_x, first_cell_y, first_cell_z;  // the cell that first_bin[0] describes
  int cell_ticks;                                // a cell's length
  int neighbors;                                 // entries in the neighbour table
  unsigned int skipped_bins;                     // those of the cells below the slab's reach
};

#ifdef __cplusplus
template <class real>
#endif
struct Physics {
  real cutoff2;         // squared, in spacings
  real exclusion2;      // squared, in spacings
  real to_cutoffs;      // one spacing, in cutoffs
  real inverse_cutoff;  // in 1/A: turns a sum over lengths in cutoffs into e/A
  real excluded_value;
#ifdef OFFSET_DEGREE  // near.cl
  real factor[FACTOR_DEGREE + 1];
  real offset[OFFSET_DEGREE + 1];
#endif
};

#ifdef __cplusplus
}  // namespace cutcp
#endif

#endif
