// The kernel for CPUs: explicit vectors of 16, and no barriers.
//
// A work-item sums a whole region. Its atoms stream past in batches of 8 bins, which stay in the
// core's first-level cache, and a set of a batch's atoms is a mask with a bit for each:
//
//   cells --gather--> a batch
//         --cull----> a mask for each tile of 4 x 4 x TILE_Z points    lanes run over atoms
//         --measure-> each atom's squared offsets along the three axes
//         --accumulate: one vector for each plane of a tile            lanes run over points
//
//             lane   0  1  2  3     x ->
//                    4  5  6  7     y
//                    8  9 10 11     |
//                   12 13 14 15     v
//
// Local memory is only scratch here: each work-item has a part of its own.
//
//   GROUP_SIZE   work-items in a group
//   TILE_Z       planes in a tile: fewer waste fewer pairs, but share less work for each atom

// The widest integer that the device is sure to have. A float32 sum of that many terms stays within
// the bound even if all round the same way.
typedef size_t Mask;

enum {
  BATCH_ATOMS = 8 * sizeof(Mask),
  QUADRANTS = 4,  // of a region's 8 x 8 plane: one vector each
  LAYERS = REGION_EDGE / TILE_Z,
};

// An atom's squared offsets, in cutoffs, from the region's 8 planes of points along each axis.
typedef struct {
  real4 x[2], y[2];
  real z[REGION_EDGE];
} Squares;

typedef struct {
  real16 totals[QUADRANTS][REGION_EDGE];
  real16 lost[QUADRANTS][REGION_EDGE];
  real16 nearest2[QUADRANTS][REGION_EDGE];  // of the near atoms; squared, in cutoffs
  real4 atoms[BATCH_ATOMS];
  Squares squares[BATCH_ATOMS];
} Scratch;

typedef struct {
  Mask tiles[QUADRANTS][LAYERS];
  Mask region;  // the atoms that reach any tile
  Mask near;    // those within the exclusion radius of one
} Culled;

// The first atom of a mask that is not empty. `mask &= mask - 1` removes it.
INLINE uint first_atom(Mask mask) {
  return popcount(~mask & (mask - 1));
}

// ---- Gather ----

// The walk through the neighbour table, and through each cell's bins.
typedef struct {
  int entry;
  BinRange cell;
} Cursor;

// Copies the next bins into the batch. Returns its number of slots, empty ones included.
INLINE int gather(Cursor* cursor, const Geometry geometry, const Physics physics,
                  const Region region, __constant char4* neighbor_table,
                  __global const uint* first_bin, __global const real4* bins,
                  __local Scratch* scratch) {
  int slots = 0;
  while (slots < BATCH_ATOMS) {
    if (cursor->cell.bin < cursor->cell.end) {
      __global const real16* from =
          (__global const real16*)(bins + (size_t)cursor->cell.bin++ * BIN_DEPTH);
      __local real16* to = (__local real16*)(scratch->atoms + slots);
      const real4 center = (real4)(cursor->cell.center, 0);
      to[0] = from[0] + (real16)(center, center, center, center);
      to[1] = from[1] + (real16)(center, center, center, center);
      slots += BIN_DEPTH;
    } else if (cursor->entry < geometry.neighbors) {
      cursor->cell =
          neighbor_bins(geometry, physics, region, neighbor_table[cursor->entry++], first_bin);
    } else {
      break;
    }
  }
  for (int slot = slots; slot % VECTOR_LANES != 0; ++slot) scratch->atoms[slot] = 0;
  return slots;
}

// ---- Cull ----

// Squared distances along one axis from 16 positions to `count` points that start at `first`.
INLINE real16 gap2(real16 positions, int first, int count) {
  const real16 below = (first - REGION_HALF) - positions;
  const real16 above = positions - (first + count - 1 - REGION_HALF);
  const real16 gap = greater16(greater16(below, above), 0);
  return gap * gap;
}

INLINE void cull(const Physics physics, int slots, __local const Scratch* scratch, Culled* culled) {
  for (int first = 0; first < slots; first += VECTOR_LANES) {
    __local const real16* atoms = (__local const real16*)(scratch->atoms + first);
    const real16 xz[2] = {(real16)(atoms[0].even, atoms[1].even),
                          (real16)(atoms[2].even, atoms[3].even)};
    const real16 yq[2] = {(real16)(atoms[0].odd, atoms[1].odd),
                          (real16)(atoms[2].odd, atoms[3].odd)};
    const real16 charge = (real16)(yq[0].odd, yq[1].odd);
    const real16 x = (real16)(xz[0].even, xz[1].even);
    const real16 y = (real16)(yq[0].even, yq[1].even);
    // Empty slots move beyond every cutoff.
    const real16 z = charge != 0 ? (real16)(xz[0].odd, xz[1].odd) : (real16)1e6f;

    const real16 distance2 =
        gap2(x, 0, REGION_EDGE) + gap2(y, 0, REGION_EDGE) + gap2(z, 0, REGION_EDGE);
    culled->region |= (Mask)lanes_under(distance2, physics.cutoff2) << first;
    culled->near |= (Mask)lanes_under(distance2, physics.exclusion2) << first;
#pragma unroll
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      const real16 column2 = gap2(x, quadrant % 2 * 4, 4) + gap2(y, quadrant / 2 * 4, 4);
#pragma unroll
      for (int layer = 0; layer < LAYERS; ++layer) {
        const real16 tile2 = column2 + gap2(z, layer * TILE_Z, TILE_Z);
        culled->tiles[quadrant][layer] |= (Mask)lanes_under(tile2, physics.cutoff2) << first;
      }
    }
  }
}

// ---- Measure ----

INLINE real8 square_offsets(real position, real scale) {
  const real8 offsets = (position - ((real8)(0, 1, 2, 3, 4, 5, 6, 7) - REGION_HALF)) * scale;
  return offsets * offsets;
}

INLINE void measure(const Physics physics, Mask atoms, __local Scratch* scratch) {
  for (; atoms != 0; atoms &= atoms - 1) {
    __local const real* atom = (__local const real*)&scratch->atoms[first_atom(atoms)];
    __local real8* squares = (__local real8*)&scratch->squares[first_atom(atoms)];
    const real x = atom[0], y = atom[1], z = atom[2];
    squares[0] = square_offsets(x, physics.to_cutoffs);
    squares[1] = square_offsets(y, physics.to_cutoffs);
    squares[2] = square_offsets(z, physics.to_cutoffs);
  }
}

// The squared distances within the plane from an atom to a quadrant's 16 columns of points.
INLINE real16 column_distances2(__local const Squares* squares, int quadrant) {
  const real4 x = squares->x[quadrant % 2];
  const real4 y = squares->y[quadrant / 2];
  return (real16)(x, x, x, x) + (real16)(y.xxxx, y.yyyy, y.zzzz, y.wwww);
}

// ---- Exclude ----

INLINE void find_nearest(Mask atoms, __local Scratch* scratch) {
  for (; atoms != 0; atoms &= atoms - 1) {
    __local const Squares* squares = &scratch->squares[first_atom(atoms)];
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      const real16 column2 = column_distances2(squares, quadrant);
      for (int plane = 0; plane < REGION_EDGE; ++plane) {
        __local real16* nearest2 = &scratch->nearest2[quadrant][plane];
        *nearest2 = lesser16(*nearest2, column2 + squares->z[plane]);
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
  const real16 u = lesser16(r2, 1);
  const real16 weight = charge - charge * u;
#if NEWTON_STEPS == 0 && !DOUBLE_PRECISION
  // A CPU's estimate is this good only where it is a square root and a division, which are slow.
  const real16 inverse_r = computed_rsqrt16(u);
  return sums + weight * (inverse_r - u * inverse_r);
#else
  real16 inverse_r = estimate_rsqrt16(u);
  for (int step = 1; step < NEWTON_STEPS; ++step) inverse_r = NEWTON_STEP(inverse_r, u);
  const real16 r = u * inverse_r;
  if (NEWTON_STEPS == 0) return sums + weight * (inverse_r - r);
  return sums + (weight * (inverse_r - r)) * (3 - r * inverse_r);
#endif
}

INLINE void accumulate(Mask atoms, int quadrant, int first_plane, __local Scratch* scratch) {
  real16 sums[TILE_Z];
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) sums[i] = 0;
  for (; atoms != 0; atoms &= atoms - 1) {
    __local const Squares* squares = &scratch->squares[first_atom(atoms)];
    const real charge = ((__local const real*)&scratch->atoms[first_atom(atoms)])[3];
    const real16 column2 = column_distances2(squares, quadrant);
#pragma unroll
    for (int i = 0; i < TILE_Z; ++i) {
      sums[i] = add_terms(sums[i], column2 + (squares->z + first_plane)[i], charge);
    }
  }
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) {
    ADD_COMPENSATED(real16, scratch->totals[quadrant][first_plane + i],
                    scratch->lost[quadrant][first_plane + i], sums[i]);
  }
}

INLINE int3 quadrant_corner(int quadrant) {
  return (int3)(quadrant % 2 * 4, quadrant / 2 * 4, 0);
}

INLINE void sum_batch(const Geometry geometry, const Physics physics, const Region region,
                      int slots, __local Scratch* scratch) {
  Culled culled = {0};
  cull(physics, slots, scratch, &culled);
  measure(physics, culled.region, scratch);
  find_nearest(culled.near, scratch);
#pragma unroll 1
  for (int tile = 0; tile < QUADRANTS * LAYERS; ++tile) {
    const int quadrant = tile / LAYERS, layer = tile % LAYERS;
    const int3 corner = region.corner + quadrant_corner(quadrant) + (int3)(0, 0, layer * TILE_Z);
    const Mask atoms = culled.tiles[quadrant][layer] & culled.region;
    if (atoms != 0 && meets_slab(geometry, corner, TILE_Z)) {
      accumulate(atoms, quadrant, layer * TILE_Z, scratch);
    }
  }
}

// ---- Store ----

INLINE void store_region(const Geometry geometry, const Physics physics, const Region region,
                         __local Scratch* scratch, __global real* potential) {
  const real exclusion2 = physics.exclusion2 * physics.to_cutoffs * physics.to_cutoffs;
  for (int plane = 0; plane < REGION_EDGE; ++plane) {
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      __local real16* values = &scratch->totals[quadrant][plane];
      *values = scratch->nearest2[quadrant][plane] < exclusion2
                    ? (real16)physics.excluded_value
                    : *values * (physics.inverse_cutoff * TERM_SCALE);
      for (int row = 0; row < 4; ++row) {
        const int3 first = region.corner + quadrant_corner(quadrant) + (int3)(0, row, plane);
        if (!meets_slab(geometry, first, 1)) continue;
        __global real* out = potential + index_in_slab(geometry, first);
#pragma unroll
        for (int x = 0; x < 4; ++x) {
          if (first.x + x < geometry.points_x) out[x] = ((__local real*)values)[4 * row + x];
        }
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
      scratch->nearest2[quadrant][plane] = 2;
    }
  }

  Cursor cursor = {0, {0, 0, (real3)0}};
  int slots;
  do {
    slots = gather(&cursor, geometry, physics, region, neighbor_table, first_bin, bins, scratch);
    sum_batch(geometry, physics, region, slots, scratch);
  } while (slots == BATCH_ATOMS);
  store_region(geometry, physics, region, scratch, potential);
  CHECK_CANARY();
}
