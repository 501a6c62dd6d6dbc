// A job's side of its Callbacks.
#pragma once

#include "cutcp/callbacks.hpp"

namespace cutcp {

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
