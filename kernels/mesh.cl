// The smooth part of a full-range potential. host/mesh/layout.hpp says where the mesh lies.
//
//   atoms --weigh--> their B-spline weights
//         --spread--> charges on the mesh
//         --transform along z, y, x--> waves --scale--> waves --transform back--> potentials
//         --interpolate along z and y--> a row of the mesh for each row of the lattice
//         --add, interpolating along x--> the slab, which holds the near part
//
// A mesh is stored with x fastest, in segments of 8 points. That is also the width of a spline, so
// most of the work is on vectors of 8. Every value is gathered by one work-item in a fixed order.
// Each kernel's first parameter is its number of work-items.

// The weights of the 8 mesh points that a position touches, `f` of the way along its interval.
INLINE real8 spline(real f) {
  real8 w = (real8)(-1, 7, -21, 35, -35, 21, -7, 1);
  w = w * f + (real8)(7, -42, 105, -140, 105, -42, 7, 0);
  w = w * f + (real8)(-21, 84, -105, 0, 105, -84, 21, 0);
  w = w * f + (real8)(35, 0, -315, 560, -315, 0, 35, 0);
  w = w * f + (real8)(-35, -280, 665, 0, -665, 280, 35, 0);
  w = w * f + (real8)(21, 504, 315, -1680, 315, 504, 21, 0);
  w = w * f + (real8)(-7, -392, -1715, 0, 1715, 392, 7, 0);
  w = w * f + (real8)(1, 120, 1191, 2416, 1191, 120, 1, 0);
  return w * ((real)1 / 5040);
}

// ---- Spread ----

// An atom's weights along x cover its own segment and the next.
typedef struct {
  real x[16];
  real y[8];
  real z[8];  // times the charge
} Weights;

// An atom is its place in its segment, its fractions along y and z, and its charge.
__kernel void weigh_atoms(const uint items, __global const real4* atoms,
                          __global Weights* weights) {
  if (get_global_id(0) >= items) return;
  const real4 atom = atoms[get_global_id(0)];
  __global Weights* own = weights + get_global_id(0);
  const int interval = min((int)atom.x, 7);
  vstore16((real16)0, 0, own->x);
  vstore8(spline(atom.x - interval), 0, own->x + interval);
  vstore8(spline(atom.y), 0, own->y);
  vstore8(spline(atom.z) * atom.w, 0, own->z);
}

// A work-item fills a segment. The atoms that reach it lie in that segment and the one before, of
// 8 x 8 rows. Segment s holds the atoms from first_atom[s] up to first_atom[s + 1].
__kernel void spread_atoms(const uint items, const int segments, const int rows,
                           __global const uint* restrict first_atom,
                           __global const Weights* restrict weights,
                           __global real8* restrict mesh) {
  const uint item = get_global_id(0);
  if (item >= items) return;
  const int x = item % segments, y = item / segments % rows, z = item / segments / rows;
  real8 total = 0;
  for (int dz = 0; dz <= min(z, 7); ++dz) {
    real8 sum = 0;
    for (int dy = 0; dy <= min(y, 7); ++dy) {
      const uint segment = item - (dz * rows + dy) * segments;
      const uint first_own = first_atom[segment], end = first_atom[segment + 1];
      for (uint n = first_atom[segment - (x > 0)]; n < end; ++n) {
        __global const Weights* atom = weights + n;
        sum += ((__global const real8*)atom->x)[n < first_own] * (atom->y[dy] * atom->z[dz]);
      }
    }
    total += sum;
  }
  mesh[item] = total;
}

// ---- Convolve ----

// Multiplies by a matrix along the slowest axis, and makes that axis the fastest:
//
//   out[line][to] = the sum over `from` of in[from][line] * matrix[from][to]
//
// A mesh is short enough that this costs less than the near part, even with no fast transform, and
// it never touches the padding. A work-item takes a strip of 8 lines, and a segment of each.
__kernel void transform_axis(const uint items, const uint first_strip, const uint strips,
                             const uint length, const uint segments,
                             __global const real8* restrict matrices, const uint matrix,
                             __global const real8* restrict in, __global real8* restrict out) {
  if (get_global_id(0) >= items) return;
  const uint segment = (uint)get_global_id(0) % segments;
  const size_t strip = first_strip + (uint)get_global_id(0) / segments;
  real8 sums[8];
#pragma unroll
  for (int line = 0; line < 8; ++line) sums[line] = 0;
#pragma unroll 4
  for (uint from = 0; from < length; ++from) {
    const real8 factors = matrices[matrix + from * segments + segment];
    const real8 values = in[(size_t)from * strips + strip];
    sums[0] += values.s0 * factors;
    sums[1] += values.s1 * factors;
    sums[2] += values.s2 * factors;
    sums[3] += values.s3 * factors;
    sums[4] += values.s4 * factors;
    sums[5] += values.s5 * factors;
    sums[6] += values.s6 * factors;
    sums[7] += values.s7 * factors;
  }
#pragma unroll
  for (int line = 0; line < 8; ++line) out[(8 * strip + line) * segments + segment] = sums[line];
}

// Turns the 8 products of waves along the axes, (+-x, +-y, +-z), into the 8 plane waves that they
// make up, or back. Bit 0 of an element's number is the sign of x, bit 1 of y and bit 2 of z.
INLINE real8 mix_signs(real8 v) {
  return (v.s10325476 + v.s23016745 + v.s45670123 - v.s76543210) * (real)0.5;
}

// A work-item takes the 8 waves that differ only in their signs.
__kernel void scale_waves(const uint items, const uint period_x, const uint period_y,
                          const uint period_z, __global const real4* restrict spectrum,
                          __global real* restrict waves) {
  const uint item = get_global_id(0);
  if (item >= items) return;
  const uint waves_x = period_x / 2 + 1, waves_y = period_y / 2 + 1;
  const uint x = item % waves_x, y = item / waves_x % waves_y, z = item / waves_x / waves_y;
  size_t places[8];
  real values[8];
#pragma unroll
  for (int signs = 0; signs < 8; ++signs) {
    const size_t plane = signs & 4 && z > 0 ? period_z - z : z;
    const size_t row = plane * period_y + (signs & 2 && y > 0 ? period_y - y : y);
    places[signs] = row * period_x + (signs & 1 && x > 0 ? period_x - x : x);
    values[signs] = waves[places[signs]];
  }
  const real4 factors = spectrum[item];
  vstore8(mix_signs(mix_signs(vload8(0, values)) * (real8)(factors, factors.s3210)), 0, values);
#pragma unroll
  for (int signs = 0; signs < 8; ++signs) waves[places[signs]] = values[signs];
}

// ---- Interpolate ----

typedef struct {
  // How far a step along each axis of the lattice moves along each of the mesh. 2^64 is the whole
  // of that axis, so a sum of steps is exact, and wraps around a periodic cell by itself.
  ulong steps[3][3];
  uint intervals[3];
  uint target_x, target_y;  // the mesh points along x and y
  uint points_x, points_y, first_plane;
} LatticeOnMesh;

typedef struct {
  uint first;  // of the 8 mesh points
  real8 weights;
} Stencil;

INLINE Stencil stencil_along(const LatticeOnMesh* lattice, int axis, uint i, uint row) {
  const uint j = row % lattice->points_y, k = row / lattice->points_y + lattice->first_plane;
  const ulong share =
      lattice->steps[axis][0] * i + lattice->steps[axis][1] * j + lattice->steps[axis][2] * k;
  const ulong place = (share >> 16) * lattice->intervals[axis];
  const Stencil stencil = {place >> 48, spline((uint)(place >> 16) * (real)0x1p-32f)};
  return stencil;
}

// Interpolates 8 mesh points along x, from `first_x` on, to the y and z of a lattice point.
INLINE real8 along_y_and_z(const LatticeOnMesh* lattice, uint i, uint row, uint first_x,
                           __global const real* mesh) {
  const Stencil y = stencil_along(lattice, 1, i, row), z = stencil_along(lattice, 2, i, row);
  real weights_y[8], weights_z[8];
  vstore8(y.weights, 0, weights_y);
  vstore8(z.weights, 0, weights_z);
  real8 total = 0;
#pragma unroll
  for (int dz = 0; dz < 8; ++dz) {
    __global const real* corner =
        mesh + ((size_t)(z.first + dz) * lattice->target_y + y.first) * lattice->target_x + first_x;
    real8 sum = 0;
#pragma unroll
    for (int dy = 0; dy < 8; ++dy)
      sum += vload8(0, corner + dy * lattice->target_x) * weights_y[dy];
    total += sum * weights_z[dz];
  }
  return total;
}

// The near part has marked the excluded points with infinity.
INLINE void add_point(real8 terms, real level, real excluded_value, __global real* point) {
  const real4 four = terms.lo + terms.hi;
  *point =
      isinf(*point) ? excluded_value : *point + ((four.x + four.y) + (four.z + four.w) + level);
}

// A work-item makes a segment of a row.
__kernel void interpolate_rows(const uint items, const LatticeOnMesh lattice,
                               __global const real* restrict mesh, __global real8* restrict rows) {
  const uint item = get_global_id(0), segments = lattice.target_x / 8;
  if (item >= items) return;
  rows[item] = along_y_and_z(&lattice, 0, item / segments, item % segments * 8, mesh);
}

// A work-item takes a point of the slab.
__kernel void add_from_rows(const uint items, const LatticeOnMesh lattice, const real level,
                            const real excluded_value, __global const real* restrict rows,
                            __global real* restrict potential) {
  const uint item = get_global_id(0), row = item / lattice.points_x;
  if (item >= items) return;
  const Stencil x = stencil_along(&lattice, 0, item % lattice.points_x, row);
  const real8 values = vload8(0, rows + (size_t)row * lattice.target_x + x.first);
  add_point(values * x.weights, level, excluded_value, potential + item);
}

// The same in one step, for a cell whose first edge is turned away from x.
__kernel void add_from_mesh(const uint items, const LatticeOnMesh lattice, const real level,
                            const real excluded_value, __global const real* restrict mesh,
                            __global real* restrict potential) {
  const uint item = get_global_id(0), i = item % lattice.points_x, row = item / lattice.points_x;
  if (item >= items) return;
  const Stencil x = stencil_along(&lattice, 0, i, row);
  add_point(along_y_and_z(&lattice, i, row, x.first, mesh) * x.weights, level, excluded_value,
            potential + item);
}
