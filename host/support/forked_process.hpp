// Running a library that may crash on a damaged file. Not on Windows.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

namespace cutcp {

/// A copy of this process, with one thread, that answers questions until it is destroyed.
class ForkedProcess {
 public:
  /// Runs in the child. `answer` is aligned for any type of number.
  using Serve = std::function<void(std::string_view question, std::span<std::byte> answer)>;

  explicit ForkedProcess(const Serve& serve);
  ~ForkedProcess();
  ForkedProcess(const ForkedProcess&) = delete;
  ForkedProcess& operator=(const ForkedProcess&) = delete;

  /// Fills `answer`. False if the child crashed, or computed for more than 30 seconds. What it
  /// threw is thrown here as an InputError.
  bool ask(std::string_view question, std::span<std::byte> answer) const;

 private:
  int process_ = -1;
  int socket_ = -1;
};

}  // namespace cutcp
