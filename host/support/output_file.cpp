// What is the same on every system.
#include "support/output_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "cutcp/error.hpp"
#include "support/figures.hpp"

namespace cutcp {

OutputFile::OutputFile(OutputFile&& other) noexcept {
  *this = std::move(other);
}

OutputFile& OutputFile::operator=(OutputFile&& other) noexcept {
  path_.swap(other.path_);
  target_.swap(other.target_);
  hidden_.swap(other.hidden_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

void OutputFile::require_room(double bytes) const {
  if (target_.empty()) return;
  std::error_code unknown;
  const std::filesystem::space_info space =
      std::filesystem::space(std::filesystem::absolute(target_).parent_path(), unknown);
  // Some network file systems report no size at all.
  if (unknown || space.capacity == 0 || bytes <= static_cast<double>(space.available)) return;
  throw InputError(fmt::format(
      "'{}' needs {} and its disk has {} free; use a larger `spacing`, or choose a part with "
      "`origin` and `counts`",
      path_.string(), format_bytes(bytes), format_bytes(static_cast<double>(space.available))));
}

void OutputFile::write(std::string_view text) {
  write(std::as_bytes(std::span(text)));
}

bool is_standard_output(const std::filesystem::path& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1";
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace cutcp
