// The direct sum: atom by atom, at any position. It gives the potential and field at points, and
// the maps that the kernels for regions cannot: those of a few far atoms, or of smeared charges.
//
// The host sorts the atoms into cells, with x fastest. A position visits each row of cells that its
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
//   WIDTH           the atoms in a packet: 1 on a GPU; 8 or 16, the width of a vector, on a CPU
//   ROOT_STEPS      the Newton steps that the square root needs at that width
//   TERM            the name of one of the terms below
//   IN_CELLS        0 if the reach has no end, and every atom is summed
//   GROUPS          1 if points leave out the atoms of their own group
//   FACTOR_DEGREE   these two only for the near part, which leaves the rest to the mesh
//   OFFSET_DEGREE

// A value for each atom of a packet. A word is an integer of the size of a real.
#if WIDTH == 1
typedef real reals;
#if DOUBLE_PRECISION
typedef long word, words;
#else
typedef int word, words;
#endif
#define LANES 0
#define added(values) (values)
#define least(values) (values)

INLINE reals inverse_roots(reals x) {
  reals r = estimate_rsqrt(x);
  for (int step = 0; step < ROOT_STEPS; ++step) r = NEWTON_STEP(r, x);
  return r;
}
#else
#define JOINED(type, width) type##width
#define VECTOR_OF(type, width) JOINED(type, width)
typedef VECTOR_OF(real, WIDTH) reals;
#if DOUBLE_PRECISION
typedef long word;
typedef VECTOR_OF(long, WIDTH) words;
#else
typedef int word;
typedef VECTOR_OF(int, WIDTH) words;
#endif
#if WIDTH == 8
#define LANES (words)(0, 1, 2, 3, 4, 5, 6, 7)
#define AS_SIXTEEN(values) ((real16)(values, values))
#define FROM_SIXTEEN(values) (values).lo
#else
#define LANES (words)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define AS_SIXTEEN(values) (values)
#define FROM_SIXTEEN(values) (values)
#endif

INLINE real added(reals values) {
  const real8 eight =
      WIDTH == 8 ? AS_SIXTEEN(values).lo : AS_SIXTEEN(values).lo + AS_SIXTEEN(values).hi;
  const real4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

INLINE real least(reals values) {
  const real8 eight = fmin(AS_SIXTEEN(values).lo, AS_SIXTEEN(values).hi);
  const real4 four = fmin(eight.lo, eight.hi);
  return fmin(fmin(four.x, four.z), fmin(four.y, four.w));
}

INLINE reals inverse_roots(reals x) {
  real16 r = estimate_rsqrt16(AS_SIXTEEN(x));
  for (int step = 0; step < ROOT_STEPS; ++step) r = newton_step16(r, AS_SIXTEEN(x));
  return FROM_SIXTEEN(r);
}
#endif

// A coordinate is the sum of two reals: itself rounded, and what the rounding lost. The step from
// an atom to a point is then right to its last bits, however far both are from the origin.
typedef struct __attribute__((aligned(16))) {
  reals x, y, z, charge;
  reals lost_x, lost_y, lost_z;
  words group;
} Packet;

typedef struct __attribute__((aligned(16))) {
  real x, y, z, unused;
  real lost_x, lost_y, lost_z;
  word group;
} Point;

typedef struct DirectConstants Constants;

// The cells along x, y and z, and the number of atoms. Cell c holds the atoms from first_atom[c] up
// to first_atom[c + 1].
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
enum { PLAIN_PACKETS = IN_CELLS ? 64 : 8 };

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

// `counts` is false for those of the packet's atoms that are not to be summed.
INLINE void add_packet(const Constants* c, const Point* point, const Packet* atoms, words counts,
                       Accumulator* sums) {
  const reals x = (point->x - atoms->x) + (point->lost_x - atoms->lost_x);
  const reals y = (point->y - atoms->y) + (point->lost_y - atoms->lost_y);
  const reals z = (point->z - atoms->z) + (point->lost_z - atoms->lost_z);
  const reals r2 = x * x + y * y + z * z;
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

// Adds one part of the atoms from `first` up to `end`.
INLINE void add_atoms(const Constants* c, const Point* point, __global const Packet* packets,
                      uint first, uint end, uint part, uint parts, Accumulator* sums) {
  for (uint n = first / WIDTH + part; n * WIDTH < end; n += parts) {
    const Packet atoms = packets[n];
    const words atom = (word)(n * WIDTH) + LANES;
    add_packet(c, point, &atoms, WIDTH == 1 ? (words)1 : (atom >= (word)first) & (atom < (word)end),
               sums);
    if (++sums->plain_packets == PLAIN_PACKETS) flush(sums);
  }
}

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
      add_atoms(c, point, packets, row[cells.x], row[cells.y], part, parts, &sums);
    }
  }
#else
  add_atoms(c, point, packets, 0, counts.w, part, parts, &sums);
#endif
  flush(&sums);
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
