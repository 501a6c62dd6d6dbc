// The lines of a text file, plain or gzipped, in a buffer of fixed size.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text/text_input.hpp"

namespace cutcp {

inline constexpr std::size_t max_line_length = 65'536;

class LineReader {
 public:
  /// "-" is standard input. Throws InputError if the file cannot be opened.
  explicit LineReader(const std::filesystem::path& path);

  /// False at the end of the file. The line is valid until the next call. It ended in LF, CR or
  /// CRLF, whose CR stays on.
  bool next(std::string_view& line);
  /// Makes the tail of the last line the next line, under the same number.
  void put_back(std::string_view tail);

  /// The file as messages name it.
  const std::string& name() const { return input_.name(); }
  /// Of the last line, from 1.
  std::int64_t number() const { return number_; }
  /// In bytes on disk; 0 for a pipe.
  std::uintmax_t file_size() const { return input_.file_size(); }
  /// About what share of the file has been read; 0 for a pipe.
  double progress() const { return input_.progress(unread_.size()); }

  /// "FILE:LINE: text".
  std::string at_line(std::int64_t line, std::string_view text) const;

 private:
  void refill();

  TextInput input_;
  std::vector<char> buffer_;
  std::string_view unread_;  ///< in buffer_
  std::int64_t number_ = 0;
  bool drained_ = false;
};

}  // namespace cutcp
