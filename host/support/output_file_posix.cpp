#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

namespace fs = std::filesystem;

template <class Kind>
[[noreturn]] void fail(const fs::path& path, int code = errno) {
  throw Kind(
      fmt::format("cannot write '{}': {}", path.string(), std::generic_category().message(code)));
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

bool names_descriptor(const fs::path& path) {
  std::error_code ignored;
  return folder_of(path) == "/dev/fd" || fs::equivalent(folder_of(path), "/dev/fd", ignored);
}

// The last link may dangle. One in /dev/fd is not followed: the file behind it is open already.
fs::path follow_links(fs::path path) {
  std::error_code ignored;
  while (fs::is_symlink(path, ignored) && !names_descriptor(path)) {
    path = folder_of(path) / fs::read_symlink(path);
  }
  return path;
}

// The regular file that the output creates or replaces, or nothing if it is written in place.
std::optional<fs::path> find_target(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  if (path == "-") return std::nullopt;
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) fail<InputError>(path);  // also a loop of links
  if (exists && S_ISDIR(status.st_mode)) fail<InputError>(path, EISDIR);
  fs::path target = follow_links(path);
  if (exists && names_descriptor(target)) return std::nullopt;
  if (exists && access(path.c_str(), W_OK) != 0) fail<InputError>(path);
  if (exists && !S_ISREG(status.st_mode)) return std::nullopt;
  return target;
}

fs::path hidden_name_beside(const fs::path& target) {
  return folder_of(target) / fmt::format(".cutcp-{}-{:08x}", getpid(), std::random_device()());
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  target_ = find_target(path_).value_or(fs::path());
  if (target_.empty()) {
    open_in_place();
  } else {
    open_beside_target();
  }
  if (descriptor_ >= 0) return;
  if (errno == ENOSPC || errno == EDQUOT) fail<SystemError>(path_);
  fail<InputError>(path_);
}

void OutputFile::open_in_place() {
  const fs::path file = path_ == "-" ? "/dev/fd/1" : follow_links(path_);
  // A duplicate shares its position with the shell's redirection, so neither overwrites the other.
  descriptor_ = names_descriptor(file)
                    ? fcntl(std::atoi(file.filename().c_str()), F_DUPFD_CLOEXEC, 0)
                    : open(file.c_str(), O_WRONLY | O_CLOEXEC);
}

void OutputFile::open_beside_target() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {  // commit() reaches the file through this folder
    descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
  }
#endif
  hidden_ = hidden_name_beside(target_);
  descriptor_ = open(hidden_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!hidden_.empty()) unlink(hidden_.c_str());
}

void OutputFile::check(const fs::path& path) {
  if (find_target(path)) const OutputFile discarded(path);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes = bytes.subspan(written);
    } else if (errno != EINTR) {
      fail<SystemError>(path_);
    }
  }
}

bool OutputFile::can_seek() const {
  return lseek(descriptor_, 0, SEEK_CUR) >= 0 && (fcntl(descriptor_, F_GETFL) & O_APPEND) == 0;
}

void OutputFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  if (lseek(descriptor_, offset, SEEK_SET) < 0) fail<SystemError>(path_);
  write(bytes);
  if (lseek(descriptor_, 0, SEEK_END) < 0) fail<SystemError>(path_);
}

void OutputFile::commit() {
  if (!target_.empty()) {
    // Where a file system has no permissions, this fails and does no harm.
    struct stat older {};
    if (stat(target_.c_str(), &older) == 0) fchmod(descriptor_, older.st_mode & 0777);

    // A link cannot replace a file, so the file first gets a name that a rename can move.
    if (hidden_.empty()) {
      hidden_ = hidden_name_beside(target_);
      const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
      if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        fail<SystemError>(path_);
      }
    }
  }
  // NFS reports a full disk as late as this.
  if (close(std::exchange(descriptor_, -1)) != 0) fail<SystemError>(path_);
  if (!target_.empty() && rename(hidden_.c_str(), target_.c_str()) != 0) fail<SystemError>(path_);
  hidden_.clear();
}

}  // namespace cutcp
