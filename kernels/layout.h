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
  WHOLE_SHARE = 65535,     // pb: a share of 1, as a ushort
  SAMPLE_STRIDE = 1021,    // statistics: a prime, so that it follows no crystal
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

// A box of the Poisson-Boltzmann solver, or one of its coarser levels. pb_nodes.cl draws it.
struct Nodes {
  int count[3];    // with those on the faces
  int row, plane;  // both odd: node (i, j, k) has the number i + j * row + k * plane
  int first[2];    // where an array's red values start, and its black ones
  int size;        // of an array
};

// The host fills the structs below in float64, and rounds them to the device's precision.
#ifdef __cplusplus
#define real double
#endif

// For the kernels that sum regions.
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

// For direct.cl. Lengths are in A.
struct DirectConstants {
  real corner[3], cell_length, row_width;  // of the cells
  real padded_reach;                       // leaves room for rounding in the search of the cells
  real reach2, inverse_reach2, on_atom2;
  real rate;                              // the inverse of the Debye length, or of sqrt(2) sigma
  real on_atom_potential, on_atom_slope;  // of the factor's term
#ifdef OFFSET_DEGREE
  real factor[FACTOR_DEGREE + 1];
  real offset[OFFSET_DEGREE + 1];
#endif
};

// For convolve.cl. host/mesh/spectrum.hpp explains the formula.
struct SpectrumConstants {
  real steps[9];    // the wave vector of each axis of the mesh, in steps of the table
  real screening2;  // likewise
  real scale;
  real zero_wave;
  real table_end;
  real gaussians;
};

// For pb_surface.cl. Lengths are in A, from the low corner of the cells that hold the atoms.
struct Surface {
  real origin[3], spacing;  // of the box
  real cell_edge;
  real probe, ion;  // their radii
  real far;         // a gap from the atoms at which a node and its edges surely lie in salt water
  real dots_per_area;
  real solute, solvent;  // their dielectric constants
  real smooth;           // 1 or 0
};

// For pb_newton.cl: an edge's dielectric constant is base + slope * its stored share, and a node's
// ions add screening * its stored share * sinh(beta * u) / beta. With a beta of 0 that is linear.
struct Medium {
  real base, slope;
  real screening, beta;
};

#ifdef __cplusplus
#undef real
}  // namespace cutcp
#endif

#endif
