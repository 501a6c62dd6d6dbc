// The host's clock.
#pragma once

#include <chrono>

namespace cutcp {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// In seconds, from some moment in the process's life.
inline double time_now() {
  static const Stopwatch since_first_call;
  return since_first_call.seconds();
}

}  // namespace cutcp
