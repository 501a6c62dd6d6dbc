// The kernel for GPUs. A pair costs a reciprocal square root and four multiply-adds, so the rest of
// the kernel is about not spending those on pairs that are out of range.
//
// A work-group sums a region, and each of its teams a tile at a time:
//
//   cells --list----> the bins that may reach the region
//         --gather--> the atoms that do: the CORE reaches all its tiles, the RIM perhaps only some
//         --cull----> the rim's atoms that reach the tile
//         --accumulate: lanes run over ATOMS, and each holds a sum for EVERY point of the tile
//
//                       point 0   point 1   ...   point 31
//             lane 0    [ sum ]   [ sum ]         [ sum ]     <- its share of the atoms
//             lane 1    [ sum ]   [ sum ]         [ sum ]
//                ...       |         |               |
//         --reduce-->   [total]   [total]         [total]
//
// If more atoms reach a region than fit, they pass through in batches. Every position in a list
// comes from a prefix sum, so the order of the additions, and with it each bit, is fixed.
//
//   GROUP_SIZE   work-items in a group
//   CAPACITY     atoms in a batch: a multiple of 128, and at least GROUP_SIZE
//   TILE_Z       planes of 4 x 4 points in a tile: fewer waste fewer pairs, but need more culling

enum {
  TILE_EDGE = 4,
  TILE_POINTS = TILE_EDGE * TILE_EDGE * TILE_Z,
  TILES = REGION_POINTS / TILE_POINTS,
  // A team culls for this many tiles at once, one above the other.
  STACK = LEAST(REGION_EDGE / TILE_Z, (TILES + TEAMS - 1) / TEAMS),
  POINTS_PER_ITEM = REGION_POINTS / GROUP_SIZE,
  // A lane marks its part of the rim in one 32-bit mask.
  RIM_CAPACITY = LEAST(32 * TEAM_SIZE, CAPACITY),
  CULL_UNROLL = 2,
  // A round of gathering: the atoms that each work-item loads, and the bins that these make.
  // An empty batch has room for all of them.
  LOADS = LEAST(RIM_CAPACITY / GROUP_SIZE, 8),
  BINS_PER_LOAD = GROUP_SIZE / BIN_DEPTH,
  ROUND_BINS = LOADS * BINS_PER_LOAD,
  LIST_LENGTH = LISTED_BINS / ROUND_BINS * ROUND_BINS,
  REDUCED_POINTS = LEAST(REDUCED_BYTES / GROUP_SIZE, 128) / sizeof(real),
  PIECE_VALUES = 16 / sizeof(real),
  // A spare piece puts successive rows into different banks of local memory.
  ROW_LENGTH = REDUCED_POINTS + PIECE_VALUES,
};

// 16 bytes of a row of sums: the most that a lane stores at once.
#if DOUBLE_PRECISION
typedef double2 Piece;
#define PIECE_AT(sums) (Piece)((sums)[0], (sums)[1])
#else
typedef float4 Piece;
#define PIECE_AT(sums) (Piece)((sums)[0], (sums)[1], (sums)[2], (sums)[3])
#endif

#define TILE_HALF ((real3)(TILE_EDGE - 1, TILE_EDGE - 1, TILE_Z - 1) / 2)

typedef struct __attribute__((aligned(16))) {
  real x, y, z;  // the centre of its cell
  uint index;
} ListedBin;

typedef union {
  ushort list[RIM_CAPACITY + TEAM_SIZE];             // slots of the batch
  Piece rows[TEAM_SIZE][ROW_LENGTH / PIECE_VALUES];  // after the list is used up: sums to reduce
} TeamMemory;

typedef struct {
  // x, y, z, charge:   | rim ->        <- core | one that pads lists, out of reach |
  real4 atoms[CAPACITY + 1];
  union {
    ListedBin bins[LIST_LENGTH];
    ushort near[CAPACITY];  // the slots of atoms within the exclusion radius of the region
    TeamMemory teams[TEAMS];
  } scratch;
  real totals[REGION_POINTS];
#if !DOUBLE_PRECISION
  real lost[REGION_POINTS];  // to rounding; float64 has the bits to spare, and needs the room
#endif
  PrefixScratch prefix;
  uint near_atoms;
} GroupMemory;

typedef struct {
  uint bins;  // those that it used up
  uint rim, core;
} Batch;

// From a position to the interval that reaches `half_edge` either side of 0, in cutoffs.
INLINE real gap(const Physics physics, real position, real half_edge) {
  return positive_part(fabs(position), physics.to_cutoffs, -half_edge * physics.to_cutoffs);
}

// Shifts one more bit into a mask: 1 for a negative value. That saves a comparison.
INLINE uint push_sign(uint mask, real value) {
  return mask << 1 | signbit(value);
}

// Many small teams may outnumber a region's tiles. The spare ones then lie above it.
INLINE bool has_tile(int3 corner) {
  return TEAMS <= TILES || corner.z < REGION_EDGE;
}

// ---- List ----

// Lists the region's bins that follow the first `done`. Returns how many follow, or some number
// over LIST_LENGTH if the list is full.
INLINE int list_bins(const Geometry geometry, const Physics physics, const Region region,
                     __constant char4* neighbor_table, __global const uint* first_bin, int done,
                     __local GroupMemory* memory) {
  int listed = -done;
  int first = 0;
  do {
    const int entry = first + get_local_id(0);
    BinRange cell = {0, 0, (real3)0};
    if (entry < geometry.neighbors) {
      cell = neighbor_bins(geometry, physics, region, neighbor_table[entry], first_bin);
    }
    const PrefixSum sum = group_prefix_sum(cell.end - cell.bin, &memory->prefix);
    const int start = listed + sum.before;
    const int end = min(start + (int)(cell.end - cell.bin), (int)LIST_LENGTH);
#pragma unroll 1
    for (int place = max(start, 0); place < end; ++place) {
      const ListedBin bin = {cell.center.x, cell.center.y, cell.center.z, cell.bin + place - start};
      memory->scratch.bins[place] = bin;
    }
    listed += sum.total;
    first += GROUP_SIZE;
  } while (first < geometry.neighbors && listed <= LIST_LENGTH);

  // Gathering reads whole rounds.
  const ListedBin padding = {BEYOND_ANY_CUTOFF, 0, 0, 0};
#pragma unroll 1
  for (int place = listed + get_local_id(0); place < LIST_LENGTH; place += GROUP_SIZE) {
    memory->scratch.bins[place] = padding;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return listed;
}

// ---- Gather ----

// Eight neighbouring work-items read one bin, which makes a single transaction.
INLINE void load_round(uint first, __global const real4* bins, __local const GroupMemory* memory,
                       real4 atoms[LOADS]) {
  __local const ListedBin* list = memory->scratch.bins + first + (uint)get_local_id(0) / BIN_DEPTH;
  __global const real4* own_slots = bins + (uint)get_local_id(0) % BIN_DEPTH;
#pragma unroll
  for (int i = 0; i < LOADS; ++i) {
    const ListedBin bin = list[i * BINS_PER_LOAD];
    atoms[i] = own_slots[(size_t)bin.index * BIN_DEPTH];
    atoms[i].xyz += (real3)(bin.x, bin.y, bin.z);
  }
}

// Atoms this near to the region's centre reach all its tiles. Squared, in spacings.
INLINE real core_radius2(const Physics physics) {
  const real to_farthest_tile = sqrt(square_length(REGION_HALF - 2 * TILE_HALF));
  const real radius = fmax(physics.cutoff2 * physics.to_cutoffs - to_farthest_tile, (real)0);
  return radius * radius;
}

// Takes the atoms that reach the region from the listed bins, until those end or the batch is full.
INLINE Batch gather(const Physics physics, uint listed, __global const real4* bins,
                    __local GroupMemory* memory) {
  Batch batch = {0, 0, 0};
  bool fits;
  do {
    real4 atoms[LOADS];
    load_round(batch.bins, bins, memory, atoms);
    uint kept = 0, core = 0;
#pragma unroll
    for (int i = LOADS - 1; i >= 0; --i) {
      const real4 a = atoms[i];
      const real x = gap(physics, a.x, REGION_HALF);
      const real y = gap(physics, a.y, REGION_HALF);
      const real z = gap(physics, a.z, REGION_HALF);
      kept = push_sign(kept, x * x + (y * y + (z * z + (a.w == 0 ? 0 : (real)-1))));
      core = push_sign(core, a.x * a.x + (a.y * a.y + (a.z * a.z - core_radius2(physics))));
    }
    if (listed == 0) kept = 0;  // The padding's bin may then hold anything.
    uint rim = kept & ~core;
    core &= kept;

    // One prefix sum counts both the rim (low half) and the core.
    const PrefixSum sum = group_prefix_sum(popcount(rim) | popcount(core) << 16, &memory->prefix);
    const Batch grown = {min(batch.bins + ROUND_BINS, listed), batch.rim + (sum.total & 0xffff),
                         batch.core + (sum.total >> 16)};
    fits = grown.rim <= RIM_CAPACITY && grown.rim + grown.core <= CAPACITY;
    if (fits) {
      uint next_rim = batch.rim + (sum.before & 0xffff);
      uint last_core = CAPACITY - batch.core - (sum.before >> 16);
#pragma unroll
      for (int i = 0; i < LOADS; ++i) {
        if (rim & 1u << i) memory->atoms[next_rim++] = atoms[i];
        if (core & 1u << i) memory->atoms[--last_core] = atoms[i];
      }
      batch = grown;
    }
  } while (fits && batch.bins < listed);
  barrier(CLK_LOCAL_MEM_FENCE);
  return batch;
}

// ---- Exclude ----

// A work-item looks after a few consecutive points in one plane of the region.
INLINE uint own_point(int i) {
  return (uint)get_local_id(0) * POINTS_PER_ITEM + i;
}

// Lists the few atoms that can exclude a point of the region. Here their order does not matter.
INLINE uint list_near_atoms(const Physics physics, const Batch batch, __local GroupMemory* memory) {
  const real reach = sqrt(physics.exclusion2) + REGION_HALF;
  const real from_center = 1.74f * reach;  // the square root of 3, rounded up
  const uint atoms =
      batch.core + (from_center * from_center < core_radius2(physics) ? 0 : batch.rim);
#pragma unroll 1
  for (uint n = get_local_id(0); n < atoms; n += GROUP_SIZE) {
    const uint slot = n < batch.core ? CAPACITY - 1 - n : n - batch.core;
    if (distance2_to_box(memory->atoms[slot].xyz, (real3)REGION_HALF) < physics.exclusion2) {
      memory->scratch.near[atomic_inc(&memory->near_atoms)] = slot;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return memory->near_atoms;
}

// Returns a bit for each of the work-item's points that this batch excludes.
INLINE uint find_excluded(const Physics physics, const Batch batch, __local GroupMemory* memory) {
  const uint near_atoms = list_near_atoms(physics, batch, memory);
  real nearest2[POINTS_PER_ITEM];
#pragma unroll
  for (int i = 0; i < POINTS_PER_ITEM; ++i) nearest2[i] = physics.exclusion2;
  const real3 first = convert_real3(point_in_region(own_point(0))) - REGION_HALF;
  for (uint n = 0; n < near_atoms; ++n) {
    const real3 offset = memory->atoms[memory->scratch.near[n]].xyz - first;
    if (offset.z * offset.z >= physics.exclusion2) continue;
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

// A lane tests every TEAM_SIZE-th atom of the rim against a stack of tiles, and marks with a bit
// those that reach each. `center` is the lowest tile's.
INLINE void cull(const Physics physics, real3 center, uint rim, __local const GroupMemory* memory,
                 uint masks[STACK]) {
  const uint stride = CULL_UNROLL * TEAM_SIZE;
#pragma unroll
  for (int tile = 0; tile < STACK; ++tile) masks[tile] = 0;
#pragma unroll 1
  for (uint above = (rim + stride - 1) / stride * stride; above > 0; above -= stride) {
#pragma unroll
    for (int i = 1; i <= CULL_UNROLL; ++i) {
      const real3 atom = (memory->atoms + my_lane() + above)[-i * TEAM_SIZE].xyz - center;
      const real x = gap(physics, atom.x, TILE_HALF.x);
      const real y = gap(physics, atom.y, TILE_HALF.y);
#pragma unroll
      for (int tile = 0; tile < STACK; ++tile) {
        const real z = gap(physics, atom.z - tile * TILE_Z, TILE_HALF.z);
        masks[tile] = push_sign(masks[tile], z * z + (y * y + (x * x - 1)));
      }
    }
  }
  // The last tests ran past the rim's end.
  const uint own = (rim + TEAM_SIZE - 1 - my_lane()) / TEAM_SIZE;
#pragma unroll
  for (int tile = 0; tile < STACK; ++tile) masks[tile] &= own < 32 ? ~(~0u << own) : ~0u;
}

// Lists the marked atoms, and those of the core that do not fill a row of lanes. Returns how many
// of the list each lane is to sum.
INLINE uint list_for_tile(uint mask, uint core, __local GroupMemory* memory) {
  const PrefixSum sum = team_prefix_sum(popcount(mask), &memory->prefix);
  __local ushort* list = memory->scratch.teams[my_team()].list;
  uint next = sum.before;
  for (uint slot = my_lane(); mask != 0; mask >>= 8, slot += 8 * TEAM_SIZE) {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      if (mask & 1u << i) list[next++] = slot + i * TEAM_SIZE;
    }
  }
  const uint left_over = core % TEAM_SIZE;
  if (my_lane() < left_over) list[sum.total + my_lane()] = CAPACITY - core + my_lane();
  const uint length = sum.total + left_over;
  if (my_lane() < -length % TEAM_SIZE) list[length + my_lane()] = CAPACITY;
  team_barrier();
  return (length + TEAM_SIZE - 1) / TEAM_SIZE;
}

// ---- Accumulate ----

// With lengths in cutoffs and u = min(r^2, 1), a charge adds q (1 - u)^2 / sqrt(u), or the near
// part of a full-range potential: zero out of range, with no branch. Here r^2 = dx^2 + row2.
INLINE real add_term(const Physics* physics, real sum, real charge, real dx, real row2) {
#ifdef OFFSET_DEGREE
  const real u = square_add_capped(dx, row2);
  return sum + charge * near_term(physics, u, accurate_rsqrt(u), 1, 1);
#elif DOUBLE_PRECISION && NEWTON_STEPS == 1
  // float64 has no free clamp, and its multiply-adds set the pace. The Newton step joins the term.
  const real r2 = dx * dx + row2, y = estimate_rsqrt(r2), r = r2 * y;
  const real weight = charge / 2 - charge / 2 * r2;
  return sum + (weight * zero_if_negative(y - r)) * (3 - r * y);
#else
  const real u = square_add_capped(dx, row2), inverse_r = accurate_rsqrt(u);
  const real once = inverse_r - u * inverse_r;
  return sum + charge * (once - u * once);
#endif
}

// `first` is the position of the tile's first point.
INLINE void add_atom(const Physics* physics, real4 atom, real3 first, real sums[TILE_POINTS]) {
  const real scale = physics->to_cutoffs;
#pragma unroll
  for (int z = 0; z < TILE_Z; ++z) {
    const real dz = atom.z * scale - (first.z + z) * scale;
#pragma unroll
    for (int y = 0; y < TILE_EDGE; ++y) {
      const real dy = atom.y * scale - (first.y + y) * scale;
      const real row2 = dy * dy + dz * dz;
#pragma unroll
      for (int x = 0; x < TILE_EDGE; ++x) {
        real* sum = &sums[(z * TILE_EDGE + y) * TILE_EDGE + x];
        *sum = add_term(physics, *sum, atom.w, atom.x * scale - (first.x + x) * scale, row2);
      }
    }
  }
}

INLINE void accumulate(const Physics physics, real3 first, uint core, uint share,
                       __local const GroupMemory* memory, real sums[TILE_POINTS]) {
#pragma unroll
  for (int i = 0; i < TILE_POINTS; ++i) sums[i] = 0;
#pragma unroll 1
  for (int slot = CAPACITY - core / TEAM_SIZE * TEAM_SIZE; slot < CAPACITY; slot += TEAM_SIZE) {
    add_atom(&physics, (memory->atoms + my_lane())[slot], first, sums);
  }
  __local const ushort* list = memory->scratch.teams[my_team()].list;
#pragma unroll 1
  for (int n = my_lane() * share; n < (int)((my_lane() + 1) * share); ++n) {
    add_atom(&physics, memory->atoms[list[n]], first, sums);
  }
}

// ---- Reduce ----

INLINE void add_to_total(int point, real value, __local GroupMemory* memory) {
#if DOUBLE_PRECISION
  memory->totals[point] += value;
#else
  ADD_COMPENSATED(real, memory->totals[point], memory->lost[point], value);
#endif
}

// Adds up the lanes' sums by transposing them through local memory: each lane writes a row, then
// reads a column. Writing them as vectors also makes NVIDIA's compiler spread the sums over both
// register banks. Otherwise it leaves one bank to all the temporaries, which costs 15%.
INLINE void reduce(int3 corner, const real sums[TILE_POINTS], __local GroupMemory* memory) {
  __local TeamMemory* team = &memory->scratch.teams[my_team()];
#pragma unroll
  for (int first = 0; first < TILE_POINTS; first += REDUCED_POINTS) {
    team_barrier();
#pragma unroll
    for (int i = 0; i < REDUCED_POINTS / PIECE_VALUES; ++i) {
      team->rows[my_lane()][i] = PIECE_AT(sums + first + PIECE_VALUES * i);
    }
    team_barrier();
#pragma unroll 1
    for (uint n = my_lane(); n < REDUCED_POINTS; n += TEAM_SIZE) {
      __local const real* column = (__local const real*)team->rows + n;
      real total = column[0];
#pragma unroll
      for (int row = 1; row < TEAM_SIZE; ++row) total += column[row * ROW_LENGTH];
      const uint row_in_tile = (first + n) / TILE_EDGE;
      const int3 at =
          corner + (int3)(n % TILE_EDGE, row_in_tile % TILE_EDGE, row_in_tile / TILE_EDGE);
      const int point = (at.z * REGION_EDGE + at.y) * REGION_EDGE + at.x;
      if (has_tile(corner)) add_to_total(point, total, memory);
    }
  }
  team_barrier();
}

INLINE void sum_stack(const Geometry geometry, const Physics physics, const Region region,
                      const Batch batch, uint stack, __local GroupMemory* memory) {
  int3 corner =
      (int3)(stack % 2 * TILE_EDGE, stack / 2 % 2 * TILE_EDGE, stack / 4 * STACK * TILE_Z);
  uint masks[STACK];
  cull(physics, convert_real3(corner) + (TILE_HALF - REGION_HALF), batch.rim, memory, masks);
#pragma unroll 1
  for (int tile = 0; tile < STACK; ++tile, corner.z += TILE_Z) {
    const bool needed = has_tile(corner) && meets_slab(geometry, region.corner + corner, TILE_Z);
    const uint core = needed ? batch.core : 0;
    const uint share = list_for_tile(needed ? masks[0] : 0, core, memory);
    real sums[TILE_POINTS];
    accumulate(physics, convert_real3(corner) - REGION_HALF, core, share, memory, sums);
    reduce(corner, sums, memory);
    // Indexing the masks by `tile` would move them out of registers.
#pragma unroll
    for (int i = 1; i < STACK; ++i) masks[i - 1] = masks[i];
  }
}

TEAM_ATTRIBUTES
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sum_tiled(SUM_PARAMETERS) {
  __local GroupMemory memory;
  const Region region = locate_region(geometry, regions[first_region + get_group_id(0)]);

#pragma unroll
  for (int i = 0; i < POINTS_PER_ITEM; ++i) {
    memory.totals[own_point(i)] = 0;
#if !DOUBLE_PRECISION
    memory.lost[own_point(i)] = 0;
#endif
  }
  if (get_local_id(0) == 0) {
    memory.atoms[CAPACITY] = (real4)(BEYOND_ANY_CUTOFF, 0, 0, 0);
    memory.near_atoms = 0;
  }

  uint excluded = 0;
  int done = 0, left;
  do {
    left = list_bins(geometry, physics, region, neighbor_table, first_bin, done, &memory);
    const Batch batch = gather(physics, min(left, (int)LIST_LENGTH), bins, &memory);
    excluded |= find_excluded(physics, batch, &memory);
#pragma unroll 1
    for (uint first = 0; first < TILES / STACK; first += TEAMS) {
      sum_stack(geometry, physics, region, batch, first + my_team(), &memory);
    }
    done += batch.bins;
    left -= batch.bins;
  } while (left > 0);

  barrier(CLK_LOCAL_MEM_FENCE);
  const int3 first_point = region.corner + point_in_region(own_point(0));
#pragma unroll
  for (int i = 0; i < POINTS_PER_ITEM; ++i) {
    const real value = memory.totals[own_point(i)] * physics.inverse_cutoff;
    store_point(geometry, potential, first_point + point_in_region(i),
                excluded >> i & 1 ? physics.excluded_value : value);
  }
  CHECK_CANARY();
}
