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
    // Threads may be busy with another sort, and items crowd into some ranges. So there are more
    // chunks and ranges than threads.
    const std::size_t threads = std::min(loop_threads(), most_threads);
    chunks_ = std::clamp<std::size_t>(inputs / least_chunk, 1, threads > 1 ? 2 * threads : 1);
    keys_ = keys;
    scale_ = (std::min(chunks_, keys) << 32) / keys;
    ranges_ = ((keys - 1) * scale_ >> 32) + 1;
    buckets_.resize(std::max(buckets_.size(), chunks_ * ranges_));
    parallel_for(static_cast<std::int64_t>(chunks_), [&](std::size_t chunk) {
      Bucket* const buckets = &buckets_[chunk * ranges_];
      for (std::size_t range = 0; range < ranges_; ++range) buckets[range].clear();
      find(chunk * inputs / chunks_, (chunk + 1) * inputs / chunks_, Add{buckets, scale_});
    });
  }

  /// Gives each key whole rows of `row_slots` slots. Returns the number of rows in all.
  template <std::uint32_t row_slots = 1>
  std::size_t count() {
    first_row_.resize(keys_ + 1);
    range_rows_.assign(ranges_ + 1, 0);
    if constexpr (row_slots > 1) {
      parallel_for(static_cast<std::int64_t>(ranges_),
                   [&](std::size_t range) { range_rows_[range] = count_keys<row_slots>(range); });
    } else {
      // The keys can wait until they are placed, which saves a pass.
      for (std::size_t n = 0; n < chunks_ * ranges_; ++n)
        range_rows_[n % ranges_] += buckets_[n].size();
    }
    std::uint32_t rows = 0;
    for (std::uint32_t& entry : range_rows_) rows += std::exchange(entry, rows);
    return first_row_.back() = rows;
  }

  /// After count() with the same rows, calls put(slot, item) for each item, on any thread. Before
  /// that, clear(first, end) is called for the rows that they go into.
  template <std::uint32_t row_slots, class Put, class Clear>
  void place(const Put& put, const Clear& clear) {
    next_slot_.resize(keys_);
    parallel_for(static_cast<std::int64_t>(ranges_), [&](std::size_t range) {
      if constexpr (row_slots == 1) count_keys<1>(range);
      const std::uint32_t first = range_rows_[range];
      clear(first, range_rows_[range + 1]);
      std::uint32_t* const next = next_slot_.data();
      for (std::size_t key = first_key(range), end = first_key(range + 1); key < end; ++key) {
        next[key] = first_row_[key] * row_slots;
        first_row_[key] += first;
      }
      for_each_in(range, [next, put, base = std::size_t{first} * row_slots](const Entry& entry) {
        put(base + next[entry.key]++, entry.item);
      });
    });
  }
  template <class Put>
  void place(const Put& put) {
    place<1>(put, [](std::size_t, std::size_t) {});
  }

  /// After place(): key k has the rows from first_row()[k] up to first_row()[k + 1].
  std::span<const std::uint32_t> first_row() const { return first_row_; }

 private:
  static constexpr std::size_t least_chunk = 600;
  static constexpr int most_threads = 32;

  struct Entry {
    std::uint32_t key;
    Item item;
  };

  // A vector's push_back builds the entry aside and then copies it, which takes longer than all
  // else.
  class Bucket {
   public:
    void clear() { next_ = entries_.data(); }
    std::size_t size() const { return next_ - entries_.data(); }
    std::span<const Entry> entries() const { return {entries_.data(), size()}; }

    Entry& append() {
      if (next_ == entries_.data() + entries_.size()) [[unlikely]]
        grow();
      return *next_++;
    }

   private:
    [[gnu::noinline]] void grow() {
      const std::size_t used = size();
      entries_.resize(used + used / 2 + 16);
      next_ = &entries_[used];
    }

    std::vector<Entry> entries_;
    Entry* next_ = nullptr;
  };

  struct Add {
    Bucket* buckets;
    std::uint64_t scale;

    [[gnu::always_inline]] void operator()(std::uint32_t key, const Item& item) const {
      Entry& entry = buckets[key * scale >> 32].append();
      entry.key = key;
      entry.item = item;
    }
  };

  std::size_t first_key(std::size_t range) const {
    return std::min<std::size_t>(((range << 32) + scale_ - 1) / scale_, keys_);
  }

  // Gives the range's keys their first rows within it, and returns its rows.
  template <std::uint32_t row_slots>
  std::uint32_t count_keys(std::size_t range) {
    const std::span counts(first_row_.data() + first_key(range),
                           first_row_.data() + first_key(range + 1));
    std::ranges::fill(counts, 0);
    for_each_in(range, [all = first_row_.data()](const Entry& entry) { ++all[entry.key]; });
    std::uint32_t rows = 0;
    for (std::uint32_t& count : counts)
      rows += (std::exchange(count, rows) + row_slots - 1) / row_slots;
    return rows;
  }

  template <class Visit>
  void for_each_in(std::size_t range, Visit visit) const {
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
      for (const Entry& entry : buckets_[chunk * ranges_ + range].entries()) visit(entry);
    }
  }

  std::size_t keys_ = 0;
  std::size_t chunks_ = 0;
  std::size_t ranges_ = 0;
  std::uint64_t scale_ = 0;      // a key times this, over 2^32, is its range
  std::vector<Bucket> buckets_;  // [chunk][range]
  std::vector<std::uint32_t> range_rows_;
  std::vector<std::uint32_t> first_row_;
  std::vector<std::uint32_t> next_slot_;  // of each key, from its range's first
};

}  // namespace cutcp
