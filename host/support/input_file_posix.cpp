#include <unistd.h>

#include "support/input_file.hpp"

namespace cutcp {

bool can_read(const std::filesystem::path& path) {
  return access(path.c_str(), R_OK) == 0;
}

InputFile open_input(const std::filesystem::path& path) {
  return InputFile(path == "-" ? fdopen(dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "re"));
}

}  // namespace cutcp
