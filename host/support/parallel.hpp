// Loops over the host's cores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace cutcp {

/// The threads that a loop runs on at present.
int loop_threads();

/// From now on, the loops that this thread calls get no helpers.
void keep_loops_on_this_thread();

/// Keeps loops off some cores for as long as it lasts, up to half of them. A loop would wait for a
/// helper whose core another thread had taken.
class CoreReservation {
 public:
  explicit CoreReservation(int cores);
  ~CoreReservation();
  CoreReservation(const CoreReservation&) = delete;
  CoreReservation& operator=(const CoreReservation&) = delete;

 private:
  int cores_;
};

/// Calls body(i) for each i below `count`, in no fixed order. Of the exceptions, that of the lowest
/// i reaches the caller. The caller's thread takes 0 and works on, so the loop ends even while all
/// helpers are busy with other loops. A body may have loops of its own.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body);

/// Calls body(first, end) for the chunks of `count` things, on all cores.
template <class Body>
void in_chunks(std::size_t count, std::size_t chunk, const Body& body) {
  if (count <= chunk) return body(0, count);
  parallel_for(static_cast<std::int64_t>((count + chunk - 1) / chunk),
               [&](std::size_t i) { body(i * chunk, std::min((i + 1) * chunk, count)); });
}

/// Calls visit(n, total) for each n below `count`, on all cores. Each chunk has a Total of its own,
/// and Total::add joins these in order, so the result does not depend on the cores.
template <class Total, class Visit>
Total reduce_in_chunks(std::size_t count, std::size_t chunk, const Visit& visit) {
  std::vector<Total> totals(count / chunk + 1);
  in_chunks(count, chunk, [&](std::size_t first, std::size_t end) {
    Total own;
    for (std::size_t n = first; n < end; ++n) visit(n, own);
    totals[first / chunk] = own;
  });
  Total all;
  for (const Total& total : totals) all.add(total);
  return all;
}

}  // namespace cutcp
