#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "support/host.hpp"

namespace cutcp {
namespace {

struct Loop {
  std::int64_t count;
  const std::function<void(std::int64_t)>& body;
  std::atomic<std::int64_t> next = 0;
  // The pool's mutex guards these.
  int helpers = 0;
  std::exception_ptr failure;

  std::exception_ptr work() {
    try {
      for (std::int64_t i = next++; i < count; i = next++) body(i);
      return nullptr;
    } catch (...) {
      next = count;
      return std::current_exception();
    }
  }
};

// The threads stay for good: starting them for each loop would cost more than binning saves.
class Pool {
 public:
  void run(Loop& loop, int helpers) {
    std::unique_lock lock(mutex_);
    for (; threads_ < helpers; ++threads_) std::thread([this] { help(); }).detach();
    calls_.insert(calls_.end(), helpers, &loop);
    lock.unlock();
    for (int i = 0; i < helpers; ++i) called_.notify_one();

    const std::exception_ptr failure = loop.work();
    lock.lock();
    std::erase(calls_, &loop);
    finished_.wait(lock, [&] { return loop.helpers == 0; });
    if (failure || loop.failure) std::rethrow_exception(failure ? failure : loop.failure);
  }

 private:
  [[noreturn]] void help() {
    std::unique_lock lock(mutex_);
    for (;;) {
      called_.wait(lock, [&] { return !calls_.empty(); });
      Loop& loop = *calls_.back();
      calls_.pop_back();
      ++loop.helpers;
      lock.unlock();
      const std::exception_ptr failure = loop.work();
      lock.lock();
      if (failure) loop.failure = failure;
      if (--loop.helpers == 0) finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable finished_;
  std::vector<Loop*> calls_;  // an entry for each helper that a loop still wants
  int threads_ = 0;
};

}  // namespace

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  // Never destroyed, since its threads wait on it until the process ends.
  static Pool* const pool = new Pool;
  static const int threads = host_threads();
  Loop loop{count, body};
  pool->run(loop, static_cast<int>(std::clamp<std::int64_t>(count, 1, threads) - 1));
}

}  // namespace cutcp
