// A stable counting sort on all cores. Atoms and points reach their cells through it, for bins, the
// mesh and the sums at points alike.
//
//   collect   each chunk of the input deals its items into buckets, by ranges of keys
//   count     each range counts its keys; a running total then gives every key its first slot
//   place     each range hands out its slots, taking the chunks' buckets in order
//
// No two cores write the same memory, and the order does not depend on their number.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "support/parallel.hpp"

namespace cutcp {

/// Keeps its memory between sorts: fresh pages would cost more than the sort.
template <class Item>
class CountingSort {
 public:
  /// Calls find(first, end, add) for chunks of `inputs` things, on any thread. It calls
  /// add(key, item) for any number of items, with keys under `keys`.
  template <class Find>
  void collect(std::size_t inputs, std::size_t keys, const Find& find) {
    const std::size_t wanted = std::clamp<std::size_t>(inputs / least_chunk, 1, most_chunks);
    chunks_ = wanted < 3 ? 1 : wanted;  // Waking the other cores takes as long as a few chunks.
    keys_ = keys;
    shift_ = static_cast<int>(std::bit_width((keys - 1) / chunks_));
    ranges_ = ((keys - 1) >> shift_) + 1;
    buckets_.resize(chunks_ * ranges_);
    parallel_for(static_cast<std::int64_t>(chunks_), [&](std::size_t chunk) {
      Bucket* const buckets = &buckets_[chunk * ranges_];
      for (std::size_t range = 0; range < ranges_; ++range) buckets[range].clear();
      find(chunk * inputs / chunks_, (chunk + 1) * inputs / chunks_,
           [buckets, shift = shift_](std::uint32_t key, const Item& item) {
             buckets[std::uint64_t{key} >> shift].push_back({key, item});
           });
    });
  }

  /// Gives each key whole rows of `row_slots` slots. Returns the number of rows in all.
  std::size_t count(std::uint32_t row_slots = 1) {
    row_slots_ = row_slots;
    first_row_.resize(keys_ + 1);
    range_rows_.assign(ranges_ + 1, 0);
    parallel_for(static_cast<std::int64_t>(ranges_), [&](std::size_t range) {
      const std::span<std::uint32_t> counts = keys_of(range);
      std::ranges::fill(counts, 0);
      for_each_in(range, [&](const Entry& entry) { ++first_row_[entry.key]; });
      std::uint32_t rows = 0;
      for (std::uint32_t& count : counts) {
        rows += (std::exchange(count, rows) + row_slots - 1) / row_slots;
      }
      range_rows_[range] = rows;
    });
    std::uint32_t rows = 0;
    for (std::uint32_t& entry : range_rows_) rows += std::exchange(entry, rows);
    return first_row_.back() = rows;
  }

  /// Calls put(slot, item) for each item, on any thread. Before that, clear(first, end) is called
  /// for the rows that they go into.
  template <class Put, class Clear>
  void place(const Put& put, const Clear& clear) {
    next_slot_.resize(keys_);
    parallel_for(static_cast<std::int64_t>(ranges_), [&](std::size_t range) {
      clear(range_rows_[range], range_rows_[range + 1]);
      std::uint32_t* next = &next_slot_[range << shift_];
      for (std::uint32_t& row : keys_of(range)) {
        row += range_rows_[range];
        *next++ = 0;
      }
      for_each_in(range, [&](const Entry& entry) {
        put(std::size_t{first_row_[entry.key]} * row_slots_ + next_slot_[entry.key]++, entry.item);
      });
    });
  }
  template <class Put>
  void place(const Put& put) {
    place(put, [](std::size_t, std::size_t) {});
  }

  /// After place(): key k has the rows from first_row()[k] up to first_row()[k + 1].
  std::span<const std::uint32_t> first_row() const { return first_row_; }

 private:
  static constexpr std::size_t least_chunk = 3000;
  static constexpr std::size_t most_chunks = 64;

  struct Entry {
    std::uint32_t key;
    Item item;
  };
  using Bucket = std::vector<Entry>;

  std::span<std::uint32_t> keys_of(std::size_t range) {
    const std::size_t first = range << shift_;
    return {&first_row_[first], std::min(std::size_t{1} << shift_, keys_ - first)};
  }

  template <class Visit>
  void for_each_in(std::size_t range, const Visit& visit) const {
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
      for (const Entry& entry : buckets_[chunk * ranges_ + range]) visit(entry);
    }
  }

  std::size_t keys_ = 0;
  std::size_t chunks_ = 0;
  std::size_t ranges_ = 0;
  int shift_ = 0;  // from a key to its range
  std::uint32_t row_slots_ = 1;
  std::vector<Bucket> buckets_;  // [chunk][range]
  std::vector<std::uint32_t> range_rows_;
  std::vector<std::uint32_t> first_row_;
  std::vector<std::uint32_t> next_slot_;  // of each key, from its first
};

}  // namespace cutcp
