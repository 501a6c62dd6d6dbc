// A job's side of its Callbacks.
#pragma once

#include <memory>
#include <mutex>

#include "cutcp/callbacks.hpp"

namespace cutcp {

/// The same callbacks for use on several threads: no two of them ever run at once. The result
/// refers to `callbacks`, which must outlive it.
inline Callbacks one_at_a_time(const Callbacks& callbacks) {
  const auto mutex = std::make_shared<std::mutex>();
  const auto guarded = [&]<class Function>(const Function& callback) -> Function {
    if (!callback) return {};
    return [mutex, &callback](const auto&... arguments) {
      const std::lock_guard lock(*mutex);
      return callback(arguments...);
    };
  };
  return {guarded(callbacks.warn), guarded(callbacks.progress), guarded(callbacks.cancelled)};
}

/// An empty message is no warning.
inline void warn(const Callbacks& callbacks, const std::string& message) {
  if (callbacks.warn && !message.empty()) callbacks.warn(message);
}

inline void stop_if_cancelled(const Callbacks& callbacks) {
  if (callbacks.cancelled && callbacks.cancelled()) throw Cancelled();
}

/// Each report of progress is also a chance to cancel.
inline void advance(const Callbacks& callbacks, const Progress& progress) {
  if (callbacks.progress) callbacks.progress(progress);
  stop_if_cancelled(callbacks);
}

}  // namespace cutcp
