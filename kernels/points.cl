// The potential and the field at chosen points. Each kernel here sums sources for targets:
//
//   sum_pairs        atoms, or their images, for points
//   sum_amplitudes   atoms for the waves of Ewald's sum
//   sum_waves        those waves for points
//
//   sources   | block | block | block | ...      up to BLOCK_SOURCES each, in packets of WIDTH
//   part        0       1       0       ...      so that even a few targets fill a device
//
// A work-item takes one part for one target, or for a few. It sums a block plainly, and adds that
// to a compensated total, which the next launch carries on. The host adds up the parts. It defines:
//
//   WIDTH           1 on a GPU; 16 on a CPU, whose vectors run across sources
//   BLOCK_SOURCES
//   POINTS          that a work-item of sum_pairs takes, which share each atom that it loads
//   TERM            SHORT_RANGE, DIRECT or EWALD
//   SCREENED        0 or 1
//   GROUPS          1 if points leave out the atoms of their own group

#define SHORT_RANGE 0
#define DIRECT 1
#define EWALD 2

// A word is an integer of the size of a real.
#if DOUBLE_PRECISION
typedef ulong word;
typedef ulong4 word4;
typedef ulong16 word16;
#define signed_real(x) convert_double(as_long(x))
#define signed_real16(x) convert_double16(as_long16(x))
#define HALF_TURNS_PER_UNIT 0x1p-63
#else
typedef uint word;
typedef uint4 word4;
typedef uint16 word16;
#define signed_real(x) convert_float(as_int(x))
#define signed_real16(x) convert_float16(as_int16(x))
#define HALF_TURNS_PER_UNIT 0x1p-31f
#endif

// A value for each source of a packet.
#if WIDTH == 1
typedef real reals;
typedef word words;
#define signed_reals signed_real
#define inverse_roots accurate_rsqrt
#define added(values) (values)
#else
typedef real16 reals;
typedef word16 words;
#define signed_reals signed_real16

INLINE reals inverse_roots(reals x) {
  reals r = estimate_rsqrt16(x);
  for (int step = 0; step < NEWTON_STEPS; ++step) r = newton_step16(r, x);
  return r;
}

INLINE real added(reals values) {
  const real8 eight = values.lo + values.hi;
  const real4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}
#endif

// ---- Totals ----

// The field and the potential.
typedef struct {
  reals x, y, z, potential;
} Sums;

typedef struct {
  real4 sum, lost;
} Total;

INLINE void add_block(Total* total, const Sums* sums) {
  const real4 block =
      (real4)(added(sums->x), added(sums->y), added(sums->z), added(sums->potential));
  ADD_COMPENSATED(real4, total->sum, total->lost, block);
}

// One launch. Part p takes the blocks first_block + p, and every `parts`-th up to end_block.
typedef struct {
  uint targets, parts, first_block, end_block;
} Launch;

INLINE Total total_so_far(const Launch* launch, __global const Total* total) {
  const Total none = {(real4)0, (real4)0};
  if (launch->first_block == 0) return none;
  return *total;
}

// ---- Pairs ----

// A position is the sum of two reals, so the step from a block to a point is right to its last
// bits, however far both are from the origin.
typedef struct {
  real high[3], low[3];
} Position;

typedef struct {
  Position position;
  word group, unused;
} Point;

// Atoms that lie in one cube. All images of a block share its packets.
typedef struct {
  Position center;
  word first_packet, end_packet;
} Block;

// Positions are from the block's centre. Atoms without charge fill the last packet.
typedef struct __attribute__((aligned(16))) {
  reals x, y, z, charge;
} AtomPacket;

// Mirrors constants_of in host/points/pairs.cpp.
typedef struct {
  real half_cube, reach2, inverse_reach2, on_atom2;
  real screening;
  real alpha, shift, gaussian;  // Ewald's: alpha, screening / (2 alpha), 2 alpha / sqrt(pi)
  real on_atom_potential, on_atom_slope;  // which take the atom's share of the waves away again
} Constants;

// The field is the slope times the vector from the atom to the point.
typedef struct {
  reals potential, slope;
} Term;

INLINE Term term_of(const Constants* c, reals charge, reals r2) {
  const reals inverse = inverse_roots(r2);
#if TERM == EWALD
  const reals r = r2 * inverse, x = c->alpha * r;
  const reals gaussian = exp(-x * x - c->shift * c->shift) * c->gaussian;
#if SCREENED
  // The cap only meets an erfc of next to nothing.
  const reals rising = exp(fmin(c->screening * r, (real)80)) * erfc(x + c->shift);
  const reals falling = exp(-c->screening * r) * erfc(x - c->shift);
  const reals potential = (real)0.5f * (rising + falling) * inverse;
  const reals steepness = gaussian + (real)0.5f * c->screening * (falling - rising);
#else
  const reals potential = erfc(x) * inverse, steepness = gaussian;
#endif
  const reals slope = (potential + steepness) * (inverse * inverse);
  const Term term = {
      charge * (r2 > c->on_atom2 ? potential
                                 : c->on_atom_potential - (real)0.5f * c->on_atom_slope * r2),
      charge * (r2 > c->on_atom2 ? slope : (reals)c->on_atom_slope)};
#else
#if WIDTH == 1
  const reals kept = inverse;  // add_packet passes over an atom that the point sits on
#else
  const reals kept = r2 > c->on_atom2 ? inverse : (reals)0;
#endif
#if TERM == SHORT_RANGE
  const reals u = r2 * c->inverse_reach2, s = u < 1 ? 1 - u : (reals)0;
  const reals shared = charge * kept * s;
  const Term term = {shared * s, shared * (1 + 3 * u) * (kept * kept)};
#elif SCREENED
  const reals x = c->screening * r2 * kept, potential = charge * kept * exp(-x);
  const Term term = {potential, potential * (1 + x) * (kept * kept)};
#else
  const Term term = {charge * kept, charge * kept * (kept * kept)};
#endif
#endif
  return term;
}

INLINE real3 step_between(__global const Position* from, const Position* to) {
  return ((real3)(to->high[0], to->high[1], to->high[2]) - vload3(0, from->high)) +
         ((real3)(to->low[0], to->low[1], to->low[2]) - vload3(0, from->low));
}

// Only the direct sum has no end to its reach, and only it has several points to a work-item.
INLINE bool is_out_of_reach(const Constants* c, real3 point) {
  const real3 outside = fabs(point) - c->half_cube, gap = outside > 0 ? outside : (real3)0;
  return TERM != DIRECT && gap.x * gap.x + gap.y * gap.y + gap.z * gap.z >= c->reach2;
}

INLINE void add_packet(Sums* sums, const Constants* c, const AtomPacket* atoms, reals charge,
                       real3 point) {
  const reals x = point.x - atoms->x, y = point.y - atoms->y, z = point.z - atoms->z;
  const reals r2 = x * x + y * y + z * z;
#if WIDTH == 1 && TERM != EWALD
  if (r2 <= c->on_atom2) return;  // on a GPU, an instruction fewer than choosing a zero
#endif
  const Term term = term_of(c, charge, r2);
  sums->x += term.slope * x;
  sums->y += term.slope * y;
  sums->z += term.slope * z;
  sums->potential += term.potential;
}

// Where a work-item has several points, all of its group have the same part, and read each block
// from local memory.
#define SHARES_BLOCKS (POINTS > 1)

// The host fills `points` up to a multiple of POINTS.
__kernel void sum_pairs(const Launch launch, __global Total* restrict totals,
                        __global const Point* restrict points,
                        __global const Constants* restrict constants,
                        __global const Block* restrict blocks,
                        __global const AtomPacket* restrict packets,
                        __global const words* restrict groups) {
  const uint together = SHARES_BLOCKS ? get_local_size(0) : 1;
  const uint items_in_part = (launch.targets / POINTS + together - 1) / together * together;
  const uint part = get_global_id(0) / items_in_part;
  const uint wanted = get_global_id(0) % items_in_part * POINTS;
  // A spare work-item only helps to load.
  const bool is_spare = wanted >= launch.targets;
  const uint first_point = is_spare ? 0 : wanted, slot = part * launch.targets + first_point;
#if SHARES_BLOCKS
  __local AtomPacket block_atoms[BLOCK_SOURCES];
#else
  if (part >= launch.parts) return;
#endif
  const Constants c = *constants;
  Point own[POINTS];
  Total total[POINTS];
#pragma unroll
  for (int p = 0; p < POINTS; ++p) {
    own[p] = points[first_point + p];
    total[p] = total_so_far(&launch, totals + slot + p);
  }

  for (uint b = launch.first_block + part; b < launch.end_block; b += launch.parts) {
    real3 place[POINTS];
#pragma unroll
    for (int p = 0; p < POINTS; ++p) place[p] = step_between(&blocks[b].center, &own[p].position);
    const uint first = blocks[b].first_packet, count = blocks[b].end_packet - first;
#if SHARES_BLOCKS
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint n = get_local_id(0); n < count; n += together) block_atoms[n] = packets[first + n];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    if (is_out_of_reach(&c, place[0])) continue;
    __global const AtomPacket* block_atoms = packets + first;
#endif

    Sums sums[POINTS] = {{0}};
#if SHARES_BLOCKS && ALLOW_PTX
#pragma unroll 8
#endif
    for (uint n = 0; n < count; ++n) {
      const AtomPacket atoms = block_atoms[n];
#pragma unroll
      for (int p = 0; p < POINTS; ++p) {
#if GROUPS
        const reals charge = groups[first + n] == own[p].group ? (reals)0 : atoms.charge;
#else
        const reals charge = atoms.charge;
#endif
        add_packet(&sums[p], &c, &atoms, charge, place[p]);
      }
    }
#pragma unroll
    for (int p = 0; p < POINTS; ++p) add_block(&total[p], &sums[p]);
  }
  if (is_spare) return;
#pragma unroll
  for (int p = 0; p < POINTS; ++p) totals[slot + p] = total[p];
}

// ---- Waves ----

// A wave is its number of turns along each edge of the cell. An atom or a point is its place along
// each edge, where the whole range of a word is the whole edge. So a phase, which is the dot
// product of the two, is exact and wraps around by itself.
typedef struct {
  words a, b, c;
  reals real_part, imaginary_part;  // of the amplitude; for an atom, its charge and 0
} PhasePacket;

// Sums each amplitude times exp(i phase). The real part goes into the potential. The imaginary
// part goes into x alone, or into the field, along the source's own wave.
INLINE void sum_phases(const Launch* launch, __global Total* totals, __global const word4* targets,
                       __global const PhasePacket* packets, bool with_field) {
  const uint slot = get_global_id(0), part = slot / launch->targets;
  if (part >= launch->parts) return;
  const word4 own = targets[slot % launch->targets];
  Total total = total_so_far(launch, totals + slot);
  for (uint b = launch->first_block + part; b < launch->end_block; b += launch->parts) {
    Sums sums = {0};
    for (uint n = 0; n < BLOCK_SOURCES / WIDTH; ++n) {
      const PhasePacket from = packets[b * (BLOCK_SOURCES / WIDTH) + n];
      const reals half_turns =
          signed_reals(from.a * own.x + from.b * own.y + from.c * own.z) * HALF_TURNS_PER_UNIT;
      const reals cosine = cospi(half_turns), sine = sinpi(half_turns);
      const reals imaginary_part = from.real_part * sine + from.imaginary_part * cosine;
      sums.potential += from.real_part * cosine - from.imaginary_part * sine;
      sums.x += with_field ? imaginary_part * signed_reals(from.a) : imaginary_part;
      if (!with_field) continue;
      sums.y += imaginary_part * signed_reals(from.b);
      sums.z += imaginary_part * signed_reals(from.c);
    }
    add_block(&total, &sums);
  }
  totals[slot] = total;
}

__kernel void sum_amplitudes(const Launch launch, __global Total* restrict totals,
                             __global const word4* restrict waves,
                             __global const PhasePacket* restrict atoms) {
  sum_phases(&launch, totals, waves, atoms, false);
}

__kernel void sum_waves(const Launch launch, __global Total* restrict totals,
                        __global const word4* restrict points,
                        __global const PhasePacket* restrict waves) {
  sum_phases(&launch, totals, points, waves, true);
}
