#include "support/parallel.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "cutcp/threads.hpp"
#include "support/host.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// Waking a thread takes longer than most loops, so one that has to wait stays awake for about as
// long as a GPU's solve. It leaves its core to any other thread that wants it.
template <class Condition>
bool linger(const Condition& is_over) {
  constexpr double seconds = 3e-3;
  for (const Stopwatch stopwatch; stopwatch.seconds() < seconds; std::this_thread::yield()) {
    for (int n = 0; n < 32; ++n) {
      if (is_over()) return true;
#if defined(__GNUC__) && defined(__x86_64__)
      __builtin_ia32_pause();
#endif
    }
  }
  return is_over();
}

// Each thread starts on a share of its own, and then helps with the others'. Loops that follow each
// other over the same data thus find it in their own core's cache.
class Loop {
 public:
  Loop(std::int64_t count, const std::function<void(std::int64_t)>& body, int threads)
      : body_(body), shares_(threads), failed_index_(count) {
    for (int n = 0; n < threads; ++n) {
      shares_[n].next = n == 0 ? 1 : count * n / threads;
      shares_[n].end = count * (n + 1) / threads;
    }
  }

  void lead() {
    run(0);
    work(0);
  }

  void work(std::size_t thread) {
    for (std::size_t n = 0; thread < shares_.size() && n < shares_.size(); ++n) {
      Share& share = shares_[(thread + n) % shares_.size()];
      while (share.next < share.end) {
        const std::int64_t index = share.next++;
        if (index < share.end && index < failed_index_) run(index);
      }
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end = 0;
  };

  // All indices below a failed one are still run, so a message names the same bad atom every time.
  void run(std::int64_t index) try { body_(index); } catch (...) {
    const std::lock_guard lock(failure_mutex_);
    if (index < failed_index_) {
      failure_ = std::current_exception();
      failed_index_ = index;
    }
  }

  const std::function<void(std::int64_t)>& body_;
  std::vector<Share> shares_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::atomic<std::int64_t> failed_index_;
};

// The threads stay for good: starting them for each loop would cost more than binning saves.
class Pool {
 public:
  void run(Loop& loop, int threads) {
    // With more loops than posts at once, the cores are busy anyway.
    const auto post =
        std::ranges::find_if(posts_, [](Post& each) { return !each.taken.exchange(true); });
    if (post == posts_.end()) return loop.lead();
    post->loop = &loop;
    announce(threads);
    loop.lead();
    post->loop = nullptr;
    wait_for(finished_, [&] { return post->visitors == 0; });
    post->taken = false;
  }

 private:
  // Where a loop is offered. A helper counts itself in before it looks, so the caller knows when no
  // helper can hold its loop any more.
  struct alignas(64) Post {
    std::atomic<bool> taken = false;
    std::atomic<Loop*> loop = nullptr;
    std::atomic<int> visitors = 0;
  };

  struct alignas(64) Signal {
    std::atomic<int> sleepers = 0;
    std::condition_variable changed;
  };

  template <class Condition>
  void wait_for(Signal& signal, const Condition& is_over) {
    if (linger(is_over)) return;
    std::unique_lock lock(mutex_);
    ++signal.sleepers;
    signal.changed.wait(lock, is_over);
    --signal.sleepers;
  }

  void notify(Signal& signal) {
    if (signal.sleepers == 0) return;
    const std::lock_guard lock(mutex_);
    signal.changed.notify_all();
  }

  void announce(int threads) {
    ++announcements_;
    if (started_ < threads) {
      const std::lock_guard lock(mutex_);
      for (; started_ < threads; ++started_)
        std::thread(&Pool::help, this, started_.load()).detach();
    }
    notify(called_);
  }

  [[noreturn]] void help(int thread) {
    for (std::uint64_t seen = 0;;) {
      if (thread < loop_threads()) {
        wait_for(called_, [&] { return announcements_ != seen; });
      } else {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Its core is reserved.
      }
      seen = announcements_;
      for (Post& post : posts_) {
        if (post.loop == nullptr) continue;
        ++post.visitors;
        if (Loop* const loop = post.loop) loop->work(thread);
        if (--post.visitors == 0) notify(finished_);
      }
    }
  }

  std::array<Post, 4> posts_;
  alignas(64) std::atomic<std::uint64_t> announcements_ = 0;
  Signal called_;
  Signal finished_;
  std::mutex mutex_;
  std::atomic<int> started_ = 1;  // The caller is thread 0.
};

std::atomic<int> reserved_cores = 0;
thread_local bool works_alone = false;

}  // namespace

void keep_loops_on_this_thread() {
  works_alone = true;
}

int loop_threads() {
  if (works_alone) return 1;
  // A thread that wakes to drive a device must find an idle core, or it takes the caller's.
  static const int cores = host_threads() - std::min(host_threads() / 8, 2);
  return std::max(cores - reserved_cores, (cores + 1) / 2);
}

CoreReservation::CoreReservation(int cores) : cores_(cores) {
  reserved_cores += cores;
}

CoreReservation::~CoreReservation() {
  reserved_cores -= cores_;
}

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  if (count <= 1 || works_alone) {
    for (std::int64_t index = 0; index < count; ++index) body(index);
    return;
  }
  // Never destroyed, since its threads wait on it until the process ends.
  static Pool* const pool = new Pool;
  const auto threads = static_cast<int>(std::min<std::int64_t>(count, loop_threads()));
  Loop loop(count, body, threads);
  pool->run(loop, threads);
  loop.rethrow();
}

void on_all_cores(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  in_chunks(count, 1 << 12, work);
}

}  // namespace cutcp
