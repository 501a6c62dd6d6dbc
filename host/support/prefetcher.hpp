// Makes items on several threads, a few ahead of the consumer, who gets them in order.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "support/host.hpp"
#include "support/parallel.hpp"

namespace cutcp {

/// The items form a ring, so their storage is bounded, and is used again and again.
template <class Item>
class Prefetcher {
 public:
  /// What remains to be done for an item. Those of several items run at once.
  using Rest = std::function<void()>;

  /// `start` begins to overwrite an item, one call at a time. At the end it returns no Rest.
  Prefetcher(std::function<Rest(Item&)> start, int threads)
      : start_(std::move(start)), ring_(threads + threads / 2 + 2), cores_(threads) {
    try {
      for (int n = 0; n < threads; ++n) {
        threads_.emplace_back([this, threads] {
          // Between them they fill the cores, and a frame stays in its own core's cache.
          if (2 * threads > host_threads()) keep_loops_on_this_thread();
          produce();
        });
      }
    } catch (...) {
      stop();
      throw;
    }
  }

  ~Prefetcher() { stop(); }
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;

  /// The next item, which lasts until the next call, or null at the end. What was thrown for an
  /// item is thrown here, once the items before it have been taken.
  const Item* next() {
    change([&] { released_ = taken_; });
    Slot& slot = ring_[taken_ % ring_.size()];
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return slot.state != State::waiting; });
    if (slot.failure) std::rethrow_exception(slot.failure);
    if (slot.state == State::past_the_end) return nullptr;
    slot.state = State::waiting;
    ++taken_;
    return &slot.item;
  }

 private:
  enum class State { waiting, ready, past_the_end };

  struct Slot {
    Item item;
    State state = State::waiting;
    std::exception_ptr failure;
  };

  template <class Change>
  void change(const Change& apply) {
    const std::lock_guard lock(mutex_);
    apply();
    changed_.notify_all();
  }

  void stop() {
    change([&] { ended_ = true; });
    for (std::thread& thread : threads_) thread.join();
  }

  // Null at the end.
  Slot* wait_for_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return started_ - released_ < ring_.size() || ended_; });
    return ended_ ? nullptr : &ring_[started_++ % ring_.size()];
  }

  void produce() {
    for (;;) {
      std::unique_lock turn(start_mutex_);
      Slot* const slot = wait_for_room();
      if (slot == nullptr) return;
      State state = State::past_the_end;
      std::exception_ptr failure;
      try {
        if (const Rest rest = start_(slot->item)) {
          turn.unlock();
          rest();
          state = State::ready;
        }
      } catch (...) {
        failure = std::current_exception();
      }
      change([&] {
        slot->state = state;
        slot->failure = failure;
        if (state != State::ready) ended_ = true;
      });
    }
  }

  std::function<Rest(Item&)> start_;
  // One for each thread and one in use. With the rest, threads work on past an item that is late.
  std::vector<Slot> ring_;
  CoreReservation cores_;
  std::mutex start_mutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t started_ = 0;
  std::size_t taken_ = 0;
  std::size_t released_ = 0;
  bool ended_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace cutcp
