// The kernel for GPUs. Its time goes into reciprocal square roots, so it spends other instructions
// on not taking those of pairs that are out of range.
//
// A work-group sums a region, and each of its teams a tile at a time:
//
//   cells --gather--> atoms that reach the region       (local memory)
//         --cull----> those that reach the tile         (a list of indices for each team)
//         --accumulate: lanes run over ATOMS, and each holds a sum for EVERY point of the tile
//
//                       point 0   point 1   ...   point 63
//             lane 0    [ sum ]   [ sum ]         [ sum ]     <- its share of the list
//             lane 1    [ sum ]   [ sum ]         [ sum ]
//                ...       |         |               |
//         --reduce-->   [total]   [total]         [total]     (local memory)
//
// If more atoms reach a region than fit, they pass through in batches. Every position in a list
// comes from a prefix sum, so the order of the additions, and with it each bit, is fixed.
//
//   GROUP_SIZE                work-items in a group
//   CAPACITY                  atoms in a batch: a multiple of 128
//   TILE_X, TILE_Y, TILE_Z    a tile's points: fewer waste fewer pairs, but need more culling

enum {
  TILE_POINTS = TILE_X * TILE_Y * TILE_Z,
  TILES = REGION_POINTS / TILE_POINTS,
  POINTS_PER_ITEM = REGION_POINTS / GROUP_SIZE,
  CULL_UNROLL = 4,
  CULL_STRIDE = CULL_UNROLL * TEAM_SIZE,
  MASK_WORDS = (CAPACITY / TEAM_SIZE + 31) / 32,
  // The 4 spare values put successive rows into different banks of local memory.
  ROW_LENGTH = REDUCED_POINTS + 4,
};

// Pads a list: it has no charge and is beyond every cutoff.
#define NO_ATOM ((real4)(1e6f, 0, 0, 0))

typedef union {
  ushort list[CAPACITY];                  // indices into the batch
  real4 rows[TEAM_SIZE][ROW_LENGTH / 4];  // after the list is used up: sums to reduce
} TeamMemory;

typedef struct {
  real4 atoms[CAPACITY + 1];  // x, y, z, charge; the last is always NO_ATOM
  TeamMemory teams[TEAMS];    // until culling starts, the first list holds the near atoms
  real totals[REGION_POINTS];
  real lost[REGION_POINTS];
  PrefixScratch prefix;
  uint near_atoms;  // those within the exclusion radius of the region
} GroupMemory;

// A work-item walks through every GROUP_SIZE-th cell of the neighbour table, a bin at a time.
typedef struct {
  int next_entry;
  BinRange cell;
} Cursor;

typedef struct {
  uint atoms;
  bool last;
} Batch;

// Shifts one more bit into a mask: 1 if the position is within the cutoff of a box around the
// origin. The bit is the sign of (distance in cutoffs)^2 - 1, which saves a comparison.
INLINE uint push_reaches(uint mask, const Physics physics, real3 position, real3 half_edges) {
  const real3 gap = fabs(position) * physics.to_cutoffs - half_edges * physics.to_cutoffs;
  const real x = positive_part(gap.x), y = positive_part(gap.y), z = positive_part(gap.z);
  return mask << 1 | signbit(x * x + (y * y + (z * z - 1)));
}

// ---- Gather ----

INLINE bool has_bin(const Cursor cursor) {
  return cursor.cell.bin < cursor.cell.end;
}

INLINE Cursor next_bin(Cursor cursor, const Geometry geometry, const Physics physics,
                       const Region region, __constant char4* neighbor_table,
                       __global const uint* first_bin) {
  ++cursor.cell.bin;
  for (; !has_bin(cursor) && cursor.next_entry < geometry.neighbors;
       cursor.next_entry += GROUP_SIZE) {
    cursor.cell =
        neighbor_bins(geometry, physics, region, neighbor_table[cursor.next_entry], first_bin);
  }
  return cursor;
}

INLINE void load_bin(const Cursor cursor, __global const real* bins, real4 atoms[BIN_DEPTH]) {
  __global const real4* bin = (__global const real4*)(bins + (size_t)cursor.cell.bin * BIN_VALUES);
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    real4 x = 0, y = 0, z = 0, q = 0;
    if (has_bin(cursor)) {
      x = bin[part] + cursor.cell.center.x;
      y = bin[part + 2] + cursor.cell.center.y;
      z = bin[part + 4] + cursor.cell.center.z;
      q = bin[part + 6];
    }
    atoms[4 * part + 0] = (real4)(x.s0, y.s0, z.s0, q.s0);
    atoms[4 * part + 1] = (real4)(x.s1, y.s1, z.s1, q.s1);
    atoms[4 * part + 2] = (real4)(x.s2, y.s2, z.s2, q.s2);
    atoms[4 * part + 3] = (real4)(x.s3, y.s3, z.s3, q.s3);
  }
}

// Fills a batch with atoms that reach the region. In each round, a work-item offers one bin.
INLINE Batch gather(Cursor* cursor, const Geometry geometry, const Physics physics,
                    const Region region, __constant char4* neighbor_table,
                    __global const uint* first_bin, __global const real* bins,
                    __local GroupMemory* memory) {
  uint filled = 0;
  bool more_bins;
  do {
    real4 atoms[BIN_DEPTH];
    load_bin(*cursor, bins, atoms);
    const Cursor next = next_bin(*cursor, geometry, physics, region, neighbor_table, first_bin);

    uint kept = 0;
#pragma unroll
    for (int i = BIN_DEPTH - 1; i >= 0; --i) {
      kept = push_reaches(kept, physics, atoms[i].xyz, (real3)REGION_HALF);
      if (atoms[i].w == 0) kept = 0;
    }
    const uint count = popcount(kept);

    // One prefix sum counts both the atoms (low half) and the work-items with bins left.
    const PrefixSum sum = group_prefix_sum(count | (uint)has_bin(next) << 16, &memory->prefix);
    uint slot = filled + (sum.before & 0xffff);
    filled += sum.total & 0xffff;
    more_bins = sum.total >> 16 != 0;

    if (slot + count <= CAPACITY) {
#pragma unroll
      for (int i = 0; i < BIN_DEPTH; ++i) {
        if (kept & 1u << i) memory->atoms[slot++] = atoms[i];
      }
      *cursor = next;
    } else {
      // The bin waits for the next batch.
#pragma unroll 1
      for (; slot < CAPACITY; ++slot) memory->atoms[slot] = NO_ATOM;
    }
  } while (more_bins && filled <= CAPACITY);

  const Batch batch = {min((filled + CULL_STRIDE - 1) / CULL_STRIDE * CULL_STRIDE, (uint)CAPACITY),
                       filled <= CAPACITY};
#pragma unroll 1
  for (uint slot = filled + get_local_id(0); slot < batch.atoms; slot += GROUP_SIZE) {
    memory->atoms[slot] = NO_ATOM;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return batch;
}

// ---- Exclude ----

// A work-item looks after a few consecutive points of the region.
INLINE uint own_point(int i) {
  return (uint)get_local_id(0) * POINTS_PER_ITEM + i;
}

// Returns a bit for each of the work-item's points that this batch excludes. Only the few atoms
// near the region can, so they are listed first; here their order does not matter.
INLINE uint find_excluded(const Physics physics, uint atoms, __local GroupMemory* memory) {
  __local ushort* list = memory->teams[0].list;
  for (uint n = get_local_id(0); n < atoms; n += GROUP_SIZE) {
    if (distance2_to_box(memory->atoms[n].xyz, (real3)REGION_HALF) < physics.exclusion2) {
      list[atomic_inc(&memory->near_atoms)] = n;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  real nearest2[POINTS_PER_ITEM];
#pragma unroll
  for (int i = 0; i < POINTS_PER_ITEM; ++i) nearest2[i] = physics.exclusion2;
  const real3 first = convert_real3(point_in_region(own_point(0))) - REGION_HALF;
  const uint near_atoms = memory->near_atoms;
  for (uint n = 0; n < near_atoms; ++n) {
    const real3 offset = memory->atoms[list[n]].xyz - first;
#pragma unroll
    for (int i = 0; i < POINTS_PER_ITEM; ++i) {
      nearest2[i] = fmin(nearest2[i], square_length(offset - convert_real3(point_in_region(i))));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) memory->near_atoms = 0;

  uint excluded = 0;
#pragma unroll
  for (int i = 0; i < POINTS_PER_ITEM; ++i) {
    excluded |= (uint)(nearest2[i] < physics.exclusion2) << i;
  }
  return excluded;
}

// ---- Cull ----

#define TILE_HALF ((real3)(TILE_X - 1, TILE_Y - 1, TILE_Z - 1) / 2)

INLINE int3 tile_corner(uint tile) {
  const uint across = REGION_EDGE / TILE_X;
  const uint down = REGION_EDGE / TILE_Y;
  return (int3)(tile % across * TILE_X, tile / across % down * TILE_Y,
                tile / (across * down) * TILE_Z);
}

// Lists the batch's atoms that reach the tile, and returns how many each lane is to sum.
// A lane first marks its survivors in a bit mask; a prefix sum then gives them their places.
INLINE uint cull(const Physics physics, real3 center, uint atoms, __local GroupMemory* memory) {
  uint masks[MASK_WORDS];
  uint count = 0;
#pragma unroll
  for (int word = 0; word < MASK_WORDS; ++word) {
    const uint end = min(atoms, (uint)(word + 1) * 32 * TEAM_SIZE);
    uint mask = 0;
    for (uint above = end; above > word * 32 * TEAM_SIZE; above -= CULL_STRIDE) {
#pragma unroll
      for (int i = 1; i <= CULL_UNROLL; ++i) {
        const real3 atom = memory->atoms[above - i * TEAM_SIZE + my_lane()].xyz;
        mask = push_reaches(mask, physics, atom - center, TILE_HALF);
      }
    }
    masks[word] = mask;
    count += popcount(mask);
  }

  const PrefixSum sum = team_prefix_sum(count, &memory->prefix);
  __local ushort* list = memory->teams[my_team()].list;
  __local ushort* next = list + sum.before;
#pragma unroll
  for (int word = 0; word < MASK_WORDS; ++word) {
    uint index = word * 32 * TEAM_SIZE + my_lane();
    for (uint mask = masks[word]; mask != 0; mask >>= CULL_UNROLL) {
#pragma unroll
      for (int i = 0; i < CULL_UNROLL; ++i, index += TEAM_SIZE) {
        if (mask & 1u << i) *next++ = index;
      }
    }
  }

  const uint share = (sum.total + TEAM_SIZE - 1) / TEAM_SIZE;
  if (sum.total + my_lane() < share * TEAM_SIZE) list[sum.total + my_lane()] = CAPACITY;
  team_barrier();
  return share;
}

// ---- Accumulate ----

// With lengths in cutoffs and u = min(r^2, 1), a term is q (1 - u)^2 / sqrt(u): zero out of range,
// with no branch. A pair costs four multiply-adds and the square root.
INLINE void accumulate(const Physics physics, real3 center, uint share,
                       __local const GroupMemory* memory, real sums[TILE_POINTS]) {
  __local const ushort* list = memory->teams[my_team()].list + my_lane() * share;
  const real scale = physics.to_cutoffs;
#pragma unroll 1
  for (uint n = 0; n < share; ++n) {
    const real4 atom = memory->atoms[list[n]];
    const real3 from_center = (atom.xyz - center) * scale;
#pragma unroll
    for (int z = 0; z < TILE_Z; ++z) {
      const real dz = from_center.z - (z - TILE_HALF.z) * scale;
#pragma unroll
      for (int y = 0; y < TILE_Y; ++y) {
        const real dy = from_center.y - (y - TILE_HALF.y) * scale;
        const real row2 = dy * dy + dz * dz;
#pragma unroll
        for (int x = 0; x < TILE_X; ++x) {
          const real u = square_add_capped(from_center.x - (x - TILE_HALF.x) * scale, row2);
          const real inverse_r = accurate_rsqrt(u);
          const real once = inverse_r - u * inverse_r;
          const real twice = once - u * once;
          sums[(z * TILE_Y + y) * TILE_X + x] += atom.w * twice;
        }
      }
    }
  }
}

// ---- Reduce ----

// Adds up the lanes' sums by transposing them through local memory: each lane writes a row, then
// reads a column.
INLINE void reduce(int3 corner, const real sums[TILE_POINTS], __local GroupMemory* memory) {
  __local TeamMemory* team = &memory->teams[my_team()];
#pragma unroll
  for (int first = 0; first < TILE_POINTS; first += REDUCED_POINTS) {
    team_barrier();
#pragma unroll
    for (int i = 0; i < REDUCED_POINTS / 4; ++i) {
      const real* four = sums + first + 4 * i;
      team->rows[my_lane()][i] = (real4)(four[0], four[1], four[2], four[3]);
    }
    team_barrier();
    if (my_lane() < REDUCED_POINTS) {
      __local const real* column = (__local const real*)team->rows + my_lane();
      real total = column[0];
#pragma unroll
      for (int row = 1; row < TEAM_SIZE; ++row) total += column[row * ROW_LENGTH];
      const uint n = first + my_lane();
      const int3 at = corner + (int3)(n % TILE_X, n / TILE_X % TILE_Y, n / (TILE_X * TILE_Y));
      const int point = (at.z * REGION_EDGE + at.y) * REGION_EDGE + at.x;
      ADD_COMPENSATED(real, memory->totals[point], memory->lost[point], total);
    }
  }
  team_barrier();
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_tiled(SUM_PARAMETERS) {
  __local GroupMemory memory;
  const Region region = locate_region(geometry, regions[first_region + get_group_id(0)]);

  for (int i = 0; i < POINTS_PER_ITEM; ++i) {
    memory.totals[own_point(i)] = 0;
    memory.lost[own_point(i)] = 0;
  }
  if (get_local_id(0) == 0) {
    memory.atoms[CAPACITY] = NO_ATOM;
    memory.near_atoms = 0;
  }

  Cursor cursor = {get_local_id(0), {0, 0, (real3)0}};
  cursor = next_bin(cursor, geometry, physics, region, neighbor_table, first_bin);
  uint excluded = 0;
  Batch batch;
  do {
    batch = gather(&cursor, geometry, physics, region, neighbor_table, first_bin, bins, &memory);
    excluded |= find_excluded(physics, batch.atoms, &memory);
#pragma unroll 1
    for (uint round = 0; round < TILES / TEAMS; ++round) {
      const int3 corner = tile_corner(round * TEAMS + my_team());
      const real3 center = convert_real3(corner) + (TILE_HALF - REGION_HALF);
      const bool needed = meets_slab(geometry, region.corner + corner, TILE_Z);
      const uint share = cull(physics, center, needed ? batch.atoms : 0, &memory);
      real sums[TILE_POINTS];
#pragma unroll
      for (int i = 0; i < TILE_POINTS; ++i) sums[i] = 0;
      accumulate(physics, center, share, &memory, sums);
      reduce(corner, sums, &memory);
    }
  } while (!batch.last);

  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < POINTS_PER_ITEM; ++i) {
    const real value = memory.totals[own_point(i)] * physics.inverse_cutoff;
    store_point(geometry, potential, region.corner + point_in_region(own_point(i)),
                excluded >> i & 1 ? physics.excluded_value : value);
  }
  CHECK_CANARY();
}
