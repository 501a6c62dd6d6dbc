// Runs a producer on a thread of its own, a few items ahead of the consumer.
#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace cutcp {

/// The items form a ring, so their storage is used again and again.
template <class Item>
class Prefetcher {
 public:
  /// `fill` overwrites an item, or returns false at the end.
  explicit Prefetcher(std::function<bool(Item&)> fill)
      : fill_(std::move(fill)), thread_([this] { produce(); }) {}

  ~Prefetcher() {
    change([&] { ended_ = true; });
    thread_.join();
  }
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;

  /// The next item, which lasts until the next call, or null at the end. What `fill` threw is
  /// thrown here, once the items before it have been taken.
  const Item* next() {
    change([&] { released_ = taken_; });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return taken_ < filled_ || ended_; });
    if (taken_ < filled_) return &ring_[taken_++ % ring_.size()];
    if (failure_) std::rethrow_exception(failure_);
    return nullptr;
  }

 private:
  template <class Change>
  void change(const Change& apply) {
    const std::lock_guard lock(mutex_);
    apply();
    changed_.notify_all();
  }

  bool wait_for_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return filled_ - released_ < ring_.size() || ended_; });
    return !ended_;
  }

  void produce() {
    try {
      while (wait_for_room() && fill_(ring_[filled_ % ring_.size()])) change([&] { ++filled_; });
    } catch (...) {
      change([&] { failure_ = std::current_exception(); });
    }
    change([&] { ended_ = true; });
  }

  std::function<bool(Item&)> fill_;
  std::array<Item, 3> ring_;  // one in use, one ready and one being filled
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  std::size_t released_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::thread thread_;  // last, since it starts at once
};

}  // namespace cutcp
