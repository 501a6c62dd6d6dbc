#include "formats/text/text_output.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <new>
#include <vector>

#include "support/parallel.hpp"

namespace cutcp {
namespace {

constexpr int pieces_per_batch = 32;

std::string gzip(std::string_view text) {
  constexpr int gzip_wrapper = 16;
  constexpr int default_memory_level = 8;
  z_stream stream{};
  // Digits hardly repeat, so a longer search takes several times as long and gains a tenth.
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_wrapper,
                   default_memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);  // cannot fail, given deflateBound's room
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// 10^exponent, over more than the range of float.
double power_of_ten(int exponent) {
  constexpr int lowest = -64;
  static constexpr auto table = [] {
    std::array<double, 128> powers{1e-64};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  return table[exponent - lowest];
}

char* print_two_digits(char* out, unsigned value) {
  out[0] = static_cast<char>('0' + value / 10);
  out[1] = static_cast<char>('0' + value % 10);
  return out + 2;
}

}  // namespace

void TextOutput::write(std::string_view text) {
  if (compression_ == Compression::gzip) {
    file_.write(gzip(text));
  } else {
    file_.write(text);
  }
}

void TextOutput::write_items(std::int64_t count, const Printer& print,
                             std::int64_t items_per_piece) {
  const std::int64_t pieces = (count + items_per_piece - 1) / items_per_piece;
  std::vector<std::string> texts(pieces_per_batch);
  for (std::int64_t done = 0; done < pieces; done += pieces_per_batch) {
    const std::int64_t batch = std::min<std::int64_t>(pieces_per_batch, pieces - done);
    parallel_for(batch, [&](std::int64_t i) {
      const std::int64_t first = (done + i) * items_per_piece;
      texts[i].clear();
      print(first, std::min(first + items_per_piece, count), texts[i]);
      if (compression_ == Compression::gzip) texts[i] = gzip(texts[i]);
    });
    for (std::int64_t i = 0; i < batch; ++i) file_.write(texts[i]);
  }
}

char* print_value(char* out, float value) {
  if (!std::isfinite(value)) return fmt::format_to(out, "{}", value);
  *out = '-';
  out += value < 0;

  const double magnitude = std::abs(value);
  int exponent = 0;
  if (magnitude > 0) {
    // 1233 / 4096 is log10(2), so the binary exponent gives the decimal one or one less. Numbers
    // that round up to the next power of ten take its exponent.
    const int binary_exponent =
        static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023;
    exponent = (binary_exponent * 1233) >> 12;
    exponent += magnitude * power_of_ten(6 - exponent) >= 9'999'999.5;
  }
  // Twice the digits, then halved upwards: rounding without a call into the maths library.
  const unsigned digits =
      (static_cast<unsigned>(2 * magnitude * power_of_ten(6 - exponent)) + 1) / 2;

  *out++ = static_cast<char>('0' + digits / 1'000'000);
  *out++ = '.';
  out = print_two_digits(out, digits / 10'000 % 100);
  out = print_two_digits(out, digits / 100 % 100);
  out = print_two_digits(out, digits % 100);
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  return print_two_digits(out, std::abs(exponent));
}

}  // namespace cutcp
