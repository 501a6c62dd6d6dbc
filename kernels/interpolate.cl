// The mesh's third step: its potentials are interpolated to a slab of a lattice, or to points.
//
// A slab is reached one axis at a time, which takes about 13 multiply-adds a point in place of 512:
//
//   mesh --along z--> a plane of the mesh for each plane of the slab
//        --along y--> a row of the mesh for each row of the slab
//        --along x--> the slab
//
// That needs a cell whose first edge runs along x, and whose second lies in the xy plane. Any
// slant is allowed.

// ---- To a slab ----

// Mirrors SlabOnMesh in host/mesh/device_mesh.cpp.
typedef struct {
  // How far a step along each axis of the lattice moves along each of the mesh. 2^64 is the whole
  // of that axis, so a sum of steps is exact, and wraps around a periodic cell by itself.
  // It is flat because rusticl gets the size of an argument with nested arrays wrong.
  ulong steps[9];
  uint intervals[3];
  uint mesh_x, mesh_y;
  uint points_x, points_y, first_plane, planes;
  uint has_near_part;  // else the slab holds nothing yet
} SlabOnMesh;

typedef struct {
  uint first;  // of the 8 mesh points
  Eight weights;
} Stencil;

// For point (i, j, k) of the slab.
INLINE Stencil stencil_along(const SlabOnMesh* slab, int axis, uint i, uint j, uint k) {
  const ulong share = slab->steps[3 * axis] * i + slab->steps[3 * axis + 1] * j +
                      slab->steps[3 * axis + 2] * (k + slab->first_plane);
  const ulong place = (share >> 12) * slab->intervals[axis];
#if DOUBLE_PRECISION
  const real fraction = (long)(place & ((1UL << 52) - 1)) * 0x1p-52;
#else
  const real fraction = (int)(place >> 28 & 0xffffff) * 0x1p-24f;
#endif
  const Stencil stencil = {place >> 52, {window(fraction)}};
  return stencil;
}

// Mixes 8 rows, `stride` values apart, into one. The row's work-items take turns.
INLINE void mix_rows(const Stencil* stencil, uint item, uint length, size_t stride,
                     __global const real* in, __global real* out) {
#if IN_GROUPS
  typedef real4 Part;
#else
  typedef real8 Part;
#endif
  const uint part_values = sizeof(Part) / sizeof(real);
  in += stencil->first * stride;
  for (uint x = item % ROW_ITEMS * part_values; x < length; x += ROW_ITEMS * part_values) {
    Part sum = 0;
#pragma unroll
    for (int n = 0; n < 8; ++n) {
      sum += *(__global const Part*)(in + n * stride + x) * stencil->weights.each[n];
    }
    *(__global Part*)(out + x) = sum;
  }
}

__kernel MESH_GROUP void interpolate_z(const uint2 items, const SlabOnMesh slab,
                                       __global const real* restrict mesh,
                                       __global real* restrict planes) {
  const uint row = my_item(items) / ROW_ITEMS, y = row % slab.mesh_y, k = row / slab.mesh_y;
  if (k >= slab.planes) return;
  const Stencil stencil = stencil_along(&slab, 2, 0, 0, k);
  mix_rows(&stencil, my_item(items), slab.mesh_x, slab.mesh_x * slab.mesh_y, mesh + y * slab.mesh_x,
           planes + (size_t)row * slab.mesh_x);
}

__kernel MESH_GROUP void interpolate_y(const uint2 items, const SlabOnMesh slab,
                                       __global const real* restrict planes,
                                       __global real* restrict rows) {
  const uint row = my_item(items) / ROW_ITEMS, j = row % slab.points_y, k = row / slab.points_y;
  if (k >= slab.planes) return;
  const Stencil stencil = stencil_along(&slab, 1, 0, j, k);
  mix_rows(&stencil, my_item(items), slab.mesh_x, slab.mesh_x,
           planes + (size_t)k * slab.mesh_y * slab.mesh_x, rows + (size_t)row * slab.mesh_x);
}

// Mirrors PointValue in host/solver/close_points.cpp.
typedef struct {
  real value;
  uint plane, index_in_plane;
} PointValue;

// Stores the near part of the points that the host has summed.
__kernel MESH_GROUP void set_points(const uint2 items, const uint first_plane,
                                    const uint plane_points,
                                    __global const PointValue* restrict points,
                                    __global real* restrict potential) {
  if (my_item(items) >= items.y) return;
  __global const PointValue* point = points + my_item(items);
  potential[(point->plane - first_plane) * plane_points + point->index_in_plane] = point->value;
}

// The near part has marked the excluded points with infinity.
INLINE void add_to_point(const SlabOnMesh* slab, real smooth, real excluded_value,
                         __global real* point) {
  const real near = slab->has_near_part ? *point : 0;
  *point = near == INFINITY ? excluded_value : near + smooth;
}

// `level` is the potential of the wave 0, which would drown the others in a sum.
__kernel MESH_GROUP void interpolate_x(const uint2 items, const SlabOnMesh slab, const real level,
                                       const real excluded_value,
                                       __global const real* restrict rows,
                                       __global real* restrict potential) {
  const uint row = my_item(items) / ROW_ITEMS, j = row % slab.points_y, k = row / slab.points_y;
  if (k >= slab.planes) return;
  rows += (size_t)row * slab.mesh_x;
  potential += row * slab.points_x;
  for (uint i = my_item(items) % ROW_ITEMS; i < slab.points_x; i += ROW_ITEMS) {
    const Stencil x = stencil_along(&slab, 0, i, j, k);
    const real smooth = sum_of_eight(vload8(0, rows + x.first) * x.weights.all);
    add_to_point(&slab, smooth + level, excluded_value, potential + i);
  }
}

// Brings the next weight to the front. A loop over planes is not unrolled, since a compiler would
// then load all 512 mesh points at once, and indexing would move the weights out of registers.
INLINE real8 rotated(real8 weights) {
  return weights.s12345670;
}

// All three axes in one step, for a cell that is turned. A work-item takes one point.
__kernel MESH_GROUP void interpolate_turned(const uint2 items, const SlabOnMesh slab,
                                            const real level, const real excluded_value,
                                            __global const real* restrict mesh,
                                            __global real* restrict potential) {
  const uint point = my_item(items), row = point / slab.points_x;
  if (point >= items.y) return;
  const uint i = point % slab.points_x, j = row % slab.points_y, k = row / slab.points_y;
  const Stencil x = stencil_along(&slab, 0, i, j, k), y = stencil_along(&slab, 1, i, j, k),
                z = stencil_along(&slab, 2, i, j, k);
  real8 total = 0, z_weights = z.weights.all;
#pragma unroll 1
  for (int dz = 0; dz < 8; ++dz, z_weights = rotated(z_weights)) {
    __global const real* corner =
        mesh + ((size_t)(z.first + dz) * slab.mesh_y + y.first) * slab.mesh_x + x.first;
    real8 sum = 0;
#pragma unroll
    for (int dy = 0; dy < 8; ++dy) sum += vload8(0, corner + dy * slab.mesh_x) * y.weights.each[dy];
    total += sum * z_weights.s0;
  }
  add_to_point(&slab, sum_of_eight(total * x.weights.all) + level, excluded_value,
               potential + point);
}

// ---- To points ----

// Mirrors MeshPoint in host/mesh/device_mesh.hpp.
typedef struct {
  real fractions[3];  // of the way along its interval
  uint corner;        // the first of its 8 x 8 x 8 mesh points
} MeshPoint;

// A work-item takes a point. It writes the potential's derivatives along the mesh's three axes, and
// the potential.
__kernel MESH_GROUP void interpolate_points(const uint2 items, const uint mesh_x, const uint mesh_y,
                                            __global const real* restrict mesh,
                                            __global const MeshPoint* restrict points,
                                            __global real4* restrict values) {
  if (my_item(items) >= items.y) return;
  const MeshPoint point = points[my_item(items)];
  const Eight y = {window(point.fractions[1])}, y_slopes = {window_slopes(point.fractions[1])};
  real8 z = window(point.fractions[2]), z_slopes = window_slopes(point.fractions[2]);
  __global const real* corner = mesh + point.corner;
  // The slopes add up to zero only within rounding, so they are given differences to work on.
  const real middle = corner[(4 * mesh_y + 4) * mesh_x + 4];
  real8 total = 0, by_y = 0, by_z = 0;
#pragma unroll 1
  for (int dz = 0; dz < 8; ++dz, z = rotated(z), z_slopes = rotated(z_slopes)) {
    real8 sum = 0, sum_by_y = 0;
#pragma unroll
    for (int dy = 0; dy < 8; ++dy) {
      const real8 row = vload8(0, corner + (dz * mesh_y + dy) * mesh_x) - middle;
      sum += row * y.each[dy];
      sum_by_y += row * y_slopes.each[dy];
    }
    total += sum * z.s0;
    by_y += sum_by_y * z.s0;
    by_z += sum * z_slopes.s0;
  }
  const real8 x = window(point.fractions[0]);
  values[my_item(items)] =
      (real4)(sum_of_eight(total * window_slopes(point.fractions[0])), sum_of_eight(by_y * x),
              sum_of_eight(by_z * x), sum_of_eight(total * x) + middle);
}
