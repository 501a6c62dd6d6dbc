#include "formats/text/line_reader.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "cutcp/error.hpp"
#include "support/input_file.hpp"

namespace cutcp {
namespace {

constexpr auto none = std::string_view::npos;

// A CR in the last place is left alone: its LF may come with the next read.
void replace_lone_returns(char* text, std::size_t size) {
  const std::string_view view(text, size);
  for (auto i = view.find('\r'); i != none && i + 1 < size; i = view.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(nullptr, gzclose),
      buffer_(2 * max_line_length) {
  file_.reset(gzdopen(open_input(path), "rb"));
  if (!file_) {
    throw InputError(
        fmt::format("cannot read '{}': {}", name_, std::generic_category().message(errno)));
  }
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size) file_size_ = size;
}

bool LineReader::next(std::string_view& line) {
  std::size_t end = unread_.find('\n');
  while (end == none && !drained_ && unread_.size() <= max_line_length) {
    refill();
    end = unread_.find('\n');
  }
  if (unread_.empty()) return false;
  line = unread_.substr(0, end);
  ++number_;
  if (line.size() > max_line_length) {
    throw InputError(at_line(
        number_, fmt::format("the line is past the limit of {} characters", max_line_length)));
  }
  unread_.remove_prefix(end == none ? line.size() : end + 1);
  return true;
}

void LineReader::put_back(std::string_view tail) {
  unread_ = {tail.data(), unread_.data() + unread_.size()};
  --number_;
}

void LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const int added = gzread(file_.get(), &buffer_[kept], buffer_.size() - kept);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  // zlib 1.3.2 reports a cut only with the last data, and forgets it at the next read.
  cut_short_ = cut_short_ || status == Z_BUF_ERROR;
  if (added <= 0) {
    if (status == Z_ERRNO) {
      throw InputError(
          fmt::format("cannot read '{}': {}", name_, std::generic_category().message(errno)));
    }
    if (status != Z_OK || cut_short_) {
      throw InputError(at_line(number_ + 1, "the gzip data is damaged or cut short"));
    }
    drained_ = true;
  }
  unread_ = {buffer_.data(), kept + added};
  replace_lone_returns(buffer_.data(), unread_.size());

  if (const std::size_t zero = unread_.find('\0'); zero != none) {
    throw InputError(at_line(number_ + 1 + std::count(unread_.begin(), &unread_[zero], '\n'),
                             "a zero byte: the file is binary or UTF-16, and a PQR file is plain "
                             "text in ASCII or UTF-8"));
  }
}

double LineReader::progress() const {
  if (file_size_ == 0) return 0;
  const auto fetched = static_cast<double>(gztell(file_.get()));  // after decompression
  const double share_used = 1 - static_cast<double>(unread_.size()) / std::max(fetched, 1.0);
  return share_used * static_cast<double>(gzoffset(file_.get())) / static_cast<double>(file_size_);
}

std::string LineReader::at_line(std::int64_t line, std::string_view text) const {
  return fmt::format("{}:{}: {}", name_, line, text);
}

}  // namespace cutcp
