#include "support/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace cutcp {

bool can_read(const std::filesystem::path& path) {
  return access(path.c_str(), R_OK) == 0;
}

int open_input(const std::filesystem::path& path) {
  return path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace cutcp
