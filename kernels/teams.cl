// A team is 32 work-items of a group, or all of a smaller group. On NVIDIA it is a warp, which can
// wait for itself alone. Elsewhere nothing is assumed about lanes, and the whole group waits: so
// every work-item of the group must reach each of these calls.

enum {
  TEAM_SIZE = GROUP_SIZE < MAX_TEAM_SIZE ? GROUP_SIZE : MAX_TEAM_SIZE,
  TEAMS = GROUP_SIZE / TEAM_SIZE,
};

#define TEAM_IS_WARP (ALLOW_PTX && GROUP_SIZE >= 32)

typedef struct {
  uint before;  // the sum over the work-items before this one
  uint total;
} PrefixSum;

typedef struct {
#if !TEAM_IS_WARP
  uint items[GROUP_SIZE];
#endif
  uint teams[TEAMS];
} PrefixScratch;

INLINE uint my_team(void) {
  return (uint)get_local_id(0) / TEAM_SIZE;
}

INLINE uint my_lane(void) {
  return (uint)get_local_id(0) % TEAM_SIZE;
}

INLINE void team_barrier(void) {
#if TEAM_IS_WARP
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE PrefixSum prefix_of(__local const uint* values, uint count, uint mine) {
  PrefixSum sum = {0, 0};
#pragma unroll
  for (uint i = 0; i < count; ++i) {
    if (i == mine) sum.before = sum.total;
    sum.total += values[i];
  }
  return sum;
}

// A barrier must come between two calls with the same scratch.
INLINE PrefixSum team_prefix_sum(uint value, __local PrefixScratch* scratch) {
#if TEAM_IS_WARP
  uint running = value;
#pragma unroll
  for (uint distance = 1; distance < TEAM_SIZE; distance *= 2) {
    uint below;
    asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                 : "=r"(below)
                 : "r"(running), "r"(distance));
    if (my_lane() >= distance) running += below;
  }
  PrefixSum sum = {running - value, 0};
  asm volatile("shfl.sync.idx.b32 %0, %1, 31, 31, 0xffffffff;" : "=r"(sum.total) : "r"(running));
  return sum;
#else
  scratch->items[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return prefix_of(scratch->items + my_team() * TEAM_SIZE, TEAM_SIZE, my_lane());
#endif
}

INLINE PrefixSum group_prefix_sum(uint value, __local PrefixScratch* scratch) {
  barrier(CLK_LOCAL_MEM_FENCE);
  const PrefixSum in_team = team_prefix_sum(value, scratch);
  if (my_lane() == 0) scratch->teams[my_team()] = in_team.total;
  barrier(CLK_LOCAL_MEM_FENCE);
  PrefixSum sum = prefix_of(scratch->teams, TEAMS, my_team());
  sum.before += in_team.before;
  return sum;
}
