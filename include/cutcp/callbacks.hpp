// How a job talks to its caller while it runs.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cutcp/error.hpp"

namespace cutcp {

struct Progress {
  /// What is being counted, such as "frames"; or, with no count, the step that has begun.
  std::string what;
  std::optional<double> done;
  std::optional<double> total;  ///< if it is known
};

/// Each may be empty. They are not always called on the caller's thread, but no two of them ever
/// run at once.
struct Callbacks {
  WarningHandler warn;
  std::function<void(const Progress&)> progress;
  /// Asked between steps. If it returns true, the job throws Cancelled and leaves no partial file.
  std::function<bool()> cancelled;
};

}  // namespace cutcp
