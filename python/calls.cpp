// Python ends a daemon thread when that asks for the GIL during the interpreter's shutdown. Inside
// C++ this aborts the process, and a thread that is still in the driver crashes as that unloads.
// So before the shutdown, the calls of other threads are cancelled and waited for.
#include "calls.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

namespace cutcp::python {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

std::atomic<int> fork_count = 0;
std::atomic<int> running_calls = 0;
std::atomic<std::thread::id> exiting_thread;
std::atomic<bool> has_stopped_waiting = false;

// Between its constructor and its destructor, which both hold the GIL, a call counts as running.
class Call {
 public:
  Call() { ++running_calls; }
  ~Call() {
    if (forks() == forks_) --running_calls;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  void run(const std::function<void(const Callbacks&)>& work) {
    std::exception_ptr failure;
    if (!is_unwanted()) {
      const nb::gil_scoped_release gil;
      try {
        work({.warn = [this](const std::string& message) { warn(message); },
              .cancelled = [this] { return is_cancelled(); }});
      } catch (...) {
        failure = std::current_exception();
      }
      while (has_stopped_waiting && is_unwanted()) std::this_thread::sleep_for(milliseconds(1000));
    }
    if (is_unwanted()) {
      PyErr_SetNone(PyExc_SystemExit);  // It ends a thread in silence.
      throw nb::python_error();
    }
    if (!interrupt_) serve_python();
    if (interrupt_) throw std::move(*interrupt_);
    if (failure) std::rethrow_exception(failure);
  }

 private:
  bool is_unwanted() const {
    const std::thread::id exiting = exiting_thread;
    return exiting != std::thread::id() && exiting != caller_;
  }

  // A warning may announce a long wait, so it does not wait for the call's end.
  void warn(const std::string& message) {
    if (message.empty()) return;
    {
      const std::lock_guard lock(mutex_);
      warnings_.push_back(message);
    }
    visit_python();
  }

  bool is_cancelled() {
    // Taking the GIL from a busy thread takes milliseconds.
    if (std::this_thread::get_id() == caller_ && Clock::now() - last_visit_ > milliseconds(50)) {
      visit_python();
    }
    return is_interrupted_ || is_unwanted();
  }

  void visit_python() {
    if (std::this_thread::get_id() != caller_ || is_interrupted_ || is_unwanted()) return;
    const nb::gil_scoped_acquire gil;
    serve_python();
    last_visit_ = Clock::now();
  }

  // A signal's handler may raise an exception, and so may a warning.
  void serve_python() try {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> messages = std::exchange(warnings_, {});
    lock.unlock();
    for (const std::string& message : messages) {
      // A message may quote a file, which need not be UTF-8.
      const nb::bytes bytes(message.data(), message.size());
      nb::module_::import_("cutcp._warnings")
          .attr("warn")(bytes.attr("decode")("utf-8", "replace"));
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  } catch (nb::python_error& error) {
    interrupt_.emplace(std::move(error));
    is_interrupted_ = true;
  }

  std::thread::id caller_ = std::this_thread::get_id();
  int forks_ = forks();
  Clock::time_point last_visit_ = Clock::now();
  std::optional<nb::python_error> interrupt_;
  std::atomic<bool> is_interrupted_ = false;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

// A call that cannot be cancelled, such as one that reads a pipe, must not keep the process alive.
void end_other_calls() {
  exiting_thread = std::this_thread::get_id();
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(15);
  while (running_calls > 0 && Clock::now() < deadline) {
    const nb::gil_scoped_release gil;
    std::this_thread::sleep_for(milliseconds(1));
  }
  has_stopped_waiting = true;
}

}  // namespace

void unlocked(const std::function<void(const Callbacks&)>& work) {
  Call().run(work);
}

int forks() {
  return fork_count;
}

void bind_calls(nb::module_& module) {
  module.def("end_other_calls", &end_other_calls);
  module.def("note_fork", [] {
    ++fork_count;
    running_calls = 0;
  });
}

}  // namespace cutcp::python
