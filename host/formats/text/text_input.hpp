// The bytes of a text file, plain or gzipped.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/input_file.hpp"

struct z_stream_s;

namespace cutcp {

/// zlib's gzread() would do, but it ignores whatever follows the last good member of a gzip file.
class TextInput {
 public:
  /// "-" is standard input. Throws InputError if the file cannot be read.
  explicit TextInput(const std::filesystem::path& path);

  /// Returns how many bytes it put into `text`: 0 only at the end. Throws InputError at damage.
  std::size_t read(std::span<char> text);
  std::string read_all();

  /// The file as messages name it.
  const std::string& name() const { return name_; }
  /// In bytes on disk; 0 for a pipe.
  std::uintmax_t file_size() const { return file_size_; }
  /// About what share of the file has been read, less the last `unused` bytes of text; 0 for a
  /// pipe.
  double progress(std::size_t unused) const;

 private:
  bool fetch();
  std::size_t unpack(std::span<char> text);
  [[noreturn]] void fail_to_read() const;

  std::string name_;
  InputFile file_;
  std::uintmax_t file_size_ = 0;
  std::vector<char> buffer_;
  std::string_view fetched_;          ///< what is left in buffer_
  std::shared_ptr<z_stream_s> gzip_;  ///< null for a plain file
  bool in_member_ = false;
  double file_bytes_ = 0;  ///< fetched so far
  double text_bytes_ = 0;  ///< returned so far
};

}  // namespace cutcp
