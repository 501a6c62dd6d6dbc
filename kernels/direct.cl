// The direct sum: atom by atom, at any position. It gives the potential and field at points, and
// the maps that the kernels for regions cannot: those of a few far atoms, or of smeared charges.
//
// The atoms are sorted into cells, with x fastest. A position visits each row of cells that its
// sphere meets, and there the atoms of the cells along its chord, which lie together:
//
//      +--+--+--+--+--+--+--+--+
//      |  |  |##|##|##|##|  |  |      rows are about half the reach wide,
//      +--+--+--+--+--+--+--+--+      and cells a fraction of that long
//      |  |##|##|##|##|##|##|  |
//
// A few points would leave most of a device idle, so several work-items may share a point. Each
// takes every n-th packet of atoms, and the host adds up their parts. The host defines:
//
//   WIDTH           the atoms in a packet: 1 on a GPU; on a CPU 16, a whole vector, or 8 in cells
//   ROOT_STEPS      the Newton steps that the square root needs at that width
//   TERM            the name of one of the terms below
//   IN_CELLS        0 if the reach has no end, and every atom is summed
//   GROUPS          1 if points leave out the atoms of their own group
//   FACTOR_DEGREE   these two only for the near part, which leaves the rest to the mesh
//   OFFSET_DEGREE

// A word is an integer of the size of a real.
#if DOUBLE_PRECISION
typedef long word;
typedef long8 word8;
typedef long16 word16;
#else
typedef int word;
typedef int8 word8;
typedef int16 word16;
#endif

// A value for each of the atoms that are summed at once.
#if WIDTH == 1
typedef real reals;
typedef word words;
#define added(values) (values)
#define least(values) (values)

INLINE reals inverse_roots(reals x) {
  reals r = estimate_rsqrt(x);
  for (int step = 0; step < ROOT_STEPS; ++step) r = NEWTON_STEP(r, x);
  return r;
}
#else
typedef real16 reals;
typedef word16 words;

INLINE real added(reals values) {
  const real8 eight = values.lo + values.hi;
  const real4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

INLINE real least(reals values) {
  const real8 eight = fmin(values.lo, values.hi);
  const real4 four = fmin(eight.lo, eight.hi);
  return fmin(fmin(four.x, four.z), fmin(four.y, four.w));
}

INLINE reals inverse_roots(reals x) {
  reals r = estimate_rsqrt16(x);
  for (int step = 0; step < ROOT_STEPS; ++step) r = newton_step16(r, x);
  return r;
}
#endif

// A coordinate is the sum of two reals: itself rounded, and what the rounding lost. The step from
// an atom to a point is then right to its last bits, however far both are from the origin.
#define ATOMS_OF(reals, words)          \
  struct __attribute__((aligned(16))) { \
    reals x, y, z, charge;              \
    reals lost_x, lost_y, lost_z;       \
    words group;                        \
  }

typedef ATOMS_OF(reals, words) Atoms;
#if WIDTH == 8
typedef ATOMS_OF(real8, word8) Packet;
#else
typedef Atoms Packet;
#endif

typedef struct __attribute__((aligned(16))) {
  real x, y, z, unused;
  real lost_x, lost_y, lost_z;
  word group;
} Point;

typedef struct DirectConstants Constants;

// The cells along x, y and z, and the number of atoms. Cell c holds the atoms from first_atom[c] up
// to first_atom[c + 1]. On a CPU, atoms without a charge fill the last packet and a spare one.
#define ATOM_PARAMETERS                                                                   \
  const Constants constants, const int4 counts, __global const uint *restrict first_atom, \
      __global const Packet *restrict packets

// ---- Terms ----

// What a unit charge adds. Its field is the slope times the step from the atom to the point.
typedef struct {
  reals potential, slope;
} Term;

#ifdef OFFSET_DEGREE
// A polynomial in s = 1 - r^2 / reach^2, as a term: its slope is 2 / reach^2 times its derivative.
#define POLYNOMIAL(term, coefficients, degree, s)                                    \
  Term term = {(reals)((coefficients)[degree]), (reals)0};                           \
  _Pragma("unroll") for (int n = (degree)-1; n >= 0; --n) {                          \
    term.slope = n == (degree)-1 ? term.potential : term.slope * s + term.potential; \
    term.potential = term.potential * s + (coefficients)[n];                         \
  }                                                                                  \
  term.slope *= 2 * c->inverse_reach2
#endif

// A potential's entry in host/model/potential.cpp names one of the next functions. Each takes r^2,
// and 1 / r or, for a point that sits on the atom, 0.

INLINE Term short_range_term(const Constants* c, reals r2, reals inverse) {
  const reals u = r2 * c->inverse_reach2, s = 1 - u;
  const Term term = {inverse * s * s, inverse * s * (1 + 3 * u) * (inverse * inverse)};
  return term;
}

INLINE Term coulomb_term(const Constants* c, reals r2, reals inverse) {
  const Term term = {inverse, inverse * (inverse * inverse)};
  return term;
}

INLINE Term screened_term(const Constants* c, reals r2, reals inverse) {
#ifdef OFFSET_DEGREE
  const reals s = 1 - r2 * c->inverse_reach2;
  POLYNOMIAL(factor, c->factor, FACTOR_DEGREE, s);
  const Term term = {r2 > c->on_atom2 ? factor.potential * inverse
                                      : c->on_atom_potential - (real)0.5f * c->on_atom_slope * r2,
                     r2 > c->on_atom2
                         ? (factor.potential * (inverse * inverse) + factor.slope) * inverse
                         : (reals)c->on_atom_slope};
#else
  const reals x = c->rate * r2 * inverse, potential = inverse * exp(-x);
  const Term term = {potential, potential * (1 + x) * (inverse * inverse)};
#endif
  return term;
}

// erf(x) / r, where x = rate * r. Close to the atom its slope would cancel to nothing, so there it
// is a series.
INLINE Term smeared_term(const Constants* c, reals r2, reals inverse) {
  const real rate = c->rate, peak = rate * (real)1.1283791670955126;
  const reals x2 = rate * rate * r2, outside = erf(rate * r2 * inverse) * inverse;
  reals power = peak, potential = 0, slope = 0;
#pragma unroll
  for (int n = 0; n < (DOUBLE_PRECISION ? 12 : 7); ++n) {
    potential += power * ((real)1 / (2 * n + 1));
    slope += power * ((real)2 / (2 * n + 3));
    power *= x2 * ((real)-1 / (n + 1));
  }
  const Term term = {
      x2 < (real)0.25f ? potential : outside,
      x2 < (real)0.25f ? rate * rate * slope : (outside - peak * exp(-x2)) * (inverse * inverse)};
  return term;
}

// For a sum that only finds the nearest atom.
INLINE Term no_term(const Constants* c, reals r2, reals inverse) {
  const Term term = {(reals)0, (reals)0};
  return term;
}

// Beside a mesh, the near part is the term less a smooth offset.
INLINE Term term_of(const Constants* c, reals r2) {
  Term term = TERM(c, r2, r2 > c->on_atom2 ? inverse_roots(r2) : (reals)0);
#ifdef OFFSET_DEGREE
  const reals s = 1 - r2 * c->inverse_reach2;
  POLYNOMIAL(offset, c->offset, OFFSET_DEGREE, s);
  term.potential -= offset.potential;
  term.slope -= offset.slope;
#endif
  return term;
}

// ---- Sums ----

// The field and the potential.
typedef struct {
  reals x, y, z, potential;
} Sums;

// A few terms are summed plainly, and then join a compensated total. Over all atoms there are far
// more such sums, whose errors add up.
enum { PLAIN_PACKETS = !IN_CELLS ? 8 : WIDTH == 8 ? 128 : 64 };

typedef struct {
  Sums plain;
  uint plain_packets;
  real4 total, lost;
  reals nearest2;
} Accumulator;

INLINE void flush(Accumulator* sums) {
  const Sums plain = sums->plain, none = {0};
  ADD_COMPENSATED(real4, sums->total, sums->lost,
                  (real4)(added(plain.x), added(plain.y), added(plain.z), added(plain.potential)));
  sums->plain = none;
  sums->plain_packets = 0;
}

INLINE void add_terms(const Constants* c, const Point* point, const Atoms* atoms,
                      Accumulator* sums) {
  const reals x = (point->x - atoms->x) + (point->lost_x - atoms->lost_x);
  const reals y = (point->y - atoms->y) + (point->lost_y - atoms->lost_y);
  const reals z = (point->z - atoms->z) + (point->lost_z - atoms->lost_z);
  const reals r2 = x * x + y * y + z * z;
  words counts = -1;
  if (IN_CELLS) counts &= r2 < c->reach2;
  if (GROUPS) counts &= atoms->group != point->group;
  const Term term = term_of(c, r2);
  const reals potential = counts ? term.potential : (reals)0,
              slope = counts ? term.slope : (reals)0;
  sums->plain.x += atoms->charge * slope * x;
  sums->plain.y += atoms->charge * slope * y;
  sums->plain.z += atoms->charge * slope * z;
  sums->plain.potential += atoms->charge * potential;
  sums->nearest2 = (counts & (r2 < sums->nearest2)) ? r2 : sums->nearest2;
}

// One work-item's way through the packets. The last three are for packets of 8.
typedef struct {
  __global const Packet* packets;
  uint part, parts;
  uint spare;   // the packet without charges
  uint passed;  // one past the last packet of the rows so far
  uint* list;   // the packets that wait to be summed
} Visit;

#if WIDTH != 8

INLINE void finish(const Constants* c, const Point* point, Visit* visit, Accumulator* sums) {
  flush(sums);
}

// Adds one part of the atoms from `first` up to `end`.
INLINE void add_row(const Constants* c, const Point* point, Visit* visit, uint first, uint end,
                    Accumulator* sums) {
  for (uint n = first / WIDTH + visit->part; n * WIDTH < end; n += visit->parts) {
    const Atoms atoms = visit->packets[n];
    add_terms(c, point, &atoms, sums);
    if (++sums->plain_packets == PLAIN_PACKETS) flush(sums);
  }
}

#else

INLINE Atoms joined(__global const Packet* a, __global const Packet* b) {
  const Atoms atoms = {(reals)(a->x, b->x),           (reals)(a->y, b->y),
                       (reals)(a->z, b->z),           (reals)(a->charge, b->charge),
                       (reals)(a->lost_x, b->lost_x), (reals)(a->lost_y, b->lost_y),
                       (reals)(a->lost_z, b->lost_z), (words)(a->group, b->group)};
  return atoms;
}

// A row has only a few packets, and a CPU would mispredict the end of each loop over them. So the
// rows only list their packets, and one long loop sums the list, two packets to a vector.
INLINE void finish(const Constants* c, const Point* point, Visit* visit, Accumulator* sums) {
  uint* list = visit->list;
  list[sums->plain_packets] = visit->spare;
  for (uint n = 0; n < sums->plain_packets; n += 2) {
    const Atoms atoms = joined(visit->packets + list[n], visit->packets + list[n + 1]);
    add_terms(c, point, &atoms, sums);
  }
  flush(sums);
}

// It lists 8 packets at a time, and keeps those of the row. A packet is summed whole, so one that
// two rows share is listed only by the first.
INLINE void add_row(const Constants* c, const Point* point, Visit* visit, uint first, uint end,
                    Accumulator* sums) {
  const uint start = max(first / WIDTH, visit->passed), parts = visit->parts;
  visit->passed = (end + WIDTH - 1) / WIDTH;
  for (uint n = start + visit->part; n < visit->passed; n += 8 * parts) {
    vstore8(n + parts * (uint8)(0, 1, 2, 3, 4, 5, 6, 7), 0, visit->list + sums->plain_packets);
    sums->plain_packets += min((visit->passed - n - 1) / parts + 1, 8u);
    if (sums->plain_packets >= PLAIN_PACKETS) finish(c, point, visit, sums);
  }
}

#endif

// The cells along one axis that lie within `reach` of a position: the first, and one past the last.
INLINE int2 cells_near(real position, real reach, real length, int count) {
  const real inverse = 1 / length;
  return (int2)((int)clamp((position - reach) * inverse, (real)0, (real)count),
                (int)clamp((position + reach) * inverse + 1, (real)0, (real)count));
}

// From a position to a row of cells.
INLINE real gap_to_row(real position, int row, real width) {
  const real gap = fabs(position - (row + (real)0.5f) * width) - (real)0.5f * width;
  return gap > 0 ? gap : 0;
}

INLINE Accumulator sum_at(const Point* point, uint part, uint parts, const Constants* c,
                          int4 counts, __global const uint* first_atom,
                          __global const Packet* packets) {
  Accumulator sums = {{0}, 0, (real4)0, (real4)0, (reals)INFINITY};
  uint list[PLAIN_PACKETS + 8];
  Visit visit = {packets, part, parts, (counts.w + WIDTH - 1) / WIDTH, 0, list};
#if IN_CELLS
  const real x = point->x - c->corner[0], y = point->y - c->corner[1], z = point->z - c->corner[2];
  const int2 rows_y = cells_near(y, c->padded_reach, c->row_width, counts.y);
  const int2 rows_z = cells_near(z, c->padded_reach, c->row_width, counts.z);
  for (int k = rows_z.x; k < rows_z.y; ++k) {
    const real gap_z = gap_to_row(z, k, c->row_width);
    for (int j = rows_y.x; j < rows_y.y; ++j) {
      const real gap_y = gap_to_row(y, j, c->row_width);
      const real half_chord2 = c->padded_reach * c->padded_reach - gap_z * gap_z - gap_y * gap_y;
      if (half_chord2 <= 0) continue;
      const int2 cells = cells_near(x, sqrt(half_chord2), c->cell_length, counts.x);
      __global const uint* row = first_atom + (k * counts.y + j) * counts.x;
      add_row(c, point, &visit, row[cells.x], row[cells.y], &sums);
    }
  }
#else
  add_row(c, point, &visit, 0, counts.w, &sums);
#endif
  finish(c, point, &visit, &sums);
  return sums;
}

// Writes each part's field and potential. A point's parts are neighbours.
__kernel void sum_at_points(const uint2 items, ATOM_PARAMETERS, const uint parts,
                            __global const Point* restrict points,
                            __global real4* restrict values CANARY_PARAMETER) {
  const uint item = my_item(items);
  if (item >= items.y) return;
  const Point point = points[item / parts];
  values[item] = sum_at(&point, item % parts, parts, &constants, counts, first_atom, packets).total;
  CHECK_CANARY();
}

// A work-item takes a point of a slab. `coordinates` has those of the lattice along x, y and z in
// turn, each rounded and with what that lost.
__kernel void sum_on_slab(const uint2 items, ATOM_PARAMETERS, const uint points_x,
                          const uint points_y, const uint first_plane, const real exclusion2,
                          const real excluded_value, __global const real2* restrict coordinates,
                          __global real* restrict potential CANARY_PARAMETER) {
  const uint item = my_item(items), row = item / points_x;
  if (item >= items.y) return;
  const real2 x = coordinates[item % points_x], y = coordinates[points_x + row % points_y];
  const real2 z = coordinates[points_x + points_y + first_plane + row / points_y];
  const Point point = {x.s0, y.s0, z.s0, 0, x.s1, y.s1, z.s1, 0};
  const Accumulator sums = sum_at(&point, 0, 1, &constants, counts, first_atom, packets);
  potential[item] = least(sums.nearest2) < exclusion2 ? excluded_value : sums.total.w;
  CHECK_CANARY();
}
