// Shows the host what this device's estimates of 1/sqrt are worth. The specification promises
// nothing for native_rsqrt: it is exact on some devices and has 14 bits on others.
//
// `values` holds two copies of the inputs. The first gets the scalar estimate, the second the wide.
__kernel void estimate_roots(__global real* values, const uint count, __global int* has_builtins) {
  const uint first = get_global_id(0) * VECTOR_WIDTH;
  if (first >= count) return;
  for (uint i = first; i < first + VECTOR_WIDTH; ++i) values[i] = estimate_rsqrt(values[i]);
  vstore16(estimate_rsqrt16(vload16(0, values + count + first)), 0, values + count + first);
#if defined(USE_AVX512) || defined(USE_AVX) || defined(USE_NEON)
  if (first == 0) *has_builtins = 1;
#endif
}

// Shows the host how fast this device is, whatever it reports of its units and clock.
__kernel void multiply_add(__global real* out, const uint steps, const real factor) {
  real4 chains = (real4)(0, 1, 2, 3) + (real)get_global_id(0);
#pragma unroll 16
  for (uint step = 0; step < steps; ++step) chains = chains * factor + factor;
  // The compiler cannot know that this never holds.
  if (chains.x + chains.y + chains.z + chains.w < 0) *out = 0;
}
