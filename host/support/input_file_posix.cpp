#include <sys/stat.h>
#include <unistd.h>

#include "support/input_file.hpp"

namespace cutcp {

bool can_read(const std::filesystem::path& path) {
  return access(path.c_str(), R_OK) == 0;
}

bool feeds_standard_input(const std::filesystem::path& path) {
  struct stat input {};
  struct stat file {};
  return fstat(STDIN_FILENO, &input) == 0 && stat(path.c_str(), &file) == 0 &&
         S_ISREG(file.st_mode) && input.st_dev == file.st_dev && input.st_ino == file.st_ino;
}

InputFile open_input(const std::filesystem::path& path) {
  return InputFile(path == "-" ? fdopen(dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "re"));
}

}  // namespace cutcp
