#include "formats/pqr/record.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cutcp/error.hpp"
#include "formats/text/ascii.hpp"

namespace cutcp {
namespace {

// Offsets in a PDB line, from 0.
constexpr std::size_t record_width = 6;
constexpr std::size_t coordinate_width = 8;
constexpr std::size_t occupancy_offset = 54;

constexpr std::array<std::string_view, 5> number_names{"x", "y", "z", "the charge", "the radius"};

// The blank-separated fields of a text, which are taken off at either end.
class Fields {
 public:
  explicit Fields(std::string_view text) : text_(trim(text)) {}

  bool empty() const { return text_.empty(); }

  /// Empty if there is none, as is the result of pop_front().
  std::string_view back() const {
    std::size_t start = text_.size();
    while (start > 0 && !is_blank(text_[start - 1])) --start;
    return {text_.data() + start, text_.size() - start};
  }

  /// Removes characters from the end of the last field, and the field once it has none.
  void pop(std::size_t characters) {
    text_.remove_suffix(characters);
    while (!empty() && is_blank(text_.back())) text_.remove_suffix(1);
  }

  /// Takes the last field if it is a short decimal such as -12.345, as nearly all numbers are.
  /// 15 digits and a power of ten are exact in a double, so their quotient is correctly rounded.
  bool pop_decimal(double& value) {
    std::string_view rest = text_;
    std::uint64_t digits = 0;
    std::uint64_t scale = 1;
    const auto take_digits = [&] {
      for (; !rest.empty() && is_digit(rest.back()); rest.remove_suffix(1), scale *= 10) {
        digits += scale * (rest.back() - '0');
      }
      return scale;
    };
    const std::uint64_t divisor = take_digits();
    if (divisor == 1 || !rest.ends_with('.')) return false;
    rest.remove_suffix(1);
    take_digits();
    const bool negative = rest.ends_with('-');
    rest.remove_suffix(negative);
    const std::size_t length = text_.size() - rest.size();
    if (length > 16 || (!rest.empty() && !is_blank(rest.back()))) return false;
    value = (negative ? -1.0 : 1.0) * static_cast<double>(digits) / static_cast<double>(divisor);
    pop(length);
    return true;
  }

  std::string_view pop_front() {
    std::size_t end = 0;
    while (end < text_.size() && !is_blank(text_[end])) ++end;
    const std::string_view field(text_.data(), end);
    while (end < text_.size() && is_blank(text_[end])) ++end;
    text_.remove_prefix(end);
    return field;
  }

 private:
  std::string_view text_;  ///< without blanks at either end
};

// True if all of the text is one number, which may be NaN or infinite.
bool read_number(std::string_view text, double& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end;
}

// A number with a decimal point that ends where its columns end.
bool read_column(std::string_view text, double& value) {
  return contains(text, '.') && is_digit(text.back()) && read_number(trim(text), value);
}

// Takes the rightmost number, in any form, and returns its text; empty if there is none. A minus
// sign separates numbers as well as a blank does: -45.751-100.406.
std::string_view pop_number(Fields& fields, double& value) {
  std::string_view text = fields.back();
  if (!read_number(text, value)) {
    const std::size_t minus = text.rfind('-');
    if (minus == std::string_view::npos || minus == 0 || !is_digit(text[minus - 1])) return {};
    text.remove_prefix(minus);
    if (!read_column(text, value)) return {};
  }
  fields.pop(text.size());
  return text;
}

// Takes the segment and element that may follow the radius.
void pop_trailing_words(Fields& fields, AtomRecord& record) {
  const auto ends_in_word = [&] {
    double nan_or_infinity = 0;
    return !fields.empty() && is_letter(fields.back()[0]) &&
           !read_number(fields.back(), nan_or_infinity);
  };
  record.segment = record.element = {};
  for (int words = 0; words < 2 && ends_in_word(); ++words) {
    record.segment = fields.back();
    if (words == 0) record.element = record.segment;
    fields.pop(record.segment.size());
  }
}

// Returns the label before the last.
std::string_view take_labels(Fields labels, AtomRecord& record) {
  std::string_view previous;
  record.name = record.residue = record.last_label = {};
  for (record.label_count = 0; !labels.empty(); ++record.label_count) {
    previous = std::exchange(record.last_label, labels.pop_front());
    if (record.label_count == 1) record.name = record.last_label;
    if (record.label_count == 2) record.residue = record.last_label;
  }
  return previous;
}

// What follows ATOM or HETATM, which the serial may touch.
std::string_view after_record_name(std::string_view line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  return columns(line, leading_letters(line.substr(0, record_width)).size());
}

std::string explain_missing_number(std::string_view field, std::size_t numbers_found) {
  const std::string shown = safe_ascii(field, 40);
  if (std::any_of(field.begin(), field.end(), [](char c) { return (c & 0x80) != 0; })) {
    return fmt::format(
        "'{}' has a character that is not ASCII, such as a no-break space or a typeset minus sign",
        shown);
  }
  if (contains(field, ',')) {
    return fmt::format("'{}' has a comma; numbers need a decimal point, and blanks between them",
                       shown);
  }
  if (std::count(field.begin(), field.end(), '.') > 1) {
    return fmt::format("the numbers in '{}' touch, and are not in the PDB columns 31 to 54", shown);
  }
  if (contains(field, '.') || contains(field, '*')) {
    return fmt::format("'{}' is not a number", shown);
  }
  return fmt::format(
      "the line is cut short or damaged: it should end in x, y, z, charge and radius, and has {} "
      "of these 5 numbers{}",
      numbers_found, field.empty() ? "" : fmt::format(" after '{}'", shown));
}

using Numbers = std::array<double, number_names.size()>;

std::optional<std::string> read_by_fields(std::string_view line, AtomRecord& record,
                                          Numbers& numbers) {
  Fields fields(after_record_name(line));
  pop_trailing_words(fields, record);
  bool all_have_points = true;
  for (std::size_t found = 0; found < numbers.size(); ++found) {
    const std::size_t i = numbers.size() - 1 - found;
    bool has_point = fields.pop_decimal(numbers[i]);
    if (!has_point) {
      const std::string_view text = pop_number(fields, numbers[i]);
      if (text.empty()) return explain_missing_number(fields.back(), found);
      has_point = contains(text, '.');
    }
    if (i < 3) record.has_point[i] = has_point;
    all_have_points &= has_point;
  }
  const std::string_view before_last = take_labels(fields, record);
  if (record.label_count > max_labels) return "the line has too many fields for one atom";
  // After serial, name and residue, these are a chain and a residue number, or that number and x.
  record.may_have_sixth_number = !all_have_points && record.label_count >= 5 &&
                                 is_whole_number(record.last_label) && is_whole_number(before_last);
  if (contains(record.last_label, '.') && record.last_label != ".") {
    return fmt::format(
        "'{}' stands before the last five numbers; an atom has only x, y, z, charge and radius",
        safe_ascii(record.last_label, 40));
  }
  return std::nullopt;
}

// Reads what follows the coordinates' columns.
bool read_charge_and_radius(std::string_view tail, AtomRecord& record, double& charge,
                            double& radius) {
  Fields fields(tail);
  pop_trailing_words(fields, record);
  if (!pop_number(fields, radius).empty() && contains(pop_number(fields, charge), '.') &&
      fields.empty() && !is_digit(tail[0])) {
    return true;
  }
  // The two may touch as well, in the widths of PDB (6 and 6) or of pdb2pqr (8 and 7).
  for (const auto& [first, second] : {std::pair{6, 6}, std::pair{8, 7}}) {
    const std::string_view rest = columns(tail, first + second);
    if (read_column(columns(tail, 0, first), charge) &&
        read_column(columns(tail, first, second), radius) && !contains(rest, '.') &&
        (rest.empty() || is_blank(rest[0]))) {
      return true;
    }
  }
  return false;
}

// For coordinates that touch without a sign between them: -197.3021013.415.
bool read_by_columns(std::string_view line, std::size_t offset, AtomRecord& record,
                     Numbers& numbers) {
  const std::size_t end = offset + 3 * coordinate_width;
  if (line.size() <= end || !is_blank(line[offset - 1])) return false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view text = line.substr(offset + axis * coordinate_width, coordinate_width);
    if (!read_column(text, numbers[axis])) return false;
  }
  take_labels(Fields(after_record_name(line.substr(0, offset))), record);
  if (record.label_count > max_labels) return false;
  record.has_point = {true, true, true};
  record.may_have_sixth_number = false;
  return !contains(record.last_label, '.') &&
         read_charge_and_radius(line.substr(end), record, numbers[3], numbers[4]);
}

// Wide labels push the columns to the right. The first decimal point shows how far.
bool read_by_shifted_columns(std::string_view line, AtomRecord& record, Numbers& numbers) {
  constexpr std::size_t point_offset = 4;  // in a coordinate's columns
  const std::size_t point = line.find('.', x_offset + point_offset);
  if (point == std::string_view::npos) return false;
  return columns(line, point + coordinate_width, 1) == "." &&
         columns(line, point + 2 * coordinate_width, 1) == "." &&
         read_by_columns(line, point - point_offset, record, numbers);
}

std::optional<std::string> check_numbers(const Numbers& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double limit = i == 3 ? max_charge : max_coordinate;
    if (std::abs(numbers[i]) <= limit) continue;
    if (std::isnan(numbers[i])) return fmt::format("{} is NaN", number_names[i]);
    return fmt::format("{} is {}, past the limit of ±{}", number_names[i], numbers[i], limit);
  }
  if (numbers[4] >= 0) return std::nullopt;
  return fmt::format("the last number, {}, is negative and so no radius; is the radius missing?",
                     numbers[4]);
}

bool is_pdb_record(std::string_view word) {
  constexpr std::array names{"REMARK", "CONECT", "ANISOU", "SIGATM", "SIGUIJ", "HEADER",
                             "TITLE",  "COMPND", "SOURCE", "AUTHOR", "JRNL",   "SEQRES",
                             "HELIX",  "SHEET",  "SSBOND", "LINK",   "CISPEP", "SITE",
                             "ORIGX",  "SCALE",  "MTRIX",  "MASTER"};
  return std::any_of(names.begin(), names.end(),
                     [&](const char* name) { return same_word(word, name); });
}

}  // namespace

RecordKind kind_of_record(std::string_view line) {
  if (line.starts_with("ATOM ")) return RecordKind::atom;
  const std::string_view word = leading_letters(line);
  if (same_word(word, "ATOM") || starts_with_word(word, "HETATM")) return RecordKind::atom;
  if (starts_with_word(line, "CRYST1")) return RecordKind::cell;
  if (same_word(word, "MODEL")) return RecordKind::model;
  if (same_word(word, "END") || same_word(word, "ENDMDL")) return RecordKind::end;
  if (same_word(word, "TER")) return RecordKind::chain_end;
  if (line.empty() || line[0] == '#' || is_pdb_record(word)) return RecordKind::other;
  const bool cut_short = starts_with_word("ATOM", line) || starts_with_word("HETATM", line);
  return cut_short ? RecordKind::atom : RecordKind::unknown;
}

std::optional<std::string> parse_atom(std::string_view line, AtomRecord& record) {
  Numbers numbers{};
  std::optional<std::string> cause = read_by_fields(line, record, numbers);
  if (cause && !read_by_columns(line, x_offset, record, numbers) &&
      !read_by_shifted_columns(line, record, numbers)) {
    return cause;
  }
  record.atom = {{numbers[0], numbers[1], numbers[2]}, numbers[3]};
  record.radius = numbers[4];
  return check_numbers(numbers);
}

std::optional<double> pdb_occupancy(std::string_view line) {
  const auto two_decimals = [&](std::size_t offset, double& value) {
    const std::string_view text = columns(line, offset, 6);
    return text.size() == 6 && text[3] == '.' && read_column(text, value);
  };
  const std::string_view next = columns(line, occupancy_offset + 12, 1);
  double occupancy = 0;
  double b_factor = 0;
  if (two_decimals(occupancy_offset, occupancy) && two_decimals(occupancy_offset + 6, b_factor) &&
      (next.empty() || !is_digit(next[0])) && occupancy >= 0 && occupancy <= 1) {
    return occupancy;
  }
  return std::nullopt;
}

bool resembles_atom(std::string_view line) {
  std::size_t decimals = 0;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    decimals += line[i] == '.' && is_digit(line[i - 1]) && is_digit(line[i + 1]);
  }
  AtomRecord record;
  return decimals >= number_names.size() || !parse_atom(line, record);
}

bool hides_atom(std::string_view line) {
  const std::size_t start = std::min(line.find("ATOM"), line.find("HETATM"));
  if (start == std::string_view::npos || start == 0) return false;
  // After a blank or a comment sign, the atom was put aside on purpose.
  if (is_blank(line[start - 1]) || line[start - 1] == '#') return false;
  AtomRecord record;
  return !parse_atom(line.substr(start), record);
}

bool has_symmetry(std::string_view line) {
  // The group starts with a capital, and is followed by the number of chains: "P 1           1".
  const std::string_view rest = columns(line, record_width);
  const std::string_view group = columns(rest, rest.find_first_of("PABCFIRHpabcfirh"));
  Fields parts(group.substr(0, group.find("  ")));
  const std::string_view first = parts.pop_front();
  if (first.empty()) return false;
  if (!same_word(first, "P1") && !(same_word(first, "P") && parts.pop_front() == "1")) return true;
  parts.pop_front();
  return !parts.empty();
}

std::optional<Cell> parse_cell(std::string_view line) {
  Fields fields(columns(line, record_width));
  std::array<double, 6> values{};
  bool by_fields = true;
  for (double& value : values) by_fields &= read_number(fields.pop_front(), value);
  for (std::size_t i = 0, offset = record_width; i < values.size() && !by_fields; ++i) {
    const std::size_t width = i < 3 ? 9 : 7;
    if (!read_column(columns(line, offset, width), values[i])) {
      throw InputError("it needs three lengths and three angles");
    }
    offset += width;
  }
  const Vec3 lengths{values[0], values[1], values[2]};
  if (lengths == Vec3{0, 0, 0} || lengths == Vec3{1, 1, 1}) return std::nullopt;
  return Cell::from_parameters(lengths, {values[3], values[4], values[5]});
}

}  // namespace cutcp
