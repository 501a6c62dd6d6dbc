// The mesh sums the smooth part of a potential, as in particle-mesh Ewald (PME). It has three
// steps, each with a file of its own:
//
//   spread.cl        atoms --> charges on the mesh
//   convolve.cl      charges --> waves --> potentials on the mesh
//   interpolate.cl   potentials on the mesh --> a slab of a map, or the values at points
//
// This file has what they share. host/mesh/layout.hpp says where the mesh lies. A mesh is stored
// with x fastest, and has a multiple of 8 points along each axis. Every sum has a fixed order.
// The host defines:
//
//   IN_GROUPS        1 for a GPU, whose groups of 64 work-items share local memory;
//                    0 for a CPU, where one work-item does the work of such a group with vectors
//   SUB_GROUP_SIZE   the lanes to ask for, where more would leave each too few registers

// The work-items that share a row of the mesh or of the lattice.
#define ROW_ITEMS (IN_GROUPS ? 32 : 1)

#if IN_GROUPS && defined(SUB_GROUP_SIZE)
#define MESH_GROUP \
  __attribute__((reqd_work_group_size(64, 1, 1), intel_reqd_sub_group_size(SUB_GROUP_SIZE)))
#elif IN_GROUPS
#define MESH_GROUP __attribute__((reqd_work_group_size(64, 1, 1)))
#else
#define MESH_GROUP __attribute__((reqd_work_group_size(1, 1, 1)))
#endif

// A B-spline of order 8 is a polynomial of degree 7 for each of the 8 mesh points that it touches.
// These are the coefficients of one power, from the highest down.
INLINE real8 spline_coefficients(int n) {
  const real8 whole = n == 0   ? (real8)(-1, 7, -21, 35, -35, 21, -7, 1)
                      : n == 1 ? (real8)(7, -42, 105, -140, 105, -42, 7, 0)
                      : n == 2 ? (real8)(-21, 84, -105, 0, 105, -84, 21, 0)
                      : n == 3 ? (real8)(35, 0, -315, 560, -315, 0, 35, 0)
                      : n == 4 ? (real8)(-35, -280, 665, 0, -665, 280, 35, 0)
                      : n == 5 ? (real8)(21, 504, 315, -1680, 315, 504, 21, 0)
                      : n == 6 ? (real8)(-7, -392, -1715, 0, 1715, 392, 7, 0)
                               : (real8)(1, 120, 1191, 2416, 1191, 120, 1, 0);
  return whole * ((real)1 / 5040);
}

// The weights of the 8 mesh points that a position touches, `f` of the way along its interval.
INLINE real8 spline(real f) {
  real8 weights = spline_coefficients(0);
#pragma unroll
  for (int n = 1; n < 8; ++n) weights = weights * f + spline_coefficients(n);
  return weights;
}

// Their derivatives by f.
INLINE real8 spline_slopes(real f) {
  real8 slopes = 7 * spline_coefficients(0);
#pragma unroll
  for (int n = 1; n < 7; ++n) slopes = slopes * f + (real)(7 - n) * spline_coefficients(n);
  return slopes;
}

// A vector whose elements a loop can index.
typedef union {
  real8 all;
  real each[8];
} Eight;

INLINE real sum_of_eight(real8 values) {
  const real4 four = values.lo + values.hi;
  const real2 two = four.lo + four.hi;
  return two.x + two.y;
}
