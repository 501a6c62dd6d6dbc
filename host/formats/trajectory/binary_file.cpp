#include "formats/trajectory/binary_file.hpp"

#include <sstream>

#include "cutcp/error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/text_input.hpp"

namespace cutcp {

BinaryFile::BinaryFile(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) {
    throw InputError("a trajectory must be an ordinary file, not a pipe or a folder");
  }
  if (ends_with_word(path.string(), ".gz")) {
    stream_ = std::make_unique<std::istringstream>(TextInput(path).read_all());
  } else {
    stream_ = std::make_unique<std::ifstream>(path, std::ios::binary);
  }
  if (!stream_->seekg(0, std::ios::end)) throw InputError("the file cannot be read");
  size_ = stream_position_ = stream_->tellg();
}

void BinaryFile::seek(std::int64_t position) {
  position_ = 0;
  skip(position);
}

void BinaryFile::skip(std::int64_t bytes) {
  if (bytes < 0) throw InputError("the file is damaged: it states a negative length");
  if (bytes > size_ - position_) throw InputError("the file is cut short");
  position_ += bytes;
}

std::string_view BinaryFile::bytes(std::int64_t count) {
  const std::int64_t start = position_;
  skip(count);
  if (std::ssize(buffer_) < count) buffer_.resize(count);
  if (start != stream_position_) stream_->seekg(start);
  if (!stream_->read(buffer_.data(), count)) throw InputError("the file cannot be read");
  stream_position_ = position_;
  return {buffer_.data(), static_cast<std::size_t>(count)};
}

}  // namespace cutcp
