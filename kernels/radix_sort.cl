// A stable sort of entries by their keys. Each pass sorts by one digit, from the lowest up. Each
// group has a stretch of the entries, which it takes a tile at a time, and a row of a table:
//
//   count_digits   a group writes into its row how often each digit occurs in its stretch
//   move_entries   an entry goes behind all lower digits, and behind its own digit in earlier
//                  stretches and earlier in its own
//
// The groups are few, so each can add up the table for itself. That saves a launch, which takes the
// host longer than these kernels take a GPU. The order depends on nothing but the entries. The host
// defines GROUP_SIZE as DIGITS.

#define TILE __attribute__((reqd_work_group_size(DIGITS, 1, 1)))

typedef struct __attribute__((aligned(8))) {
  uint key;
  uint index;  // where it was before the sort
} Entry;

// The first of the group's entries, and one past its last.
INLINE uint2 my_stretch(uint count) {
  const uint length = (count / DIGITS / STRETCHES + 1) * DIGITS;
  return min(length * ((uint)get_group_id(0) + (uint2)(0, 1)), count);
}

INLINE uint digit_of(Entry entry, uint shift) {
  return (entry.key >> shift) % DIGITS;
}

__kernel TILE void count_digits(const uint count, const uint shift,
                                __global const Entry* restrict entries,
                                __global uint* restrict table) {
  __local uint counts[DIGITS];
  const uint me = get_local_id(0);
  const uint2 stretch = my_stretch(count);
  counts[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint n = stretch.x + me; n < stretch.y; n += DIGITS)
    atomic_inc(&counts[digit_of(entries[n], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  table[get_global_id(0)] = counts[me];
}

// How many digits before this one are equal to it.
INLINE uint same_before(__local const uint* digits, uint place) {
  __local const uint16* runs = (__local const uint16*)digits;
  const uint digit = digits[place];
  const uint16 lanes = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  int16 same = (runs[place / 16] == digit) & (lanes < place % 16);  // True is -1.
  for (uint run = 0; run < place / 16; ++run) same += runs[run] == digit;
  const int8 eight = same.lo + same.hi;
  const int4 four = eight.lo + eight.hi;
  return -(four.x + four.y + four.z + four.w);
}

__kernel TILE void move_entries(const uint count, const uint shift,
                                __global const Entry* restrict entries,
                                __global const uint* restrict table,
                                __global Entry* restrict moved) {
  __local PrefixScratch scratch;
  __local uint next_slot[DIGITS];
  __local uint digits[DIGITS] __attribute__((aligned(64)));
  const uint me = get_local_id(0);
  uint in_all = 0, in_earlier = 0;
#pragma unroll 32
  for (uint row = 0; row < STRETCHES; ++row) {
    const uint in_row = table[row * DIGITS + me];
    in_all += in_row;
    in_earlier += row < get_group_id(0) ? in_row : 0;
  }
  next_slot[me] = group_prefix_sum(in_all, &scratch).before + in_earlier;

  const uint2 stretch = my_stretch(count);
  for (uint tile = stretch.x; tile < stretch.y; tile += DIGITS) {
    const Entry entry = entries[min(tile + me, count - 1)];
    const uint digit = digits[me] = digit_of(entry, shift);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile + me < stretch.y) moved[next_slot[digit] + same_before(digits, me)] = entry;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&next_slot[digit]);
  }
}

// After the last pass, work-item n fetches the n-th entry's item, which is `length` long. It also
// finds the first entry whose key is n or more.
__kernel TILE void gather_items(const uint2 items, const uint count, const uint keys,
                                const uint length, __global const Entry* restrict entries,
                                __global const uint4* restrict unsorted,
                                __global uint4* restrict sorted, __global uint* restrict first) {
  const uint n = my_item(items);
  for (uint part = 0; n < count && part < length; ++part) {
    sorted[(size_t)n * length + part] = unsorted[(size_t)entries[n].index * length + part];
  }
  if (n > keys) return;
  uint low = 0;
  for (uint high = count; low < high;) {
    const uint middle = (low + high) / 2;
    if (entries[middle].key < n) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  first[n] = low;
}
