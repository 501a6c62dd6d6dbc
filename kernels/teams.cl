// A team is 32 work-items of a group, or 16 on a device with so few lanes, or all of a smaller
// group. Where a team lies within one warp or sub-group, it waits for that alone. Elsewhere nothing
// is assumed about lanes, and the whole group waits: so every work-item of the group must reach
// each of these calls. The host may define:
//
//   USE_SUB_GROUPS   1 if a sub-group holds one or more whole teams
//   SUB_GROUP_SIZE   the lanes to ask for, where the compiler would otherwise choose

#define LEAST(a, b) ((a) < (b) ? (a) : (b))

#ifdef SUB_GROUP_SIZE
#define TEAM_ATTRIBUTES __attribute__((intel_reqd_sub_group_size(SUB_GROUP_SIZE)))
#define TEAM_LIMIT LEAST(SUB_GROUP_SIZE, MAX_TEAM_SIZE)
#else
#define TEAM_ATTRIBUTES
#define TEAM_LIMIT MAX_TEAM_SIZE
#endif

#if USE_SUB_GROUPS && defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

enum {
  TEAM_SIZE = LEAST(GROUP_SIZE, TEAM_LIMIT),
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

// OpenCL does not say which work-items make a sub-group, so teams follow the sub-groups' numbering.
INLINE uint my_place(void) {
#if USE_SUB_GROUPS
  return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
#else
  return get_local_id(0);
#endif
}

INLINE uint my_team(void) {
  return my_place() / TEAM_SIZE;
}

INLINE uint my_lane(void) {
  return my_place() % TEAM_SIZE;
}

INLINE void team_barrier(void) {
#if TEAM_IS_WARP
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#elif USE_SUB_GROUPS
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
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
#elif USE_SUB_GROUPS
  // The scan runs through all the sub-group's teams, so each takes off what the earlier ones added.
  const uint running = sub_group_scan_inclusive_add(value);
  const uint lanes = min(get_max_sub_group_size(), (uint)GROUP_SIZE);
  PrefixSum sum = {0, 0};
  for (uint first = 0, earlier = 0; first < lanes; first += TEAM_SIZE) {
    const uint through_team = sub_group_broadcast(running, first + TEAM_SIZE - 1);
    if (get_sub_group_local_id() >= first) {
      sum.before = running - value - earlier;
      sum.total = through_team - earlier;
    }
    earlier = through_team;
  }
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
