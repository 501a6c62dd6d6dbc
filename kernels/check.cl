// Checks a repeated solve where it lies. Under load, a host cannot read maps as fast as a GPU makes
// them.

// It starts as zeros. Mirrored in host/bench/measure/repeater.cpp.
typedef struct __attribute__((aligned(8))) {
  uint was_checked, wrong_points;
  uint point, unused;  // one of the wrong ones, and its value
  real value;
} Finding;

// A work-item compares a point of the slab, and leaves NaN there for the next solve.
__kernel void check_slab(const uint points, __global real* restrict potential,
                         __global const real* restrict standard, const float scale,
                         __global Finding* restrict findings, const uint solve) {
  const uint point = get_global_id(0);
  if (point >= points) return;
  __global Finding* finding = findings + solve;
  if (point == points - 1) finding->was_checked = 1;
  const real value = potential[point];
  potential[point] = NAN;
  if (value != scale * standard[point] && atomic_inc(&finding->wrong_points) == 0) {
    finding->point = point;
    finding->value = value;
  }
}
