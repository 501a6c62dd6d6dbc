// Running a library that may crash on a damaged file. Not on Windows.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace cutcp {

/// A copy of this process that answers questions until it is destroyed, or until this process ends
/// in any way. It outlives the thread that made it.
class ForkedProcess {
 public:
  /// Runs in the child. `answer` is aligned for any type of number.
  using Serve = std::function<void(std::string_view question, std::span<std::byte> answer)>;

  /// How long one answer may take.
  struct Limits {
    double cpu_seconds;   ///< stops an endless loop, and is not spent in waiting for a disk
    double wall_seconds;  ///< time in which this process is suspended does not count
  };

  /// After any outcome but the first, the child is gone, and each later question has `crashed`.
  enum class Outcome {
    answered,
    crashed,  ///< or it went past Limits::cpu_seconds
    timed_out,
  };

  explicit ForkedProcess(const Serve& serve);
  ~ForkedProcess();
  ForkedProcess(const ForkedProcess&) = delete;
  ForkedProcess& operator=(const ForkedProcess&) = delete;

  /// Fills `answer`. What the child threw is thrown here as an InputError.
  Outcome ask(std::string_view question, std::span<std::byte> answer, const Limits& limits);

 private:
  void stop();

  int process_ = -1;
  int socket_ = -1;
};

}  // namespace cutcp
