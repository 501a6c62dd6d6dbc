#include "formats/text/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cutcp/error.hpp"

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
    : input_(path), buffer_(2 * max_line_length) {}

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
  const std::size_t added = input_.read(std::span(buffer_).subspan(kept));
  drained_ = added == 0;
  unread_ = {buffer_.data(), kept + added};
  replace_lone_returns(buffer_.data(), unread_.size());

  if (const std::size_t zero = unread_.find('\0'); zero != none) {
    throw InputError(at_line(number_ + 1 + std::count(unread_.begin(), &unread_[zero], '\n'),
                             "a zero byte: the file is binary or UTF-16, and must be plain "
                             "text in ASCII or UTF-8"));
  }
}

std::string LineReader::at_line(std::int64_t line, std::string_view text) const {
  return fmt::format("{}:{}: {}", name(), line, text);
}

}  // namespace cutcp
