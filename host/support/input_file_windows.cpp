#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <string>

#include "support/input_file.hpp"

namespace cutcp {

bool can_read(const std::filesystem::path& path) {
  constexpr int read_permission = 4;
  return _waccess(path.c_str(), read_permission) == 0;
}

bool feeds_standard_input(const std::filesystem::path& path) {
  constexpr DWORD longest_path = 32768;
  std::wstring name(longest_path, L'\0');
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(input) != FILE_TYPE_DISK) return false;
  name.resize(GetFinalPathNameByHandleW(input, name.data(), longest_path, FILE_NAME_NORMALIZED));
  std::error_code absent;
  return std::filesystem::equivalent(name, path, absent);
}

InputFile open_input(const std::filesystem::path& path) {
  // Windows would say that permission is denied.
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    errno = EISDIR;
    return nullptr;
  }
  if (path != "-") return InputFile(_wfopen(path.c_str(), L"rb"));
  _setmode(_fileno(stdin), _O_BINARY);
  return InputFile(_fdopen(_dup(_fileno(stdin)), "rb"));
}

}  // namespace cutcp
