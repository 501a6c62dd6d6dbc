// The `real` type, and every arithmetic instruction that belongs to one vendor, each beside its
// portable twin. The host defines:
//
//   DOUBLE_PRECISION   0 or 1
//   ALLOW_PTX          1 on NVIDIA, unless portable code is asked for
//   ALLOW_X86          1 on a CPU, likewise; whether the compiler has the builtins is found here
//   NEWTON_STEPS       what the estimate of 1/sqrt needs, by its measured error on this device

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
#endif

// The device's fastest 1/sqrt(x), whatever its accuracy.
INLINE real estimate_rsqrt(real x) {
#if ALLOW_PTX && DOUBLE_PRECISION
  asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
  return x;
#elif ALLOW_PTX
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#elif DOUBLE_PRECISION
  return rsqrt(x);
#else
  // Unlike native_rsqrt, this may ignore denormals, which saves three instructions on some GPUs.
  return half_rsqrt(x);
#endif
}

INLINE real16 estimate_rsqrt16(real16 x) {
#if defined(USE_AVX512) && DOUBLE_PRECISION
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
#define NEWTON_STEP(r, x) ((r) * ((real)1.5 - (real)0.5 * (x) * (r) * (r)))

INLINE real accurate_rsqrt(real x) {
  real r = estimate_rsqrt(x);
  for (int step = 0; step < NEWTON_STEPS; ++step) r = NEWTON_STEP(r, x);
  return r;
}

// min(a * a + b, 1), for b >= 0. NVIDIA's multiply-add clamps at no cost.
INLINE real square_add_capped(real a, real b) {
#if ALLOW_PTX && !DOUBLE_PRECISION
  asm("fma.rn.ftz.sat.f32 %0, %1, %1, %0;" : "+f"(b) : "f"(a));
  return b;
#else
  return fmin(a * a + b, (real)1);
#endif
}

// max(x, 0), for a caller to whom all results from 1 up mean the same.
INLINE real positive_part(real x) {
#if ALLOW_PTX && !DOUBLE_PRECISION
  asm("cvt.ftz.sat.f32.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return fmax(x, (real)0);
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
