// Folds one frame's map into running statistics. A work-item takes one point of a slab, which
// starts at entry `first` of the accumulators.
//
// Mean and variance follow Welford's recurrence, which never subtracts two large sums. Both carry
// what rounding drops, so float32 stays accurate when a frame adds a millionth of the total.
//
// Each accumulator is an array of its own, and exists only if its flag is 1:
//
//   WITH_MEAN   WITH_SQUARES (needs WITH_MEAN)   WITH_MINIMUM   WITH_MAXIMUM   WITH_ABOVE
//
// Every SAMPLE_STRIDE-th point of the lattice also adds up its squares. They tell the host how
// large the potential is, and so which error the tolerance allows. The accumulators' first point
// lies `since_sample` points after such a one.
__kernel void add_frame(__global const real* potential, const uint points, const uint first,
                        const real threshold, const uint since_sample, __global real* samples,
                        __global uint* count, __global real* mean, __global real* mean_lost,
                        __global real* squares, __global real* squares_lost, __global real* minimum,
                        __global real* maximum, __global uint* above) {
  const uint point = get_global_id(0);
  if (point >= points) return;
  const real value = potential[point];
  if (isinf(value)) return;  // excluded in this frame
  const uint i = first + point;
  const uint n = ++count[i];
  // The cap keeps a point beside an atom from speaking for all the others.
  if ((i + since_sample) % SAMPLE_STRIDE == 0)
    samples[(i + since_sample) / SAMPLE_STRIDE] += fmin(value * value, (real)1);

#if WITH_MEAN
  const real deviation = (value - mean[i]) - mean_lost[i];
  const real step = deviation / n;
  ADD_COMPENSATED(real, mean[i], mean_lost[i], step);
#endif
#if WITH_SQUARES
  ADD_COMPENSATED(real, squares[i], squares_lost[i], deviation * step * (n - 1));
#endif
#if WITH_MINIMUM
  if (n == 1 || value < minimum[i]) minimum[i] = value;
#endif
#if WITH_MAXIMUM
  if (n == 1 || value > maximum[i]) maximum[i] = value;
#endif
#if WITH_ABOVE
  above[i] += value > threshold;
#endif
}
