#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <system_error>
#include <vector>

#include "cutcp/error.hpp"
#include "support/forked_process.hpp"
#include "support/process.hpp"

namespace cutcp {
namespace {

// The parent sends the sizes of question and answer, and the question. The child sends the text of
// its exception or zeros, and the answer.
using MessageSizes = std::array<std::size_t, 2>;
using ExceptionText = std::array<char, 256>;

template <class Range>
bool send_all(int socket, const Range& range) {
  const std::span bytes = std::as_bytes(std::span(range));
  return Pipe{socket}.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

template <class Range>
bool receive_all(int socket, Range& range) {
  for (std::span<std::byte> rest = std::as_writable_bytes(std::span(range)); !rest.empty();) {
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

// It must never return or throw into the code of the parent.
[[noreturn]] void answer_questions(int socket, const ForkedProcess::Serve& serve) noexcept {
  prepare_to_die_quietly();
  std::vector<std::byte> answer;
  for (MessageSizes sizes{}; receive_all(socket, sizes);) {
    std::string question(sizes[0], '\0');
    if (!receive_all(socket, question)) break;
    answer.resize(sizes[1]);
    const itimerval limit{.it_value = {.tv_sec = 30}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    ExceptionText text{};
    try {
      serve(question, answer);
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(text.data(), text.size() - 1);
    }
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
  process_ = fork();
  const int error = errno;
  if (process_ == 0) {
    close(ends[0]);
    answer_questions(ends[1], serve);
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
  // Unlike close(), this reaches the child even if a later child holds a copy of the socket.
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool ForkedProcess::ask(std::string_view question, std::span<std::byte> answer) const {
  ExceptionText text{};
  if (!send_all(socket_, MessageSizes{question.size(), answer.size()}) ||
      !send_all(socket_, question) || !receive_all(socket_, text) ||
      !receive_all(socket_, answer)) {
    return false;
  }
  text.back() = 0;
  if (text[0] != 0) throw InputError(text.data());
  return true;
}

}  // namespace cutcp
