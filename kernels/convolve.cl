// The mesh's second step: a convolution, by way of Hartley's transform, a real twin of Fourier's.
//
//   charges --transform along z, y, x--> waves --scale--> waves --transform back--> potentials
//
// Along an axis, the waves come in pairs, from the shortest down:
//
//   | +k -k | ... | +2 -2 | +1 -1 | 0 0 |
//
// The long waves are the large ones. Adding them last keeps the rounding of a sum small, which the
// field, a difference of neighbouring sums, would show.

// ---- Transform ----

// Multiplies by a matrix along the slowest axis, and makes that axis the fastest:
//
//   out[line][to] = the sum over `from` of in[from][line] * matrix[from][to]
//
// A mesh is short enough that this is as fast as an FFT, and it never touches the padding of open
// boundaries. A matrix is stored in panels of 32 columns: [to / 32][from][to % 32].
#define TRANSFORM_PARAMETERS                                                         \
  const uint2 items, const uint lines, const uint from_length, const uint to_length, \
      const uint first_value, __global const real *restrict matrices,                \
      __global const real *restrict in, __global real *restrict out CANARY_PARAMETER

#if IN_GROUPS

// A group makes 64 lines x 32 columns, and each work-item 8 x 4. They pass through local memory 8
// steps of `from` at a time, and load the next 8 while they sum.
__kernel MESH_GROUP void transform_axis(TRANSFORM_PARAMETERS) {
  __local real4 values[8][16], factors[8][8];
  const uint tile = my_item(items) / 64, me = get_local_id(0), panels = (to_length + 31) / 32;
  const uint panel = tile % panels, first_line = tile / panels * 64;
  const size_t step = lines / 4;
  __global const real4* next_values =
      (__global const real4*)(in + first_line) + me / 16 * step + me % 16;
  __global const real4* next_factors =
      (__global const real4*)(matrices + first_value) + panel * from_length * 8 + me;

  real4 sums[8];
#pragma unroll
  for (int line = 0; line < 8; ++line) sums[line] = 0;
  real4 loaded[3] = {next_values[0], next_values[4 * step], next_factors[0]};
  for (uint left = from_length; left > 0; left -= 8) {
    barrier(CLK_LOCAL_MEM_FENCE);
    values[me / 16][me % 16] = loaded[0];
    values[me / 16 + 4][me % 16] = loaded[1];
    factors[me / 8][me % 8] = loaded[2];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left > 8) {
      next_values += 8 * step;
      next_factors += 64;
      loaded[0] = next_values[0];
      loaded[1] = next_values[4 * step];
      loaded[2] = next_factors[0];
    }
#pragma unroll
    for (int from = 0; from < 8; ++from) {
      const Eight own = {(real8)(values[from][me / 8 * 2], values[from][me / 8 * 2 + 1])};
#pragma unroll
      for (int line = 0; line < 8; ++line) sums[line] += own.each[line] * factors[from][me % 8];
    }
  }

  const uint column = 32 * panel + me % 8 * 4;
  if (column < to_length) {
#pragma unroll
    for (int line = 0; line < 8; ++line) {
      const size_t row = first_line + me / 8 * 8 + line;
      *(__global real4*)(out + row * to_length + column) = sums[line];
    }
  }
  CHECK_CANARY();
}

#else

enum {
// As many lines x 16 columns as the registers hold.
#ifdef USE_AVX512
  TILE_LINES = 8,
#else
  TILE_LINES = 4,
#endif
  STRIP_STEPS = 1024 / sizeof(real),
};

// The last tile of a line may have only 8 columns.
INLINE void transform_tile(__local const real* strip, uint steps, __global const real16* factors,
                           bool adds, bool is_whole, uint to_length, __global real* out) {
  real16 sums[TILE_LINES];
#pragma unroll
  for (int line = 0; line < TILE_LINES; ++line) sums[line] = 0;
#pragma unroll 2
  for (size_t from = 0; from < steps; ++from) {
#pragma unroll
    for (int line = 0; line < TILE_LINES; ++line) {
      sums[line] += strip[16 * from + line] * factors[2 * from];
    }
  }
#pragma unroll
  for (int line = 0; line < TILE_LINES; ++line) {
    __global real8* row = (__global real8*)(out + (size_t)line * to_length);
    row[0] = adds ? row[0] + sums[line].lo : sums[line].lo;
    if (is_whole) row[1] = adds ? row[1] + sums[line].hi : sums[line].hi;
  }
}

// A work-item makes a strip of 16 lines. Their values lie a plane apart, where they would evict
// each other from the cache, so it copies them together first.
__kernel MESH_GROUP void transform_axis(TRANSFORM_PARAMETERS) {
  __local real16 strip[STRIP_STEPS];
  const size_t first_line = 16 * (size_t)my_item(items);
  for (uint first = 0; first < from_length; first += STRIP_STEPS) {
    const uint steps = min(from_length - first, (uint)STRIP_STEPS);
    for (uint from = 0; from < steps; ++from) {
      strip[from] = *(__global const real16*)(in + (size_t)(first + from) * lines + first_line);
    }
    for (uint column = 0; column < to_length; column += 16) {
      __global const real* factors =
          matrices + first_value + (column / 32 * from_length + first) * 32 + column % 32;
#pragma unroll 1
      for (int line = 0; line < 16; line += TILE_LINES) {
        transform_tile((__local const real*)strip + line, steps, (__global const real16*)factors,
                       first > 0, column + 8 < to_length, to_length,
                       out + (first_line + line) * to_length + column);
      }
    }
  }
  CHECK_CANARY();
}

#endif

// ---- Scale ----

// The pairs of waves along x, y and z. A spectrum has an entry for each (x, y, z), with x fastest.
// In a slanted cell that is four values, for the waves (x, y, z), (-x, y, z), (x, -y, z) and
// (-x, -y, z). Elsewhere these are all the same, and it is one.
typedef struct {
  uint x, y, z;
  uint is_slanted;
} Pairs;

typedef struct SpectrumConstants SpectrumConstants;

// Lagrange's polynomial through six entries. The table starts two steps below 0.
INLINE real look_up(__global const real* table, real place) {
  const int first = (int)place;
  const real t = place - first;
  const real a = (t + 2) * (t + 1), b = t * (t - 1), c = (t - 2) * (t - 3);
  __global const real* v = table + first;
  return b * c * ((t + 2) * v[1] * ((real)1 / 24) - (t + 1) * v[0] * ((real)1 / 120)) +
         a * c * (t * v[3] - (t - 1) * v[2]) * ((real)1 / 12) +
         a * b * ((t - 2) * v[5] * ((real)1 / 120) - (t - 3) * v[4] * ((real)1 / 24));
}

INLINE real weight_of(const SpectrumConstants* c, __global const real* table, real x, real y,
                      real z) {
  real k2 = 0;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const real k = x * c->steps[axis] + y * c->steps[3 + axis] + z * c->steps[6 + axis];
    k2 += k * k;
  }
  if (k2 == 0) return c->zero_wave;
  const real k = sqrt(k2);
  return k < c->table_end ? c->scale * look_up(table, k) / (k2 + c->screening2) : 0;
}

// `axes` has a row for each pair along x, then y, then z: its sharpening, and its Gaussians.
__kernel MESH_GROUP void make_spectrum(const uint2 items, const Pairs pairs,
                                       const SpectrumConstants constants,
                                       __global const real* restrict table,
                                       __global const real* restrict axes,
                                       __global real* restrict spectrum CANARY_PARAMETER) {
  const uint row = my_item(items) / ROW_ITEMS, y = row % pairs.y, z = row / pairs.y;
  if (z >= pairs.z) return;
  const uint gaussians = constants.gaussians, width = gaussians + 1;
  __global const real* of_y = axes + (pairs.x + y) * width;
  __global const real* of_z = axes + (pairs.x + pairs.y + z) * width;
  for (uint x = my_item(items) % ROW_ITEMS; x < pairs.x; x += ROW_ITEMS) {
    __global const real* of_x = axes + x * width;
    real8 far = 0;
    for (uint n = 1; n < width; n += 8) {
      far += vload8(0, of_x + n) * vload8(0, of_y + n) * vload8(0, of_z + n);
    }
    const real sharpening = of_x[0] * of_y[0] * of_z[0];
    const real a = pairs.x - 1 - x, b = pairs.y - 1 - y, c = pairs.z - 1 - z;
    const int signs = pairs.is_slanted ? 4 : 1;
    for (int n = 0; n < signs; ++n) {
      spectrum[((size_t)row * pairs.x + x) * signs + n] =
          sharpening * weight_of(&constants, table, n & 1 ? -a : a, n & 2 ? -b : b, c) +
          sum_of_eight(far);
    }
  }
  CHECK_CANARY();
}

// Turns the 8 products of waves along the axes, (+-x, +-y, +-z), into the 8 plane waves that they
// make up, or back. Bit 0 of an element's number is the sign of x, bit 1 of y and bit 2 of z.
INLINE real8 mix_signs(real8 v) {
  return (v.s10325476 + v.s23016745 + v.s45670123 - v.s76543210) * (real)0.5f;
}

// Each step of the loop takes the 8 waves that differ only in their signs.
__kernel MESH_GROUP void scale_waves(const uint2 items, const Pairs pairs,
                                     __global const real* restrict spectrum,
                                     __global real2* restrict waves) {
  const uint row = my_item(items) / ROW_ITEMS, y = row % pairs.y, z = row / pairs.y;
  if (z >= pairs.z) return;
  const size_t next_y = pairs.x, next_z = next_y * 2 * pairs.y;
  for (uint x = my_item(items) % ROW_ITEMS; x < pairs.x; x += ROW_ITEMS) {
    __global real2* own = waves + 2 * (z * next_z + y * next_y) + x;
    const size_t entry = (size_t)row * pairs.x + x;
    real8 v = (real8)(own[0], own[next_y], own[next_z], own[next_z + next_y]);
    if (pairs.is_slanted) {
      const real4 factors = ((__global const real4*)spectrum)[entry];
      v = mix_signs(mix_signs(v) * (real8)(factors, factors.s3210));
    } else {
      v *= spectrum[entry];
    }
    own[0] = v.s01;
    own[next_y] = v.s23;
    own[next_z] = v.s45;
    own[next_z + next_y] = v.s67;
  }
}

// ---- Strays ----

// Adds the potential of a few far atoms to each point of the target, so that the mesh need not
// reach them. Their positions are in spacings from its first point, and their charges per spacing.
__kernel MESH_GROUP void add_strays(const uint2 items, const uint mesh_x, const uint mesh_y,
                                    const uint count, __global const real4* restrict strays,
                                    __global real* restrict mesh,
                                    const real screening CANARY_PARAMETER) {
  if (my_item(items) >= items.y) return;
  const uint row = my_item(items) / ROW_ITEMS;
  for (uint x = my_item(items) % ROW_ITEMS; x < mesh_x; x += ROW_ITEMS) {
    real sum = 0;
    for (uint n = 0; n < count; ++n) {
      const real3 step = strays[n].xyz - (real3)(x, row % mesh_y, row / mesh_y);
      const real r2 = step.x * step.x + step.y * step.y + step.z * step.z, inverse = rsqrt(r2);
      sum += strays[n].w * inverse * (screening > 0 ? exp(-screening * r2 * inverse) : 1);
    }
    mesh[(size_t)row * mesh_x + x] += sum;
  }
  CHECK_CANARY();
}
