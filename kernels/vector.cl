// The kernel for CPUs: explicit vectors of 16, and no barriers.
//
// A work-item sums a whole region, a tile of 4 x 4 x TILE_Z points at a time:
//
//   cells --gather--> atoms that reach the region
//         --cull----> indices of those that reach the tile      lanes run over atoms
//         --accumulate: one vector for each plane of the tile   lanes run over points
//
//             lane   0  1  2  3     x ->
//                    4  5  6  7     y
//                    8  9 10 11     |
//                   12 13 14 15     v
//
// If more atoms reach a region than fit, they pass through in batches. Local memory is only
// scratch here: each work-item has a part of its own, which stays in its core's cache.
//
//   GROUP_SIZE   work-items in a group
//   CAPACITY     atoms in a batch: a multiple of 128
//   TILE_Z       planes in a tile: fewer waste fewer pairs, but share less work for each atom

enum {
  QUADRANTS = 4,  // of a region's 8 x 8 plane: one vector each
  // A float32 sum of this many terms stays within the bound even if all round the same way.
  RUN_LENGTH = 64,
  // Whole vectors are read and written at the ends of the lists.
  ROOM = CAPACITY + VECTOR_LANES,
};

#define LANE_X ((real16)(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3))
#define LANE_Y ((real16)(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3))
#define LANE_INDEX ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

typedef struct {
  real16 totals[QUADRANTS][REGION_EDGE];
  real16 lost[QUADRANTS][REGION_EDGE];
  real16 nearest2[QUADRANTS][REGION_EDGE];  // squared distance to the nearest of the near atoms
  real x[ROOM], y[ROOM], z[ROOM], charge[ROOM];
  real plane2[ROOM][TILE_Z];  // squared distance to each plane of the current tiles, in cutoffs
  int list[ROOM];
} Scratch;

// The compiler makes single instructions of these; fmin and fmax would also handle NaN.
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

// Unlike vload and vstore, which some runtimes split into scalars, these stay whole.
typedef real16 __attribute__((aligned(sizeof(real)))) unaligned_real16;
typedef int16 __attribute__((aligned(sizeof(int)))) unaligned_int16;
#define VECTOR_AT(pointer) (*(__local unaligned_real16*)(pointer))

// Squared distances along one axis from 16 positions to the interval center +- half_edge.
INLINE real16 gap2(real16 positions, real center, real half_edge) {
  const real16 offset = positions - center;
  const real16 gap = GREATER(GREATER(offset, -offset) - half_edge, (real16)0);
  return gap * gap;
}

// Appends the indices, counted from `first`, of the lanes whose value is under the limit.
INLINE int append_lanes_under(real16 values, real limit, int first, __local int* list, int length) {
#if defined(USE_AVX512) && !DOUBLE_PRECISION
  const int less_than = 1, current_rounding = 4;
  const ushort mask =
      __builtin_ia32_cmpps512_mask(values, (real16)limit, less_than, 0xffff, current_rounding);
  const int16 indices = first + LANE_INDEX;
  *(__local unaligned_int16*)(list + length) =
      __builtin_ia32_compresssi512_mask(indices, indices, mask);
  return length + __builtin_popcount(mask);
#else
  const union {
    real16 vector;
    real lanes[VECTOR_LANES];
  } each = {values};
#pragma unroll
  for (int lane = 0; lane < VECTOR_LANES; ++lane) {
    list[length] = first + lane;
    length += each.lanes[lane] < limit;
  }
  return length;
#endif
}

// ---- Gather ----

// Appends the bin's atoms that reach the region.
INLINE int gather_bin(const Physics physics, __global const real8* bin, real3 center,
                      __local Scratch* scratch, int atoms) {
  const real16 x = (real16)(bin[0] + center.x, (real8)0);
  const real16 y = (real16)(bin[1] + center.y, (real8)0);
  const real16 z = (real16)(bin[2] + center.z, (real8)0);
  const real16 charge = (real16)(bin[3], (real8)0);
  const real16 distance2 =
      gap2(x, 0, REGION_HALF) + gap2(y, 0, REGION_HALF) + gap2(z, 0, REGION_HALF);
  const real16 tested = charge != 0 ? distance2 : (real16)physics.cutoff2;
#if defined(USE_AVX512) && !DOUBLE_PRECISION
  const int less_than = 1, current_rounding = 4;
  const ushort mask = __builtin_ia32_cmpps512_mask(tested, (real16)physics.cutoff2, less_than,
                                                   0xffff, current_rounding);
  VECTOR_AT(scratch->x + atoms) = __builtin_ia32_compresssf512_mask(x, x, mask);
  VECTOR_AT(scratch->y + atoms) = __builtin_ia32_compresssf512_mask(y, y, mask);
  VECTOR_AT(scratch->z + atoms) = __builtin_ia32_compresssf512_mask(z, z, mask);
  VECTOR_AT(scratch->charge + atoms) = __builtin_ia32_compresssf512_mask(charge, charge, mask);
  return atoms + __builtin_popcount(mask);
#else
  const union {
    real8 vectors[5];
    real lanes[5][BIN_DEPTH];
  } each = {{x.lo, y.lo, z.lo, charge.lo, tested.lo}};
#pragma unroll
  for (int lane = 0; lane < BIN_DEPTH; ++lane) {
    scratch->x[atoms] = each.lanes[0][lane];
    scratch->y[atoms] = each.lanes[1][lane];
    scratch->z[atoms] = each.lanes[2][lane];
    scratch->charge[atoms] = each.lanes[3][lane];
    atoms += each.lanes[4][lane] < physics.cutoff2;
  }
  return atoms;
#endif
}

// ---- Cull ----

// Lists the atoms that are nearer to a box than the root of `limit2`.
INLINE int cull(real3 center, real3 half_edges, real limit2, __local Scratch* scratch, int atoms) {
  int length = 0;
  for (int first = 0; first < atoms; first += VECTOR_LANES) {
    const real16 distance2 = gap2(VECTOR_AT(scratch->x + first), center.x, half_edges.x) +
                             gap2(VECTOR_AT(scratch->y + first), center.y, half_edges.y) +
                             gap2(VECTOR_AT(scratch->z + first), center.z, half_edges.z);
    length = append_lanes_under(distance2, limit2, first, scratch->list, length);
  }
  return length;
}

INLINE int3 quadrant_corner(int quadrant) {
  return (int3)(quadrant % 2 * 4, quadrant / 2 * 4, 0);
}

// ---- Exclude ----

INLINE void find_nearest(const Physics physics, __local Scratch* scratch, int atoms) {
  const int near_atoms = cull(0, REGION_HALF, physics.exclusion2, scratch, atoms);
  for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
    const real3 corner = convert_real3(quadrant_corner(quadrant)) - REGION_HALF;
    for (int n = 0; n < near_atoms; ++n) {
      const int atom = scratch->list[n];
      const real16 dx = scratch->x[atom] - (corner.x + LANE_X);
      const real16 dy = scratch->y[atom] - (corner.y + LANE_Y);
#pragma unroll
      for (int plane = 0; plane < REGION_EDGE; ++plane) {
        const real dz = scratch->z[atom] - (corner.z + plane);
        const real16 r2 = dx * dx + dy * dy + dz * dz;
        scratch->nearest2[quadrant][plane] = LESSER(r2, scratch->nearest2[quadrant][plane]);
      }
    }
  }
}

// ---- Accumulate ----

// With lengths in cutoffs and u = min(r^2, 1), a term is q (1 - u)^2 / sqrt(u): zero out of range,
// with no branch. The last Newton step shares its product with the term, and leaves its factor of
// one half to the end.
#define TERM_SCALE ((real)(NEWTON_STEPS > 0 ? 0.5f : 1.0f))

INLINE real16 add_terms(real16 sums, real16 r2, real charge) {
  const real16 u = LESSER(r2, (real16)1);
  real16 inverse_r = estimate_rsqrt16(u);
  for (int step = 1; step < NEWTON_STEPS; ++step) inverse_r = NEWTON_STEP(inverse_r, u);
  const real16 r = u * inverse_r;
  const real16 weight = charge - charge * u;
  if (NEWTON_STEPS == 0) return sums + weight * (inverse_r - r);
  return sums + (weight * (inverse_r - r)) * (3 - r * inverse_r);
}

INLINE void measure_planes(const Physics physics, real first_z, __local Scratch* scratch,
                           int atoms) {
  for (int atom = 0; atom < atoms; ++atom) {
#pragma unroll
    for (int plane = 0; plane < TILE_Z; ++plane) {
      const real dz = (scratch->z[atom] - (first_z + plane)) * physics.to_cutoffs;
      scratch->plane2[atom][plane] = dz * dz;
    }
  }
}

INLINE void accumulate(const Physics physics, real3 corner, int quadrant, int first_plane,
                       __local Scratch* scratch, int listed) {
  const real16 points_x = corner.x + LANE_X;
  const real16 points_y = corner.y + LANE_Y;
  const real scale2 = physics.to_cutoffs * physics.to_cutoffs;
  for (int first = 0; first < listed; first += RUN_LENGTH) {
    real16 sums[TILE_Z];
#pragma unroll
    for (int plane = 0; plane < TILE_Z; ++plane) sums[plane] = 0;
    const int end = LESSER(first + RUN_LENGTH, listed);
    for (int n = first; n < end; ++n) {
      const int atom = scratch->list[n];
      const real16 dx = scratch->x[atom] - points_x;
      const real16 dy = scratch->y[atom] - points_y;
      const real16 column2 = (dx * dx + dy * dy) * scale2;
#pragma unroll
      for (int plane = 0; plane < TILE_Z; ++plane) {
        sums[plane] =
            add_terms(sums[plane], column2 + scratch->plane2[atom][plane], scratch->charge[atom]);
      }
    }
#pragma unroll
    for (int plane = 0; plane < TILE_Z; ++plane) {
      ADD_COMPENSATED(real16, scratch->totals[quadrant][first_plane + plane],
                      scratch->lost[quadrant][first_plane + plane], sums[plane]);
    }
  }
}

INLINE void sum_batch(const Geometry geometry, const Physics physics, const Region region,
                      __local Scratch* scratch, int atoms) {
  // The lanes past the last atom are beyond every cutoff.
  VECTOR_AT(scratch->x + atoms) = 1e6f;
  VECTOR_AT(scratch->y + atoms) = 0;
  VECTOR_AT(scratch->z + atoms) = 0;
  find_nearest(physics, scratch, atoms);
  const real3 tile_half = (real3)(3, 3, TILE_Z - 1) / 2;
  for (int plane = 0; plane < REGION_EDGE; plane += TILE_Z) {
    measure_planes(physics, plane - REGION_HALF, scratch, atoms);
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      const int3 tile = quadrant_corner(quadrant) + (int3)(0, 0, plane);
      if (!meets_slab(geometry, region.corner + tile, TILE_Z)) continue;
      const real3 corner = convert_real3(tile) - REGION_HALF;
      const int listed = cull(corner + tile_half, tile_half, physics.cutoff2, scratch, atoms);
      accumulate(physics, corner, quadrant, plane, scratch, listed);
    }
  }
}

// ---- Store ----

INLINE void store_region(const Geometry geometry, const Physics physics, const Region region,
                         __local Scratch* scratch, __global real* potential) {
  for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
    for (int plane = 0; plane < REGION_EDGE; ++plane) {
      __local real16* values = &scratch->totals[quadrant][plane];
      *values = scratch->nearest2[quadrant][plane] < physics.exclusion2
                    ? (real16)physics.excluded_value
                    : *values * (physics.inverse_cutoff * TERM_SCALE);
      const int3 corner = region.corner + quadrant_corner(quadrant);
#pragma unroll
      for (int lane = 0; lane < VECTOR_LANES; ++lane) {
        store_point(geometry, potential, corner + (int3)(lane % 4, lane / 4, plane),
                    ((__local real*)values)[lane]);
      }
    }
  }
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_vector(SUM_PARAMETERS) {
  __local Scratch scratches[GROUP_SIZE];
  __local Scratch* scratch = &scratches[get_local_id(0)];
  if (first_region + get_global_id(0) >= end_region) return;
  const Region region = locate_region(geometry, regions[first_region + get_global_id(0)]);

  for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
    for (int plane = 0; plane < REGION_EDGE; ++plane) {
      scratch->totals[quadrant][plane] = 0;
      scratch->lost[quadrant][plane] = 0;
      scratch->nearest2[quadrant][plane] = physics.cutoff2;
    }
  }

  int entry = 0;
  BinRange cell = {0, 0, (real3)0};
  while (entry < geometry.neighbors || cell.bin < cell.end) {
    int atoms = 0;
    while (atoms + BIN_DEPTH <= CAPACITY) {
      if (cell.bin < cell.end) {
        __global const real* bin = bins + (size_t)cell.bin++ * BIN_VALUES;
        atoms = gather_bin(physics, (__global const real8*)bin, cell.center, scratch, atoms);
      } else if (entry < geometry.neighbors) {
        cell = neighbor_bins(geometry, physics, region, neighbor_table[entry++], first_bin);
      } else {
        break;
      }
    }
    sum_batch(geometry, physics, region, scratch, atoms);
  }
  store_region(geometry, physics, region, scratch, potential);
  CHECK_CANARY();
}
