// Opening files to read.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace cutcp {

/// Sets errno if not. It does not open the file, which could disturb a pipe.
bool can_read(const std::filesystem::path& path);

/// Whether standard input is redirected from this regular file.
bool feeds_standard_input(const std::filesystem::path& path);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using InputFile = std::unique_ptr<std::FILE, CloseFile>;

/// In binary mode; or null, with errno set. "-" is standard input.
InputFile open_input(const std::filesystem::path& path);

}  // namespace cutcp
