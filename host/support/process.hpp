// Starting another process, talking to it, and being interrupted.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cutcp {

/// One end of the two-way stream between a process and its child. It does not own its handle.
struct Pipe {
  std::intptr_t handle = -1;

  /// False if the other end is closed.
  bool write(std::string_view bytes) const;
  /// The bytes that arrive within this time, which may be none. Absent if the other end is closed.
  std::optional<std::string> read(double seconds) const;
};

/// The child has the pipe as its standard input, and shares the other two streams. An interrupt
/// does not reach it, and it does not outlive this process.
class ChildProcess {
 public:
  /// The first word is the program's path. Throws SystemError if it cannot be started.
  explicit ChildProcess(std::span<const std::string> command);
  ~ChildProcess() { stop(patience_seconds); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  const Pipe& pipe() const { return pipe_; }

  /// Closes the pipe, and kills the child unless it ends within this time. Returns how it ended,
  /// such as "Segmentation fault" or "exit status 1".
  std::string stop(double seconds);

  /// Enough for a driver to shut down.
  static constexpr double patience_seconds = 2;

 private:
  Pipe pipe_;
  std::intptr_t process_ = 0;
  [[maybe_unused]] std::intptr_t job_ = 0;  // on Windows, closing it ends the child
};

/// For a child: its end of the pipe. Throws InputError if its standard input is no such pipe.
Pipe pipe_to_parent();

/// The path of the program that this process runs.
std::string own_program();

/// From now on, an interrupt or a request to end only makes interrupted() true. Another one, more
/// than a second later, ends the process.
void catch_interrupts();
bool interrupted();
/// Ends the process as the interrupt would have, so that a script that started it stops too.
[[noreturn]] void end_as_interrupted();

}  // namespace cutcp
