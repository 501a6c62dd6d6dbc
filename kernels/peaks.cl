// The probes behind a device's limit. Each runs independent chains of steps, enough of them to hide
// their latency, and touches memory only to keep the result alive.
//
//   WIDE     1 for vectors of 16, 0 for scalars
//   CHAINS   independent values in a work-item
//   UNROLL   steps of each chain in one trip of the loop

#if WIDE
typedef real16 Value;
#define ESTIMATE estimate_rsqrt16
#define ANY_EQUAL(a, b) any(a == b)
#define ELEMENT_OFFSETS ((real16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#else
typedef real Value;
#define ESTIMATE estimate_rsqrt
#define ANY_EQUAL(a, b) a == b
#define ELEMENT_OFFSETS ((real)0)
#endif

// Every element of every chain starts differently, so the compiler cannot merge any two.
INLINE void run_chains(bool root, __global Value* out, int trips, real factor, real addend) {
  Value chains[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) {
    chains[i] = ELEMENT_OFFSETS + (real)(1 + 16 * i + (int)get_local_id(0));
  }
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int step = 0; step < UNROLL; ++step) {
#pragma unroll
      for (int i = 0; i < CHAINS; ++i) {
        chains[i] = root ? ESTIMATE(chains[i]) : chains[i] * factor + addend;
      }
    }
  }
#pragma unroll
  for (int i = 1; i < CHAINS; ++i) chains[0] += chains[i];
  // The compiler cannot know that this never holds.
  if (ANY_EQUAL(chains[0], -factor)) *out = chains[0];
}

__kernel void peak_rsqrt(__global Value* out, int trips, real factor, real addend) {
  run_chains(true, out, trips, factor, addend);
}

__kernel void peak_fma(__global Value* out, int trips, real factor, real addend) {
  run_chains(false, out, trips, factor, addend);
}
