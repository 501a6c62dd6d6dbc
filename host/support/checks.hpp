// Checks of users' values and of the host's room, worded alike everywhere.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cutcp/error.hpp"

namespace cutcp {

/// Throws InputError unless low <= value <= high. NaN fails.
void require_range(std::string_view name, double value, double low, double high);

/// Throws InputError if `what` needs more memory than this process may have.
void require_host_memory(double bytes, std::string_view what);

/// Returns what `work` does, and puts any frame's number before the message of an InputError.
template <class Work>
auto naming_frame(std::optional<std::int64_t> number, const Work& work) try {
  return work();
} catch (const InputError& error) {
  if (!number) throw;
  throw InputError("frame " + std::to_string(*number) + ": " + error.what());
}

}  // namespace cutcp
