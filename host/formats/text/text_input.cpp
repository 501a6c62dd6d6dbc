#include "formats/text/text_input.hpp"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>

#include "cutcp/error.hpp"

namespace cutcp {
namespace {

std::shared_ptr<z_stream> start_unpacking() {
  constexpr int gzip_wrapper = 16;
  std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  if (inflateInit2(stream.get(), MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  return stream;
}

}  // namespace

TextInput::TextInput(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(open_input(path)),
      buffer_(1 << 16) {
  if (!file_) fail_to_read();
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size) file_size_ = size;
  if (fetch() && fetched_.starts_with("\x1F\x8B")) gzip_ = start_unpacking();
}

std::size_t TextInput::read(std::span<char> text) {
  std::size_t count = 0;
  while (count == 0 && (fetch() || in_member_)) {
    if (gzip_) {
      count = unpack(text);
    } else {
      count = fetched_.copy(text.data(), text.size());
      fetched_.remove_prefix(count);
    }
  }
  text_bytes_ += static_cast<double>(count);
  return count;
}

bool TextInput::fetch() {
  if (!fetched_.empty()) return true;
  fetched_ = {buffer_.data(), std::fread(buffer_.data(), 1, buffer_.size(), file_.get())};
  if (std::ferror(file_.get()) != 0) fail_to_read();
  file_bytes_ += static_cast<double>(fetched_.size());
  return !fetched_.empty();
}

std::size_t TextInput::unpack(std::span<char> text) {
  if (!in_member_) {
    // A line break after a member loses no atoms.
    fetched_.remove_prefix(std::min(fetched_.find_first_not_of(" \r\n"), fetched_.size()));
    if (fetched_.empty()) return 0;
    if (fetched_[0] != '\x1F') {
      throw InputError(fmt::format(
          "{}: other data follows the gzip data; to join files, pack all or none of them", name_));
    }
    inflateReset(gzip_.get());
  }
  gzip_->next_in = reinterpret_cast<const Bytef*>(fetched_.data());
  gzip_->avail_in = fetched_.size();
  gzip_->next_out = reinterpret_cast<Bytef*>(text.data());
  gzip_->avail_out = text.size();
  const int status = inflate(gzip_.get(), Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END) {
    throw InputError(fmt::format("{}: the gzip data is damaged or cut short", name_));
  }
  in_member_ = status == Z_OK;
  fetched_.remove_prefix(fetched_.size() - gzip_->avail_in);
  return text.size() - gzip_->avail_out;
}

double TextInput::progress(std::size_t unused) const {
  if (file_size_ == 0) return 0;
  const double share_used = 1 - static_cast<double>(unused) / std::max(text_bytes_, 1.0);
  return share_used * (file_bytes_ - static_cast<double>(fetched_.size())) /
         static_cast<double>(file_size_);
}

void TextInput::fail_to_read() const {
  throw InputError(
      fmt::format("cannot read '{}': {}", name_, std::generic_category().message(errno)));
}

std::string TextInput::read_all() {
  std::string bytes;
  std::vector<char> piece(1 << 16);
  while (const std::size_t count = read(piece)) bytes.append(piece.data(), count);
  return bytes;
}

}  // namespace cutcp
