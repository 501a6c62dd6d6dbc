// The `real` type, and every arithmetic instruction that belongs to one vendor, each beside its
// portable twin. The host defines:
//
//   DOUBLE_PRECISION   0 or 1
//   ALLOW_PTX          1 on NVIDIA, unless portable code is asked for
//   ALLOW_GPU          1 on any other GPU, likewise
//   ALLOW_X86          1 on a CPU, likewise; the compiler then says which instructions it has
//   ALLOW_NEON         the same, for Arm
//   NEWTON_STEPS       what the estimate of 1/sqrt needs, by its measured error on this device
//   THIRD_ORDER_STEP   only if one such step can take the place of the last two of those

// Vectors wider than the CPU's draw a warning about calls between separately compiled code, of
// which there are none. PoCL would print its count of them on the program's standard error.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
#define convert_real3 convert_double3
#else
typedef float real;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
#define convert_real3 convert_float3
#endif

// Arrays stay in registers only if every function that touches them is inlined.
#define INLINE static inline __attribute__((always_inline))

#if ALLOW_X86 && defined(__AVX512F__)
#define USE_AVX512 1
#elif ALLOW_X86 && defined(__AVX__) && !DOUBLE_PRECISION
#define USE_AVX 1
#elif ALLOW_NEON && defined(__aarch64__)
#define USE_NEON 1
#endif

// The device's fastest 1/sqrt(x), whatever its accuracy.
INLINE real estimate_rsqrt(real x) {
#if ALLOW_PTX && DOUBLE_PRECISION
  asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
  return x;
#elif ALLOW_PTX
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#elif ALLOW_GPU
  // One instruction under AMD's, Intel's and Mesa's compilers; Mesa's half_rsqrt is a root and a
  // division. Squared distances fit a float, whose root is a good start in float64 too.
  return native_rsqrt((float)x);
#elif DOUBLE_PRECISION
  return rsqrt(x);
#else
  // Unlike native_rsqrt, this may ignore denormals, which saves NVIDIA three instructions.
  return half_rsqrt(x);
#endif
}

#ifdef USE_NEON
// A vector of 16, and the 128-bit registers that hold it.
#if DOUBLE_PRECISION
#define NEON_LAYOUT ".2d"
typedef double2 NeonRegister;
#else
#define NEON_LAYOUT ".4s"
typedef float4 NeonRegister;
#endif
enum { NEON_REGISTERS = sizeof(real16) / sizeof(NeonRegister) };
typedef union {
  real16 whole;
  NeonRegister parts[NEON_REGISTERS];
} NeonVector;
#endif

INLINE real16 estimate_rsqrt16(real16 x) {
#if defined(USE_NEON)
  NeonVector in = {x}, out;
#pragma unroll
  for (int i = 0; i < NEON_REGISTERS; ++i) {
    __asm__("frsqrte %0" NEON_LAYOUT ", %1" NEON_LAYOUT : "=w"(out.parts[i]) : "w"(in.parts[i]));
  }
  return out.whole;
#elif defined(USE_AVX512) && DOUBLE_PRECISION
  return (real16)(__builtin_ia32_rsqrt14pd512_mask(x.lo, x.lo, 0xff),
                  __builtin_ia32_rsqrt14pd512_mask(x.hi, x.hi, 0xff));
#elif defined(USE_AVX512)
  return __builtin_ia32_rsqrt14ps512_mask(x, x, 0xffff);
#elif defined(USE_AVX)
  return (real16)(__builtin_ia32_rsqrtps256(x.lo), __builtin_ia32_rsqrtps256(x.hi));
#elif DOUBLE_PRECISION
  return rsqrt(x);
#else
  return native_rsqrt(x);
#endif
}

// Each step doubles the correct bits of an estimate r of 1/sqrt(x), scalar or vector.
#define NEWTON_STEP(r, x) ((r) * ((real)1.5f - (real)0.5f * (x) * (r) * (r)))

// NEON has an instruction for the step's second factor, (3 - a b) / 2.
INLINE real16 newton_step16(real16 r, real16 x) {
#ifdef USE_NEON
  NeonVector a = {x * r}, b = {r}, factor;
#pragma unroll
  for (int i = 0; i < NEON_REGISTERS; ++i) {
    __asm__("frsqrts %0" NEON_LAYOUT ", %1" NEON_LAYOUT ", %2" NEON_LAYOUT
            : "=w"(factor.parts[i])
            : "w"(a.parts[i]), "w"(b.parts[i]));
  }
  return r * factor.whole;
#else
  return NEWTON_STEP(r, x);
#endif
}

INLINE real accurate_rsqrt(real x) {
  real r = estimate_rsqrt(x);
  for (int step = 0; step < NEWTON_STEPS; ++step) r = NEWTON_STEP(r, x);
  return r;
}

// min(a * a + b, 1), for b >= 0. A GPU's multiply-add clamps to [0, 1] at no cost.
INLINE real square_add_capped(real a, real b) {
#if ALLOW_PTX && !DOUBLE_PRECISION
  asm("fma.rn.ftz.sat.f32 %0, %1, %1, %0;" : "+f"(b) : "f"(a));
  return b;
#elif ALLOW_GPU
  return clamp(a * a + b, (real)0, (real)1);
#else
  return fmin(a * a + b, (real)1);
#endif
}

// max(a * b + c, 0), for a caller to whom all results from 1 up mean the same.
INLINE real positive_part(real a, real b, real c) {
#if ALLOW_PTX && !DOUBLE_PRECISION
  asm("fma.rn.ftz.sat.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
  return c;
#elif ALLOW_GPU
  return clamp(a * b + c, (real)0, (real)1);
#else
  return fmax(a * b + c, (real)0);
#endif
}

// max(x, 0), by the sign bit. Integers compare in pipes that float64 leaves idle.
#if DOUBLE_PRECISION
INLINE double zero_if_negative(double x) {
  return (int)(as_long(x) >> 32) < 0 ? 0 : x;
}
#endif

// Compilers make single instructions of these two; fmax and fmin would also handle NaN.
INLINE real16 greater16(real16 a, real16 b) {
  return a > b ? a : b;
}

INLINE real16 lesser16(real16 a, real16 b) {
  return a < b ? a : b;
}

// min(x, 1), for x >= 0. Such floats sort as their bits do, and more pipes compare integers.
INLINE real16 at_most_one16(real16 x) {
#if DOUBLE_PRECISION
  return lesser16(x, 1);
#else
  return as_float16(min(as_int16(x), as_int16((float16)1)));
#endif
}

// A bit for each element whose value is under the limit.
INLINE uint elements_under(real16 values, real limit) {
#if defined(USE_AVX512) && !DOUBLE_PRECISION
  const int less_than = 1, current_rounding = 4;
  return __builtin_ia32_cmpps512_mask(values, (real16)limit, less_than, 0xffff, current_rounding);
#elif defined(USE_AVX)
  const real16 signs = values - limit;
  return __builtin_ia32_movmskps256(signs.lo) | __builtin_ia32_movmskps256(signs.hi) << 8;
#else
  const int8 bits = (int8)(1, 2, 4, 8, 16, 32, 64, 128);
  const int16 all = convert_int16(values < limit) & (int16)(bits, bits << 8);
  const int8 eight = all.lo | all.hi;
  const int4 four = eight.lo | eight.hi;
  const int2 two = four.lo | four.hi;
  return two.x | two.y;
#endif
}

// Adds to a long sum, and carries what rounding drops over to the next addition (Kahan).
#define ADD_COMPENSATED(type, sum, lost, value) \
  do {                                          \
    const type addend = (value) + (lost);       \
    const type rounded = (sum) + addend;        \
    (lost) = addend - (rounded - (sum));        \
    (sum) = rounded;                            \
  } while (0)
