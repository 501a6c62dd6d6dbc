// The readers of topologies other than PQR, and what they share. Damage is an InputError.
#pragma once

#include <fast_float/fast_float.h>

#include <charconv>

#include "formats/text/ascii.hpp"
#include "formats/text/line_reader.hpp"
#include "formats/topology/file_kinds.hpp"

namespace cutcp {

struct Model {
  Topology topology;
  Frame frame;  ///< with no atoms if the file has no positions; their charges are not yet set
};

/// At least one, and each valid. Messages name the file.
std::vector<Model> read_models(const std::filesystem::path& path, FileKind kind);

Model read_tpr(const std::filesystem::path& path);
Model read_psf(LineReader& lines);
Model read_prmtop(LineReader& lines);
std::vector<Model> read_mol2(LineReader& lines);

/// Fills `words` with views of the line.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// Throws InputError with the file's name and the number of its last line.
[[noreturn]] void fail_at(const LineReader& lines, std::string_view cause);
/// The next line, which must exist.
std::string_view next_line(LineReader& lines);

/// The one number in a text of the last line.
template <class Number>
Number number_in(std::string_view text, const LineReader& lines) {
  text = trim(text);
  const char* const first = text.data() + text.starts_with('+');
  const char* const end = text.data() + text.size();
  Number value{};
  const auto is_whole_text = [&](const auto& result) {
    return result.ec == std::errc() && result.ptr == end;
  };
  if constexpr (std::is_integral_v<Number>) {
    if (is_whole_text(std::from_chars(first, end, value))) return value;
  } else {
    if (is_whole_text(fast_float::from_chars(first, end, value))) return value;
  }
  fail_at(lines, text.empty()
                     ? "a number is missing"
                     : "'" + safe_ascii(text, 30) + "' is not the number that belongs there");
}

}  // namespace cutcp
