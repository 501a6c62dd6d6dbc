// Large text files, made on all cores.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "support/output_file.hpp"

namespace cutcp {

enum class Compression { none, gzip };

/// With gzip, each piece becomes a member of its own. Readers join members, and pieces can then be
/// compressed side by side.
class TextOutput {
 public:
  TextOutput(OutputFile& file, Compression compression) : file_(file), compression_(compression) {}

  void write(std::string_view text);

  /// Appends the text of the items from `first` up to `end`. Called from several threads.
  using Printer = std::function<void(std::int64_t first, std::int64_t end, std::string& text)>;

  /// Writes `count` items in order, holding the text of only a few pieces at a time.
  void write_items(std::int64_t count, const Printer& print,
                   std::int64_t items_per_piece = 1 << 15);

 private:
  OutputFile& file_;
  Compression compression_;
};

/// The most that print_value() writes.
inline constexpr int max_value_width = 13;

/// Writes a number as printf's "%.6e" does, give or take a tie in rounding, and several times as
/// fast. Returns the end of the text.
char* print_value(char* out, float value);

}  // namespace cutcp
