// What every program has, beside its arithmetic.

#if DOUBLE_PRECISION
typedef double2 real2;
#else
typedef float2 real2;
#endif

// Long work is cut into several launches. Such a kernel's first parameter is the first work-item of
// this launch, and one past its last.
INLINE uint my_item(uint2 items) {
  return items.x + (uint)get_global_id(0);
}

// A device with CUTS_LOOPS gives a work-item a fixed number of turns for all its loops, and after
// those leaves each loop at once. So every kernel that sums ends with a short loop whose result
// shows the host whether that happened. `canary` starts at 3, whose Collatz sequence ends at 1.
#ifdef CUTS_LOOPS
#define CANARY_PARAMETER , volatile __global uint* canary
#define CHECK_CANARY()                                               \
  do {                                                               \
    uint value = canary[0];                                          \
    while (value > 1) value = value % 2 ? 3 * value + 1 : value / 2; \
    if (value != 1) canary[1] = 1;                                   \
  } while (0)
#else
#define CANARY_PARAMETER
#define CHECK_CANARY()
#endif
