#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "cutcp/error.hpp"
#include "support/forked_process.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

namespace cutcp {
namespace {

// The parent sends a request and the question. The child sends the text of its exception or zeros,
// and the answer.
struct Request {
  std::size_t question_size;
  std::size_t answer_size;
  double cpu_seconds;
};
using ExceptionText = std::array<char, 256>;

template <class Range>
bool send_all(int socket, const Range& range) {
  const std::span bytes = std::as_bytes(std::span(range));
  return Pipe{socket}.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// Waits in short steps, and counts each as no more than it should take. So a job that was
// suspended, by Ctrl-Z or by a scheduler, has lost only one step when it goes on.
bool wait_for_bytes(int socket, double& seconds_left) {
  constexpr int step_milliseconds = 100;
  while (seconds_left > 0) {
    const Stopwatch stopwatch;
    pollfd readable{.fd = socket, .events = POLLIN};
    if (poll(&readable, 1, step_milliseconds) > 0) return true;
    seconds_left -= std::min(stopwatch.seconds(), step_milliseconds / 1000.0);
  }
  return false;
}

// Without `seconds_left`, it waits for as long as the socket is open.
template <class Range>
bool receive_all(int socket, Range& range, double* seconds_left = nullptr) {
  for (std::span<std::byte> rest = std::as_writable_bytes(std::span(range)); !rest.empty();) {
    if (seconds_left != nullptr && !wait_for_bytes(socket, *seconds_left)) return false;
    const ssize_t received = recv(socket, rest.data(), rest.size(), 0);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    if (received > 0) rest = rest.subspan(received);
  }
  return true;
}

// No core file, no last words, and none of the handlers that drivers and MPI install.
void prepare_to_die_quietly() {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGPROF, SIGSEGV, SIGTERM})
    signal(number, SIG_DFL);
}

// Linux's PR_SET_PDEATHSIG would fire when the thread that forked ends. The socket cannot tell
// either, since other children of the parent may hold it open.
[[noreturn]] void end_when_orphaned(pid_t parent) {
  while (getppid() == parent) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  _exit(1);
}

void limit_cpu_time(double seconds) {
  itimerval limit{};
  limit.it_value.tv_sec = static_cast<time_t>(seconds);
  limit.it_value.tv_usec = static_cast<suseconds_t>(1e6 * std::fmod(seconds, 1));
  setitimer(ITIMER_PROF, &limit, nullptr);
}

// It must never return or throw into the code of the parent.
[[noreturn]] void answer_questions(pid_t parent, int socket,
                                   const ForkedProcess::Serve& serve) noexcept {
  prepare_to_die_quietly();
  std::thread(end_when_orphaned, parent).detach();
  std::vector<std::byte> answer;
  for (std::array<Request, 1> request{}; receive_all(socket, request);) {
    const auto [question_size, answer_size, cpu_seconds] = request[0];
    std::string question(question_size, '\0');
    if (!receive_all(socket, question)) break;
    answer.resize(answer_size);
    limit_cpu_time(cpu_seconds);
    ExceptionText text{};
    try {
      serve(question, answer);
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(text.data(), text.size() - 1);
    }
    limit_cpu_time(0);  // no limit
    if (!send_all(socket, text) || !send_all(socket, answer)) break;
  }
  _exit(0);
}

[[noreturn]] void fail_to_start(int error) {
  throw SystemError(
      fmt::format("cannot start a process: {}", std::generic_category().message(error)));
}

}  // namespace

ForkedProcess::ForkedProcess(const Serve& serve) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail_to_start(errno);
  const pid_t parent = getpid();
  process_ = fork();
  const int error = errno;
  if (process_ == 0) {
    close(ends[0]);
    answer_questions(parent, ends[1], serve);
  }
  close(ends[1]);
  socket_ = ends[0];
  if (process_ < 0) {
    close(socket_);
    fail_to_start(error);
  }
  fcntl(socket_, F_SETFD, FD_CLOEXEC);
}

ForkedProcess::~ForkedProcess() {
  stop();
  close(socket_);
}

// A child that is stuck in the system's kernel, as on a lost disk, is left behind after 2 s.
void ForkedProcess::stop() {
  if (process_ < 0) return;
  for (int tries = 0; tries < 2000 && waitpid(process_, nullptr, WNOHANG) == 0; ++tries) {
    kill(process_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  process_ = -1;
}

ForkedProcess::Outcome ForkedProcess::ask(std::string_view question, std::span<std::byte> answer,
                                          const Limits& limits) {
  const std::array request{Request{question.size(), answer.size(), limits.cpu_seconds}};
  double seconds_left = limits.wall_seconds;
  ExceptionText text{};
  if (process_ < 0 || !send_all(socket_, request) || !send_all(socket_, question) ||
      !receive_all(socket_, text, &seconds_left) || !receive_all(socket_, answer, &seconds_left)) {
    stop();
    return seconds_left > 0 ? Outcome::crashed : Outcome::timed_out;
  }
  text.back() = 0;
  if (text[0] != 0) throw InputError(text.data());
  return Outcome::answered;
}

}  // namespace cutcp
