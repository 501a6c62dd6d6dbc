// Sorting, looping and prefetching on several threads.
#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <stdexcept>

#include "common/files.hpp"
#include "support/counting_sort.hpp"
#include "support/prefetcher.hpp"
#include "support/random.hpp"

namespace cutcp::test {
namespace {

TEST(CountingSort, IsStableForAnyNumberOfItemsAndKeys) {
  CountingSort<std::size_t> sort;
  for (const auto& [count, keys] :
       {std::pair(50'000, 1000), {0, 5}, {7, 1}, {40'000, 3}, {9000, 70'001}}) {
    Random random(1);
    std::vector<std::uint32_t> key_of(count);
    for (std::uint32_t& key : key_of) key = random.below(keys);
    sort.collect(count, keys, [&](std::size_t first, std::size_t end, const auto& add) {
      for (std::size_t n = first; n < end; ++n) add(key_of[n], n);
    });
    std::vector<std::size_t> order(sort.count());
    sort.place([&](std::size_t slot, std::size_t item) { order[slot] = item; });

    std::vector<std::size_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](std::size_t n) { return key_of[n]; });
    EXPECT_EQ(order, expected);
    EXPECT_EQ(sort.first_row()[1], std::ranges::count(key_of, 0));
    EXPECT_EQ(sort.first_row()[keys], count);
  }
}

TEST(ParallelFor, ThrowsWhatTheLowestIndexThrew) {
  const auto fail_from_three = [](std::int64_t i) {
    if (i == 3) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (i >= 3) throw std::length_error(std::to_string(i));
  };
  EXPECT_THAT([&] { parallel_for(9, fail_from_three); }, fails_with<std::length_error>("3"));
}

TEST(ParallelFor, RunsTheFirstBodyOnTheCallersThreadAndLoopsInsideAll) {
  for (int round = 0; round < 200; ++round) {
    std::atomic<std::int64_t> sum = 0;
    std::thread::id first;
    parallel_for(5, [&](std::int64_t n) {
      if (n == 0) first = std::this_thread::get_id();
      parallel_for(100, [&](std::int64_t i) { sum += i; });
    });
    ASSERT_EQ(first, std::this_thread::get_id());
    ASSERT_EQ(sum, 5 * 4950);
  }
}

// The first three items can end only if all three are in the making at once.
TEST(Prefetcher, MakesItemsAtOnceAndGivesThemInOrder) {
  std::latch together(3);
  std::atomic<int> started = 0;
  Prefetcher<int> prefetcher(
      [&](int& item) -> std::function<void()> {
        if (started == 50) return {};
        return [&, number = started++] {
          if (number < 3) together.arrive_and_wait();
          item = number;
        };
      },
      3);
  int taken = 0;
  while (const int* item = prefetcher.next()) {
    EXPECT_EQ(*item, taken);
    EXPECT_LE(started, taken + 6) << "the ring has six items";
    ++taken;
  }
  EXPECT_EQ(taken, 50);
}

TEST(Prefetcher, AFailureComesAfterTheItemsBeforeIt) {
  for (const bool in_start : {true, false}) {
    int started = 0;
    Prefetcher<int> prefetcher(
        [&](int& item) -> std::function<void()> {
          item = started++;
          if (in_start && item == 4) throw std::length_error("damaged");
          return [&item] {
            if (item >= 4) throw std::length_error("damaged");
          };
        },
        4);
    for (int n = 0; n < 4; ++n) EXPECT_EQ(*prefetcher.next(), n);
    EXPECT_THAT([&] { prefetcher.next(); }, fails_with<std::length_error>("damaged"));
  }
}

}  // namespace
}  // namespace cutcp::test
