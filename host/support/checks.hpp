// Checks of users' values and of the host's room, worded alike everywhere.
#pragma once

#include <string_view>

namespace cutcp {

/// Throws InputError unless low <= value <= high. NaN fails.
void require_range(std::string_view name, double value, double low, double high);

/// Throws InputError if `what` needs more memory than this process may have.
void require_host_memory(double bytes, std::string_view what);

}  // namespace cutcp
