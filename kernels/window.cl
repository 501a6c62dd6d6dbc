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
//   WINDOW_0 ... 7   whole numbers, in parts of WINDOW_UNIT; host/mesh/window.hpp explains them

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

// The window is a polynomial of degree 7 for each of the 8 mesh points that it touches. These are
// the coefficients of one power, from the highest down.
INLINE real8 window_coefficients(int n) {
  const real8 whole = n == 0   ? (real8)(WINDOW_0)
                      : n == 1 ? (real8)(WINDOW_1)
                      : n == 2 ? (real8)(WINDOW_2)
                      : n == 3 ? (real8)(WINDOW_3)
                      : n == 4 ? (real8)(WINDOW_4)
                      : n == 5 ? (real8)(WINDOW_5)
                      : n == 6 ? (real8)(WINDOW_6)
                               : (real8)(WINDOW_7);
  return whole * ((real)1 / WINDOW_UNIT);
}

// The weights of the 8 mesh points that a position touches, `f` of the way along its interval.
INLINE real8 window(real f) {
  real8 weights = window_coefficients(0);
#pragma unroll
  for (int n = 1; n < 8; ++n) weights = weights * f + window_coefficients(n);
  return weights;
}

// Their derivatives by f.
INLINE real8 window_slopes(real f) {
  real8 slopes = 7 * window_coefficients(0);
#pragma unroll
  for (int n = 1; n < 7; ++n) slopes = slopes * f + (real)(7 - n) * window_coefficients(n);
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
