#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "cutcp/error.hpp"
#include "support/output_file.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

template <class Kind>
[[noreturn]] void fail(const fs::path& path,
                       std::error_code code = {errno, std::generic_category()}) {
  throw Kind(fmt::format("cannot write '{}': {}", path.string(), code.message()));
}

std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

// Such as standard output, NUL, CON or a named pipe.
bool is_device(const fs::path& path) {
  return path == "-" || fs::absolute(path).native().starts_with(LR"(\\.\)");
}

// While the mark is set, the file goes when it is closed, however the process ends.
bool mark_for_deletion(int descriptor, bool marked) {
  FILE_DISPOSITION_INFO mark{marked};
  return SetFileInformationByHandle(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)),
                                    FileDispositionInfo, &mark, sizeof mark);
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  if (is_device(path_)) {
    open_in_place();
  } else {
    open_beside_target();
  }
}

void OutputFile::open_in_place() {
  descriptor_ =
      path_ == "-" ? _dup(_fileno(stdout)) : _wopen(path_.c_str(), _O_WRONLY | _O_NOINHERIT);
  if (descriptor_ < 0) fail<InputError>(path_);
  _setmode(descriptor_, _O_BINARY);
}

void OutputFile::open_beside_target() {
  std::error_code absent;
  target_ = fs::is_symlink(path_, absent) ? fs::weakly_canonical(path_) : path_;
  if (fs::is_directory(target_, absent))
    fail<InputError>(path_, std::make_error_code(std::errc::is_a_directory));
  constexpr int write_permission = 2;
  if (_waccess(target_.c_str(), write_permission) != 0 && errno != ENOENT) fail<InputError>(path_);
  hidden_ = target_.parent_path() /
            fmt::format(".cutcp-{}-{:08x}", GetCurrentProcessId(), std::random_device()());
  HANDLE file = CreateFileW(hidden_.c_str(), GENERIC_WRITE | DELETE, 0, nullptr, CREATE_NEW,
                            FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) fail<InputError>(path_, last_error());
  descriptor_ = _open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_WRONLY | _O_BINARY);
  mark_for_deletion(descriptor_, true);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) _close(descriptor_);
  if (!hidden_.empty()) DeleteFileW(hidden_.c_str());
}

void OutputFile::check(const fs::path& path) {
  if (path.empty() || !is_device(path)) const OutputFile discarded(path);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const int written = _write(descriptor_, bytes.data(),
                               static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1 << 26)));
    if (written < 0) fail<SystemError>(path_);
    bytes = bytes.subspan(written);
  }
}

bool OutputFile::can_seek() const {
  return !target_.empty();
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  if (_lseeki64(descriptor_, offset, SEEK_SET) < 0) fail<SystemError>(path_);
  write(bytes);
  if (_lseeki64(descriptor_, 0, SEEK_END) < 0) fail<SystemError>(path_);
}

void OutputFile::commit() {
  if (!target_.empty() && !mark_for_deletion(descriptor_, false))
    fail<SystemError>(path_, last_error());
  if (_close(std::exchange(descriptor_, -1)) != 0) fail<SystemError>(path_);
  if (!target_.empty() &&
      !MoveFileExW(hidden_.c_str(), target_.c_str(), MOVEFILE_REPLACE_EXISTING)) {
    fail<SystemError>(path_, last_error());
  }
  hidden_.clear();
}

}  // namespace cutcp
