// Opening files to read.
#pragma once

#include <filesystem>

namespace cutcp {

/// Sets errno if not. It does not open the file, which could disturb a pipe.
bool can_read(const std::filesystem::path& path);

/// A descriptor for the caller to close, or -1 with errno set. "-" is standard input.
int open_input(const std::filesystem::path& path);

}  // namespace cutcp
