#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "support/host.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

struct Loop {
  std::int64_t count;
  const std::function<void(std::int64_t)>& body;
  std::atomic<std::int64_t> next = 0;
  std::atomic<int> helpers = 0;  // changes only under the pool's mutex
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::int64_t failed_index = count;

  // Indices are taken in order, so all below a failed one are still run. A message therefore names
  // the same bad atom on every run.
  void work() {
    for (std::int64_t i = next++; i < count; i = next++) {
      try {
        body(i);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_mutex);
        if (i < failed_index) failure = std::current_exception();
        failed_index = std::min(failed_index, i);
      }
    }
  }
};

// Loops come in bursts, and waking a thread takes as long as a short loop. So a thread that has to
// wait stays awake for a moment first.
void linger(const std::function<bool()>& is_over) {
  constexpr double seconds = 300e-6;
  for (const Stopwatch stopwatch; !is_over() && stopwatch.seconds() < seconds;)
    std::this_thread::yield();
}

// The threads stay for good: starting them for each loop would cost more than binning saves.
class Pool {
 public:
  void run(Loop& loop, int helpers) {
    std::unique_lock lock = locked();
    for (; threads_ < helpers; ++threads_) std::thread([this] { help(); }).detach();
    calls_.insert(calls_.end(), helpers, &loop);
    waiting_calls_ = calls_.size();
    lock.unlock();
    if (helpers > 0) called_.notify_all();

    loop.work();
    linger([&] { return loop.helpers == 0; });
    lock = locked();
    std::erase(calls_, &loop);
    waiting_calls_ = calls_.size();
    finished_.wait(lock, [&] { return loop.helpers == 0; });
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  std::unique_lock<std::mutex> locked() {
    std::unique_lock lock(mutex_, std::defer_lock);
    linger([&] { return lock.try_lock(); });
    if (!lock) lock.lock();
    return lock;
  }

  Loop& take_call() {
    linger([&] { return waiting_calls_ > 0; });
    std::unique_lock lock = locked();
    called_.wait(lock, [&] { return !calls_.empty(); });
    Loop& loop = *calls_.back();
    calls_.pop_back();
    waiting_calls_ = calls_.size();
    ++loop.helpers;
    return loop;
  }

  [[noreturn]] void help() {
    for (;;) {
      Loop& loop = take_call();
      loop.work();
      const std::unique_lock lock = locked();
      if (--loop.helpers == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable finished_;
  std::vector<Loop*> calls_;                    // an entry for each helper that a loop still wants
  std::atomic<std::size_t> waiting_calls_ = 0;  // their number, to be read without the mutex
  int threads_ = 0;
};

}  // namespace

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  if (count == 1) return body(0);
  // Never destroyed, since its threads wait on it until the process ends.
  static Pool* const pool = new Pool;
  static const int threads = host_threads();
  Loop loop{count, body};
  pool->run(loop, static_cast<int>(std::clamp<std::int64_t>(count, 1, threads) - 1));
}

}  // namespace cutcp
