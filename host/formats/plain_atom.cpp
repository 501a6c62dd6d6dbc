#include "formats/plain_atom.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "formats/text.hpp"

namespace cutcp {
namespace {

// 15 digits and a power of ten are both exact in a double, so their quotient is correctly rounded.
// Six digits before the point keep a number within the limits on coordinates and charges.
constexpr int max_whole_digits = 6;
constexpr std::array<double, 10> powers_of_ten{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
static_assert(max_coordinate >= 1e6 && max_charge >= 1e6);

// No loop here tests for the end of the line: the line break after it stops them all.
class Cursor {
 public:
  explicit Cursor(const char* text) : next_(text) {}

  const char* position() const { return next_; }

  /// Such as -12.345, and the blanks after it. Inlined, each field of the line gets branches of its
  /// own, which predict well.
  [[gnu::always_inline]] bool decimal(double& value) {
    const bool negative = *next_ == '-';
    if (negative) ++next_;
    if (!unsigned_decimal(value)) return false;
    if (negative) value = -value;
    return true;
  }

  [[gnu::always_inline]] bool unsigned_decimal(double& value) {
    std::int64_t digits = 0;
    append_digits<max_whole_digits>(digits);
    if (*next_ != '.') return false;
    ++next_;
    const int decimals = append_digits<powers_of_ten.size() - 1>(digits);
    if (decimals == 0 || !is_blank(*next_)) return false;
    value = static_cast<double>(digits) / powers_of_ten[decimals];
    while (*next_ == ' ') ++next_;
    return true;
  }

 private:
  // Unrolled, a digit costs a branch that falls through instead of one that jumps back.
  template <int Most>
  [[gnu::always_inline]] int append_digits(std::int64_t& number) {
    int count = 0;
#pragma GCC unroll 9
    for (; count < Most; ++count) {
      const std::uint64_t digit = static_cast<std::uint64_t>(next_[count]) - '0';
      if (digit > 9) break;
      number = 10 * number + static_cast<std::int64_t>(digit);
    }
    next_ += count;
    return count;
  }

  const char* next_;
};

// Bit i is set if text[i] is a blank, for i up to `last`. Reads up to seven bytes further.
std::uint64_t blank_bits(const char* text, std::size_t last) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i <= last; i += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text + i, 8);
    // The sum carries into the top bit of each byte above a space. The product gathers those bits.
    const std::uint64_t above_space = ((bytes & 0x7F * each_byte) + 0x5F * each_byte) | bytes;
    bits |= (~above_space & 0x80 * each_byte) * 0x0002'0408'1020'4081 >> 56 << i;
  }
  return bits & ((std::uint64_t{2} << last) - 1);
}

// Takes the fields before the one that holds text[point], and returns where that one starts.
const char* read_labels(const char* text, std::size_t point, AtomRecord& record) {
  const std::uint64_t blanks = blank_bits(text, point);
  const std::uint64_t after_blanks = blanks << 1 | 1;
  std::uint64_t starts = after_blanks & ~blanks;
  std::uint64_t ends = blanks & ~after_blanks;

  std::string_view label;
  int count = 0;
  const auto next_label = [&] {
    if (ends == 0) return std::string_view();
    label = {text + std::countr_zero(starts), text + std::countr_zero(ends)};
    ++count;
    starts &= starts - 1;
    ends &= ends - 1;
    return label;
  };
  next_label();  // the serial
  record.name = next_label();
  record.residue = next_label();
  while (ends != 0) next_label();
  record.last_label = label;
  record.label_count = count;
  return text + std::countr_zero(starts);
}

}  // namespace

bool parse_plain_atom(std::string_view line, AtomRecord& record) {
  if (!line.starts_with("ATOM  ") && !line.starts_with("HETATM")) return false;
  line.remove_prefix(6);

  // The first decimal point is taken to be that of x.
  const std::size_t point = line.find('.');
  if (point >= 64 || point + 8 > line.size()) return false;
  Cursor cursor(read_labels(line.data(), point, record));

  double x = 0;
  double y = 0;
  double z = 0;
  double charge = 0;
  double radius = 0;
  if (!cursor.decimal(x) || !cursor.decimal(y) || !cursor.decimal(z) || !cursor.decimal(charge) ||
      !cursor.unsigned_decimal(radius)) {
    return false;
  }
  // Stored as a whole: a copy of the atom would have to wait for four separate stores to finish.
  record.atom = {{x, y, z}, charge};
  record.element = {};
  record.has_point = {true, true, true};
  record.may_have_sixth_number = false;
  return record.label_count <= max_labels &&
         trim({cursor.position(), line.data() + line.size()}).empty();
}

}  // namespace cutcp
