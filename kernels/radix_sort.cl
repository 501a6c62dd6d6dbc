// A stable sort of entries by their keys. Each pass sorts by one digit, from the lowest up. The
// entries are cut into tiles, and a table has a row for each digit and a column for each tile:
//
//   count_digits   a group counts each digit in its tile
//   scan_rows      a group turns a row's counts into the sums of those before them
//   move_entries   an entry goes behind the lower digits, and behind its own digit in earlier tiles
//                  and earlier in its tile
//
// The order depends on nothing but the entries. The host defines GROUP_SIZE as DIGITS.

#define TILE __attribute__((reqd_work_group_size(DIGITS, 1, 1)))

typedef struct __attribute__((aligned(8))) {
  uint key;
  uint index;  // where it was before the sort
} Entry;

INLINE uint digit_of(Entry entry, uint shift) {
  return (entry.key >> shift) % DIGITS;
}

__kernel TILE void count_digits(const uint2 items, const uint shift, const uint tiles,
                                __global const Entry* restrict entries,
                                __global uint* restrict table) {
  __local uint counts[DIGITS];
  const uint n = my_item(items), me = get_local_id(0);
  counts[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (n < items.y) atomic_inc(&counts[digit_of(entries[n], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  table[me * tiles + n / DIGITS] = counts[me];
}

// Each work-item takes a stretch of the row.
__kernel TILE void scan_rows(const uint tiles, __global uint* restrict table,
                             __global uint* restrict totals) {
  __local PrefixScratch scratch;
  __global uint* row = table + get_group_id(0) * tiles;
  const uint stretch = (tiles + DIGITS - 1) / DIGITS;
  const uint first = get_local_id(0) * stretch, end = min(first + stretch, tiles);
  uint own = 0;
  for (uint tile = first; tile < end; ++tile) own += row[tile];
  PrefixSum sum = group_prefix_sum(own, &scratch);
  for (uint tile = first; tile < end; ++tile) {
    const uint count = row[tile];
    row[tile] = sum.before;
    sum.before += count;
  }
  if (get_local_id(0) == 0) totals[get_group_id(0)] = sum.total;
}

__kernel TILE void move_entries(const uint2 items, const uint shift, const uint tiles,
                                __global const Entry* restrict entries,
                                __global const uint* restrict table,
                                __global const uint* restrict totals,
                                __global Entry* restrict moved) {
  __local PrefixScratch scratch;
  __local uint first_slot[DIGITS], digits[DIGITS];
  const uint n = my_item(items), me = get_local_id(0);
  const Entry entry = entries[min(n, items.y - 1)];
  const uint digit = digits[me] = digit_of(entry, shift);
  first_slot[me] = group_prefix_sum(totals[me], &scratch).before + table[me * tiles + n / DIGITS];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint slot = first_slot[digit];
  for (uint earlier = 0; earlier < me; ++earlier) slot += digits[earlier] == digit;
  if (n < items.y) moved[slot] = entry;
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
