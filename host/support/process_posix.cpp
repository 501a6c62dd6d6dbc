#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <thread>
#include <utility>
#include <vector>

#include "cutcp/error.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no other

namespace cutcp {
namespace {

std::atomic<int> caught_signal;
std::atomic<std::time_t> caught_time;

// If a standard stream is closed, a new descriptor takes its number, and would get its text.
int move_above_standard_streams(int descriptor) {
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  close(descriptor);
  return moved;
}

// Returns 0 or the number of an error.
int spawn(std::span<const std::string> command, int input, pid_t& child) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error = posix_spawn(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// The child's status, if it ends within this time.
std::optional<int> wait_for(pid_t child, double seconds) {
  const Stopwatch stopwatch;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (stopwatch.seconds() >= seconds) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return status;
}

// A child that hangs in a driver would otherwise stay for good when its parent is killed.
void end_with_parent(int pipe) {
  pollfd closed{.fd = pipe};
  while (poll(&closed, 1, -1) <= 0) {
  }
  std::this_thread::sleep_for(std::chrono::duration<double>(ChildProcess::patience_seconds));
  _exit(1);
}

// Programs such as `timeout` send one interrupt twice, so only a later one counts as the second.
void on_interrupt(int signal) {
  const std::time_t now = std::time(nullptr);
  if (caught_signal.exchange(signal) == 0) caught_time = now;
  if (now - caught_time > 1) _exit(128 + signal);
}

}  // namespace

bool Pipe::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(static_cast<int>(handle), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

std::optional<std::string> Pipe::read(double seconds) const {
  pollfd readable{.fd = static_cast<int>(handle), .events = POLLIN};
  if (poll(&readable, 1, static_cast<int>(1000 * seconds)) <= 0) return "";
  std::string bytes(1 << 16, '\0');
  const ssize_t count = recv(readable.fd, bytes.data(), bytes.size(), 0);
  if (count <= 0) return std::nullopt;
  bytes.resize(count);
  return bytes;
}

ChildProcess::ChildProcess(std::span<const std::string> command) {
  const auto failure = [&](int error) {
    return SystemError(fmt::format("cannot start '{}': {}", command.front(),
                                   std::generic_category().message(error)));
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw failure(errno);
  for (int& end : ends) end = move_above_standard_streams(end);
  pid_t child = 0;
  const int error = spawn(command, ends[1], child);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw failure(error);
  }
  pipe_.handle = ends[0];
  process_ = child;
}

std::string ChildProcess::stop(double seconds) {
  if (process_ == 0) return "";
  const auto child = static_cast<pid_t>(std::exchange(process_, 0));
  close(static_cast<int>(std::exchange(pipe_.handle, -1)));
  const std::optional<int> status = wait_for(child, seconds);
  if (!status) {
    kill(child, SIGKILL);
    wait_for(child, patience_seconds);  // One that is stuck in the system's kernel never ends.
    return "killed";
  }
  if (WIFSIGNALED(*status)) return strsignal(WTERMSIG(*status));
  return fmt::format("exit status {}", WEXITSTATUS(*status));
}

// The pipe leaves standard input, so that a driver's own children do not hold it open.
Pipe pipe_to_parent() {
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    throw InputError("this process must be started by a benchmark");
  }
  const int pipe = move_above_standard_streams(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
  std::thread(end_with_parent, pipe).detach();
  return {pipe};
}

std::string own_program() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

bool interrupted() {
  return caught_signal != 0;
}

void end_as_interrupted() {
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
  _exit(128 + caught_signal);
}

}  // namespace cutcp
