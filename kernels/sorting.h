// What a sort needs to know to give a position its key, on the host or on a device. Both C++ and
// OpenCL C read this file. Lengths are in A.
#ifndef CUTCP_SORTING_H
#define CUTCP_SORTING_H

#ifdef __cplusplus
namespace cutcp {
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

enum {
  DIGIT_BITS = 8,
  DIGITS = 1 << DIGIT_BITS,  // also the entries in a tile, and the work-items in a group
  STRETCHES = 128,
};

// Boxes of one size, numbered with x fastest.
struct KeyGrid {
  double low[3], inverse_edges[3];
  int counts[3], unused;
};

// From a position to its place in a mesh's source or target. host/mesh/layout.hpp explains them.
struct MeshPlacing {
  double origin[3], gradients[3][3];
  double first[3];                      // the mesh point at which it starts
  double period[3], inverse_period[3];  // 0 with open boundaries
  int last_interval[3], points[3];
};

// Which images of an atom a direct sum takes. With open boundaries, the edges and normals are 0.
struct ImageSearch {
  double low[3], high[3];                      // the box that they lie in
  double low_fractions[3], high_fractions[3];  // likewise, in multiples of the edges
  double edges[3][3], normals[3][3];           // of the periodic cell
};

#ifdef __cplusplus
}  // namespace cutcp
#endif

#endif
