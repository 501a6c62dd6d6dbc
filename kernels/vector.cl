// The kernel for CPUs: explicit vectors of 16, and no barriers.
//
// A work-item sums a whole region. Its atoms stream past in batches that stay in the core's
// first-level cache, and a set of a batch's atoms is a mask with a bit for each:
//
//   cells --gather--> a few bins, and a mask of their atoms that reach the region
//         --measure-> a batch: those atoms' squared offsets along the three axes
//         --cull----> a mask for each tile of 4 x 4 x TILE_Z points    vectors run over atoms
//         --accumulate: one vector for each plane of a tile            vectors run over points
//
//          element   0  1  2  3     x ->
//                    4  5  6  7     y
//                    8  9 10 11     |
//                   12 13 14 15     v
//
// Local memory is only scratch here: each work-item has a part of its own.
//
//   GROUP_SIZE   work-items in a group
//   TILE_Z       planes in a tile: fewer waste fewer pairs, but share less work for each atom
//   SHARED_PIPES only on Intel's cores, where a vector of 16 adds in the pipes that multiply

// There, a term of the short range takes eight instructions in place of nine. "Accumulate" has
// both.
#if defined(SHARED_PIPES) && defined(USE_AVX512) && !defined(OFFSET_DEGREE) && \
    !DOUBLE_PRECISION && NEWTON_STEPS == 1
#define SCALED_SQUARES 1
#endif

// The widest integer that the device is sure to have. A float32 sum of that many terms stays within
// the bound even if all round the same way.
typedef size_t Mask;

enum {
  // In float64, more would outgrow the 32 KiB of local memory that every device has.
  BATCH_ATOMS = DOUBLE_PRECISION ? 32 : 8 * sizeof(Mask),
  QUADRANTS = 4,  // of a region's 8 x 8 plane: one vector each
  LAYERS = REGION_EDGE / TILE_Z,
};

// An atom's squared offsets, in cutoffs, from the region's 8 planes of points along each axis.
typedef struct {
  real16 y[2];  // each four times over: spreading them later takes shuffles
  real4 x[2];
  real z[REGION_EDGE];
#ifdef SCALED_SQUARES
  real charge2, scale, slope;  // the offsets above are times `scale`, which is 1 / charge2
#else
  real charge_z[REGION_EDGE];  // z times the charge
#endif
} Squares;

typedef struct {
  real16 totals[QUADRANTS][REGION_EDGE];
  real16 lost[QUADRANTS][REGION_EDGE];
  real16 nearest2[QUADRANTS][REGION_EDGE];  // of the near atoms; squared, in cutoffs
  real4 gathered[BATCH_ATOMS];
  // The batch.
  real x[BATCH_ATOMS], y[BATCH_ATOMS], z[BATCH_ATOMS], charge[BATCH_ATOMS];
  Squares squares[BATCH_ATOMS];
} Scratch;

typedef struct {
  Mask tiles[QUADRANTS][LAYERS];
  Mask positive;
  Mask near;  // the atoms within the exclusion radius of the region
} Culled;

// The first atom of a mask that is not empty. `mask &= mask - 1` removes it.
INLINE uint first_atom(Mask mask) {
  return popcount(~mask & (mask - 1));
}

// Squared distances along one axis from 16 positions to `count` points that start at `first`.
INLINE real16 gap2(real16 positions, int first, int count) {
  const real16 below = (first - REGION_HALF) - positions;
  const real16 above = positions - (first + count - 1 - REGION_HALF);
  const real16 gap = greater16(greater16(below, above), 0);
  return gap * gap;
}

INLINE real16 distances2_to_region(real16 x, real16 y, real16 z) {
  return gap2(x, 0, REGION_EDGE) + gap2(y, 0, REGION_EDGE) + gap2(z, 0, REGION_EDGE);
}

// ---- Gather ----

// The walk through the neighbour table, through each cell's bins, and through their atoms.
typedef struct {
  int entry;
  BinRange cell;
  Mask waiting;  // gathered atoms that reach the region, and have been in no batch yet
} Cursor;

// Copies the next bins. Returns their number of slots, empty ones included.
INLINE int gather(Cursor* cursor, const Geometry geometry, const Region region,
                  __constant char4* neighbor_table, __global const uint* first_bin,
                  __global const real4* bins, __local Scratch* scratch) {
  int slots = 0;
  while (slots < BATCH_ATOMS) {
    if (cursor->cell.bin < cursor->cell.end) {
      __global const real16* from =
          (__global const real16*)(bins + (size_t)cursor->cell.bin++ * BIN_DEPTH);
      __local real16* to = (__local real16*)(scratch->gathered + slots);
      const real4 center = (real4)(cursor->cell.center, 0);
      to[0] = from[0] + (real16)(center, center, center, center);
      to[1] = from[1] + (real16)(center, center, center, center);
      slots += BIN_DEPTH;
    } else if (cursor->entry < geometry.neighbors) {
      find_bins(&geometry, &region, neighbor_table[cursor->entry++], first_bin, &cursor->cell);
    } else {
      break;
    }
  }
  for (int slot = slots; slot % VECTOR_WIDTH != 0; ++slot) scratch->gathered[slot] = 0;
  return slots;
}

INLINE Mask reaching_region(const Physics physics, int slots, __local const Scratch* scratch) {
  Mask reaching = 0;
  for (int first = 0; first < slots; first += VECTOR_WIDTH) {
    __local const real16* atoms = (__local const real16*)(scratch->gathered + first);
    const real16 xz[2] = {(real16)(atoms[0].even, atoms[1].even),
                          (real16)(atoms[2].even, atoms[3].even)};
    const real16 yq[2] = {(real16)(atoms[0].odd, atoms[1].odd),
                          (real16)(atoms[2].odd, atoms[3].odd)};
    const real16 charge = (real16)(yq[0].odd, yq[1].odd);
    const real16 x = (real16)(xz[0].even, xz[1].even);
    const real16 y = (real16)(yq[0].even, yq[1].even);
    // Empty slots move beyond every cutoff.
    const real16 z = charge != 0 ? (real16)(xz[0].odd, xz[1].odd) : (real16)BEYOND_ANY_CUTOFF;
    reaching |= (Mask)elements_under(distances2_to_region(x, y, z), physics.cutoff2) << first;
  }
  return reaching;
}

// ---- Measure ----

// Adds a gathered atom to the batch, as its nth.
INLINE void measure(const Physics physics, uint slot, int n, __local Scratch* scratch) {
  __local const real* atom = (__local const real*)&scratch->gathered[slot];
  const real x = atom[0], y = atom[1], z = atom[2], charge = atom[3];
  scratch->x[n] = x;
  scratch->y[n] = y;
  scratch->z[n] = z;
  scratch->charge[n] = charge;

  const real8 planes = (real8)(0, 1, 2, 3, 4, 5, 6, 7) - REGION_HALF;
  const real16 rows = (real16)(planes.s0000, planes.s1111, planes.s2222, planes.s3333);
  const real8 dx = (x - planes) * physics.to_cutoffs;
  const real8 dz = (z - planes) * physics.to_cutoffs;
  __local Squares* squares = &scratch->squares[n];
#ifdef SCALED_SQUARES
  squares->charge2 = fmax(charge * charge, 1e-30f);
  squares->slope = -3 * squares->charge2;
  const real scale = squares->scale = 1 / squares->charge2;
#else
  const real scale = 1;
  *(__local real8*)squares->charge_z = dz * dz * charge;
#endif
  *(__local real8*)squares->x = dx * dx * scale;
  *(__local real8*)squares->z = dz * dz * scale;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const real16 dy = (y - (rows + 4 * i)) * physics.to_cutoffs;
    squares->y[i] = dy * dy * scale;
  }
}

// Returns the number of atoms in the batch. Only the last is not full.
INLINE int fill_batch(Cursor* cursor, const Geometry geometry, const Physics physics,
                      const Region region, __constant char4* neighbor_table,
                      __global const uint* first_bin, __global const real4* bins,
                      __local Scratch* scratch) {
  int count = 0;
  while (count < BATCH_ATOMS) {
    if (cursor->waiting == 0) {
      const int slots = gather(cursor, geometry, region, neighbor_table, first_bin, bins, scratch);
      if (slots == 0) break;
      cursor->waiting = reaching_region(physics, slots, scratch);
    }
    const int end = min(count + (int)popcount(cursor->waiting), (int)BATCH_ATOMS);
    for (; count < end; ++count, cursor->waiting &= cursor->waiting - 1) {
      measure(physics, first_atom(cursor->waiting), count, scratch);
    }
  }
  // Culling reads whole vectors.
  for (int n = count; n % VECTOR_WIDTH != 0; ++n) {
    scratch->x[n] = scratch->y[n] = scratch->z[n] = BEYOND_ANY_CUTOFF;
  }
  return count;
}

// The squared distances within the plane from an atom to a quadrant's 16 columns of points.
INLINE real16 column_distances2(__local const Squares* squares, int quadrant) {
  const real4 x = squares->x[quadrant % 2];
  return (real16)(x, x, x, x) + squares->y[quadrant / 2];
}

// ---- Cull ----

INLINE void cull(const Physics physics, int count, __local const Scratch* scratch, Culled* culled) {
  for (int first = 0; first < count; first += VECTOR_WIDTH) {
    const real16 x = *(__local const real16*)(scratch->x + first);
    const real16 y = *(__local const real16*)(scratch->y + first);
    const real16 z = *(__local const real16*)(scratch->z + first);
    culled->positive |= (Mask)elements_under(-*(__local const real16*)(scratch->charge + first), 0)
                        << first;
    culled->near |= (Mask)elements_under(distances2_to_region(x, y, z), physics.exclusion2)
                    << first;
#pragma unroll
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      const real16 column2 = gap2(x, quadrant % 2 * 4, 4) + gap2(y, quadrant / 2 * 4, 4);
#pragma unroll
      for (int layer = 0; layer < LAYERS; ++layer) {
        const real16 tile2 = column2 + gap2(z, layer * TILE_Z, TILE_Z);
        culled->tiles[quadrant][layer] |= (Mask)elements_under(tile2, physics.cutoff2) << first;
      }
    }
  }
}

// ---- Exclude ----

INLINE void find_nearest(Mask atoms, __local Scratch* scratch) {
  for (; atoms != 0; atoms &= atoms - 1) {
    __local const Squares* squares = &scratch->squares[first_atom(atoms)];
    for (int quadrant = 0; quadrant < QUADRANTS; ++quadrant) {
      const real16 column2 = column_distances2(squares, quadrant);
      for (int plane = 0; plane < REGION_EDGE; ++plane) {
        __local real16* nearest2 = &scratch->nearest2[quadrant][plane];
        real16 r2 = column2 + squares->z[plane];
#ifdef SCALED_SQUARES
        r2 *= squares->charge2;
#endif
        *nearest2 = lesser16(*nearest2, r2);
      }
    }
  }
}

// ---- Accumulate ----

#ifdef SCALED_SQUARES

// With lengths in cutoffs, v = r^2 / q^2 and a rough root y = 1 / sqrt(v), let p = y - q^2 v y.
// Then
//
//   p (3 (1 - r^2) - p v y)
//
// is twice the term's size, with a Newton step included. The charge needs no multiplication of its
// own, but its sign is lost: the atoms of each sign get a loop.
#define TERM_SCALE 0.5f

INLINE real16 add_sizes(real16 sums, __local const Squares* squares, real16 v, real16 y) {
  const real16 v_y = v * y, p = y - squares->charge2 * v_y, outer = 3 + squares->slope * v;
  return v < squares->scale ? sums + p * (outer - p * v_y) : sums;
}

// Each atom's roots are started while the terms of the atom before are finished.
INLINE void add_atoms(Mask atoms, int quadrant, int first_plane, __local Scratch* scratch,
                      real16* sums) {
  if (atoms == 0) return;
  real16 v[TILE_Z], y[TILE_Z];
  __local const Squares* started = &scratch->squares[first_atom(atoms)];
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) {
    v[i] = column_distances2(started, quadrant) + (started->z + first_plane)[i];
    y[i] = estimate_rsqrt16(v[i]);
  }
  for (atoms &= atoms - 1; atoms != 0; atoms &= atoms - 1) {
    __local const Squares* next = &scratch->squares[first_atom(atoms)];
    const real16 column2 = column_distances2(next, quadrant);
#pragma unroll
    for (int i = 0; i < TILE_Z; ++i) {
      sums[i] = add_sizes(sums[i], started, v[i], y[i]);
      v[i] = column2 + (next->z + first_plane)[i];
      y[i] = estimate_rsqrt16(v[i]);
    }
    started = next;
  }
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) sums[i] = add_sizes(sums[i], started, v[i], y[i]);
}

INLINE void accumulate(const Physics* physics, Mask atoms, Mask positive, int quadrant,
                       int first_plane, __local Scratch* scratch) {
  real16 sums[TILE_Z];
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) sums[i] = 0;
  add_atoms(atoms & ~positive, quadrant, first_plane, scratch, sums);
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) sums[i] = -sums[i];
  add_atoms(atoms & positive, quadrant, first_plane, scratch, sums);
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) {
    ADD_COMPENSATED(real16, scratch->totals[quadrant][first_plane + i],
                    scratch->lost[quadrant][first_plane + i], sums[i]);
  }
}

#else

// With lengths in cutoffs and u = min(r^2, 1), a term is q (1 - u)^2 / sqrt(u): zero out of range,
// with no branch. From a rough root y and e = u y^2, which is near 1,
//
//   1 / sqrt(u) = y / sqrt(e) = y * correction(e) * TERM_SCALE
//
// The correction shares the product u y with the term, and the scale is left to the end.
#if NEWTON_STEPS == 0 && !DOUBLE_PRECISION
// A CPU's estimate is this good only where it is a square root and a division, which are slow.
// Halving the bits of u puts e between 0.75 and 0.84375, where this cubic is within 7e-7.
#define COMPUTED_ROOT
#define TERM_SCALE (-0.6941167f)
INLINE real16 correction(real16 u_y, real16 y) {
  const real16 d = u_y * y - 1.11536758f;
  return (d * d + 0.708319059f) * d - 1.35598193f;
}
#elif defined(THIRD_ORDER_STEP)
#define TERM_SCALE ((real)0.375f)
#define EARLIER_STEPS (NEWTON_STEPS - 2)
INLINE real16 correction(real16 u_y, real16 y) {
  const real16 d = u_y * y - (real)5 / 3;
  return d * d + (real)20 / 9;
}
#else
#define TERM_SCALE ((real)(NEWTON_STEPS > 0 ? 0.5f : 1.0f))
#define EARLIER_STEPS (NEWTON_STEPS - 1)
INLINE real16 correction(real16 u_y, real16 y) {
  return NEWTON_STEPS > 0 ? 3 - u_y * y : (real16)1;
}
#endif

INLINE real16 rough_root(real16 u) {
#ifdef COMPUTED_ROOT
  return as_float16(0x5f200000 - (as_int16(u) >> 1));
#else
  real16 y = estimate_rsqrt16(u);
  for (int step = 0; step < EARLIER_STEPS; ++step) y = newton_step16(y, u);
  return y;
#endif
}

// One atom's terms for 16 points, half computed.
typedef struct {
  real16 u, y;
  real16 weight;  // q (1 - u) within range; beyond it, another factor is zero. For near.cl, q.
} Terms;

INLINE Terms start_terms(real16 r2, real16 weight) {
  const real16 u = at_most_one16(r2);
  const Terms terms = {u, rough_root(u), weight};
  return terms;
}

INLINE real16 add_terms(const Physics* physics, real16 sums, const Terms terms) {
  const real16 u_y = terms.u * terms.y, factor = correction(u_y, terms.y);
#ifdef OFFSET_DEGREE
  return sums + terms.weight * near_term16(physics, terms.u, terms.y, factor, 1 / TERM_SCALE);
#else
  return sums + (terms.weight * (terms.y - u_y)) * factor;
#endif
}

// A term is a long chain of dependent instructions. Starting each atom's terms while finishing the
// previous atom's gives the core two short chains instead. The weights come from a subtraction
// because many cores add in pipes of their own, and the pipes that multiply are the busy ones.
INLINE void accumulate(const Physics* physics, Mask atoms, Mask positive, int quadrant,
                       int first_plane, __local Scratch* scratch) {
  real16 sums[TILE_Z];
  Terms started[TILE_Z];
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) {
    sums[i] = started[i].u = started[i].y = started[i].weight = 0;
  }
  for (; atoms != 0; atoms &= atoms - 1) {
    __local const Squares* squares = &scratch->squares[first_atom(atoms)];
    const real charge = scratch->charge[first_atom(atoms)];
    const real16 column2 = column_distances2(squares, quadrant);
    const real16 column_weight = charge - charge * column2;
#pragma unroll
    for (int i = 0; i < TILE_Z; ++i) {
      sums[i] = add_terms(physics, sums[i], started[i]);
#ifdef OFFSET_DEGREE
      const real16 weight = charge;
#else
      const real16 weight = column_weight - (squares->charge_z + first_plane)[i];
#endif
      started[i] = start_terms(column2 + (squares->z + first_plane)[i], weight);
    }
  }
#pragma unroll
  for (int i = 0; i < TILE_Z; ++i) {
    ADD_COMPENSATED(real16, scratch->totals[quadrant][first_plane + i],
                    scratch->lost[quadrant][first_plane + i],
                    add_terms(physics, sums[i], started[i]));
  }
}

#endif

INLINE int3 quadrant_corner(int quadrant) {
  return (int3)(quadrant % 2 * 4, quadrant / 2 * 4, 0);
}

INLINE void sum_batch(const Geometry geometry, const Physics physics, const Region region,
                      int count, __local Scratch* scratch) {
  Culled culled = {0};
  cull(physics, count, scratch, &culled);
  find_nearest(culled.near, scratch);
#pragma unroll 1
  for (int tile = 0; tile < QUADRANTS * LAYERS; ++tile) {
    const int quadrant = tile / LAYERS, layer = tile % LAYERS;
    const int3 corner = region.corner + quadrant_corner(quadrant) + (int3)(0, 0, layer * TILE_Z);
    const Mask atoms = culled.tiles[quadrant][layer];
    if (atoms != 0 && meets_slab(geometry, corner, TILE_Z)) {
      accumulate(&physics, atoms, culled.positive, quadrant, layer * TILE_Z, scratch);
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

  Cursor cursor = {0, {0, 0, (real3)0}, 0};
  int count;
  do {
    count =
        fill_batch(&cursor, geometry, physics, region, neighbor_table, first_bin, bins, scratch);
    sum_batch(geometry, physics, region, count, scratch);
  } while (count == BATCH_ATOMS);
  store_region(geometry, physics, region, scratch, potential);
  CHECK_CANARY();
}
