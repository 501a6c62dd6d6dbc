// A thread that waits for tasks. Starting one for each would cost a fast solve 5% of its time.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace cutcp {

/// It waits for the work as it goes out of scope, so the work may use what outlives it.
class SideTask {
 public:
  SideTask() = default;
  explicit SideTask(std::shared_future<void> done) : done_(std::move(done)) {}
  SideTask(SideTask&&) = default;
  SideTask& operator=(SideTask&&) = delete;
  ~SideTask() {
    if (done_.valid()) done_.wait();
  }

  /// Throws what the work threw. Any thread may call it.
  void finish() const {
    if (done_.valid()) std::shared_future(done_).get();
  }

 private:
  std::shared_future<void> done_;
};

/// Runs one task at a time. The thread starts with the first.
class SideThread {
 public:
  ~SideThread() {
    if (!thread_.joinable()) return;
    hand_over({});
    thread_.join();
  }

  /// The task before it must be over.
  SideTask start(std::function<void()> work) {
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
    std::packaged_task<void()> task(std::move(work));
    SideTask started(task.get_future());
    hand_over(std::move(task));
    return started;
  }

 private:
  // An empty task ends the thread.
  void hand_over(std::packaged_task<void()> task) {
    const std::lock_guard lock(mutex_);
    task_ = std::move(task);
    waiting_ = true;
    called_.notify_one();
  }

  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      called_.wait(lock, [&] { return waiting_; });
      waiting_ = false;
      std::packaged_task<void()> task = std::move(task_);
      lock.unlock();
      if (!task.valid()) return;
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable called_;
  std::packaged_task<void()> task_;
  bool waiting_ = false;
  std::thread thread_;
};

}  // namespace cutcp
