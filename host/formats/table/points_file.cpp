// docs/formats.md states the rules. What might be either a point or something else is an error.
#include "cutcp/points_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "formats/table/columns.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/line_reader.hpp"
#include "model/vec3.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace {

struct Line {
  std::int64_t number;
  std::string text;

  // A spreadsheet's errors, such as #N/A or #DIV/0!, start as a comment does.
  bool is_comment() const {
    if (!text.starts_with('#')) return false;
    const std::string first = text.substr(0, text.find_first_of(";\t, "));
    return first != "#N/A" && !first.ends_with('!') && !first.ends_with('?');
  }
  bool is_empty() const { return text.find_first_not_of(";\t, \"") == std::string::npos; }
};

std::string plain_text(std::string_view line) {
  constexpr auto typeset = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\uFEFF", ""}, {"\u2212", "-"}, {"\u00A0", " "}, {"\uFF08", "("}, {"\uFF09", ")"}});
  std::string text(line);
  for (const auto& [from, to] : typeset) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
  // A tab at either end parts an empty cell from the others.
  const auto is_padding = [](char c) { return is_blank(c) && c != '\t'; };
  while (!text.empty() && is_padding(text.back())) text.pop_back();
  text.erase(text.begin(), std::ranges::find_if_not(text, is_padding));
  return trim(text).starts_with("# ") ? std::string(trim(text)) : text;
}

// Even a damaged row has two numbers side by side, or three in all. A date or a time is no number.
bool might_be_point(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return contains(";,|()[]\"", c); }, ' ');
  std::string kinds;
  for (const std::string& cell : split_cells(text, ' ')) {
    const std::string word = lower_case(cell);
    const std::string_view digits = columns(word, word.find_first_not_of("+-."));
    const bool is_date = word.find_first_of("/:") != std::string::npos ||
                         (!contains(word, '.') && std::ranges::count(digits, '-') == 2);
    const bool is_missing = word == "nan" || word == "na" || word == "inf" ||
                            word.starts_with("****") || word.starts_with('#');
    const bool is_number = !digits.empty() && is_digit(digits[0]) && !is_date;
    // Numbers that touch count twice.
    if (is_number && std::ranges::count(word, '.') > 1 && word.size() == text.size()) kinds += 'n';
    kinds += is_number || is_missing ? 'n' : 'w';
  }
  return kinds.find("nn") != std::string::npos || std::ranges::count(kinds, 'n') >= 3;
}

bool are_numbers(const Cells& cells, std::size_t first, std::size_t count) {
  return cells.size() >= first + count &&
         std::ranges::all_of(std::span(cells).subspan(first, count),
                             [](const std::string& cell) { return number_in(cell).has_value(); });
}

// x, y and z, a normal of length 1, and three integers.
bool is_msms_row(const Cells& cells) {
  if (!are_numbers(cells, 0, 9)) return false;
  const auto at = [&](int column) { return number_in(cells[column]).value_or(0); };
  return std::abs(length({at(3), at(4), at(5)}) - 1) < 0.01 &&
         std::all_of(cells.begin() + 6, cells.begin() + 9, is_whole_number);
}

class PointsReader {
 public:
  PointsReader(const std::filesystem::path& path, std::optional<LengthUnit> at_units)
      : file_(path), is_named_xyz_(ends_with_word(path.string(), ".xyz")) {
    if (at_units)
      asked_unit_ = unit_in(std::array{"A", "bohr", "nm"}.at(static_cast<int>(*at_units)));
    for (std::string_view text; file_.next(text);) {
      Line line{file_.number(), plain_text(text)};
      if (!line.is_empty()) lines_.push_back(std::move(line));
    }
  }

  std::vector<Vec3> read() && {
    std::size_t next = read_head();
    for (; next < lines_.size(); ++next) read_row(lines_[next]);
    if (points_.empty()) throw InputError(fmt::format("{}: there are no points", file_.name()));
    if (count_line_ != nullptr && count_ != static_cast<double>(points_.size())) {
      fail(*count_line_,
           fmt::format("the count is {}, but the number of points is {}", count_, points_.size()));
    }
    if (thousands_line_ != nullptr &&
        (has_decimal_point_ || (is_thousands_quoted_ && !has_decimal_comma_))) {
      fail(*thousands_line_,
           "a comma may mark either thousands or decimals; write a decimal point");
    }
    const double unit = angstroms_per_unit();
    for (std::size_t n = 0; n < points_.size(); ++n) {
      for (double& along : points_[n]) {
        along *= unit;
        if (std::abs(along) <= max_coordinate) continue;
        throw InputError(
            fmt::format("{}: point {} is not within ±{} Å", file_.name(), n + 1, max_coordinate));
      }
    }
    return std::move(points_);
  }

 private:
  enum class Layout { table, xyz, msms };

  [[noreturn]] void fail(const Line& line, std::string_view cause) const {
    throw InputError(file_.at_line(line.number, cause));
  }

  Cells words_of(std::size_t line) const {
    return line < lines_.size() ? split_cells(lines_[line].text, ' ') : Cells();
  }

  // Reads what stands above the rows, and returns the index of the line after it.
  std::size_t read_head() {
    std::size_t first = 0;
    for (; first < lines_.size(); ++first) {
      const Line& line = lines_[first];
      if (!line.is_comment() && read_header(line, line.text)) return read_unit_row(first + 1);
      if (!line.is_comment() && (starts_list(first) || starts_rows(first))) break;
      note_units(line, line.text);
    }
    if (first == lines_.size()) return first;
    if (is_msms_row(words_of(first))) layout_ = Layout::msms;
    if (starts_list(first)) return read_count(first);
    if (first > 0 && layout_ == Layout::table) read_line_above(lines_[first - 1], lines_[first]);
    if (!has_header_ && lines_[first].text.size() == 5 &&
        words_in(lines_[first].text) == Cells{"0", "1", "2"} && lines_[first].text[1] != ' ') {
      fail(lines_[first],
           "this is either a point or the header of pandas; add a header x,y,z, or "
           "put one in its place");
    }
    return first;
  }

  // A title may have numbers in it, if a header follows it.
  bool starts_rows(std::size_t line) const {
    const std::string& text = lines_[line].text;
    if (!might_be_point(text)) return false;
    const auto is_header = [](const Line& later) {
      const std::vector<std::string> words = words_in(later.text);
      return !later.is_comment() && !might_be_point(later.text) &&
             std::ranges::count(words, "x") > 0 && std::ranges::count(words, "z") > 0;
    };
    constexpr std::size_t longest_title = 10;
    const std::span below = std::span(lines_).subspan(line + 1);
    return !is_letter(text[0]) ||
           std::ranges::none_of(below.first(std::min(below.size(), longest_title)), is_header);
  }

  bool starts_list(std::size_t line) const {
    const Cells words = words_of(line);
    return !words.empty() && is_whole_number(words[0]) &&
           (words.size() == 1 || (words.size() == 4 && is_msms_row(words_of(line + 1))));
  }

  std::size_t read_count(std::size_t line) {
    count_line_ = &lines_[line];
    count_ = number_in(words_of(line)[0]).value_or(0);
    if (words_of(line).size() > 1) {
      layout_ = Layout::msms;
      return line + 1;
    }
    // An XYZ file has a comment, perhaps an empty one, on the line after its count.
    const bool has_comment =
        line + 1 < lines_.size() && lines_[line + 1].number == count_line_->number + 1;
    const std::size_t first_row = line + (has_comment ? 2 : 1);
    const Cells row = words_of(first_row);
    if (!are_numbers(row, 1, 3) || !(is_letter(row[0][0]) || is_named_xyz_)) return line + 1;
    layout_ = Layout::xyz;
    columns_.of_axis = {1, 2, 3};
    if (!has_comment) return first_row;
    const Line& comment = lines_[line + 1];
    note_units(comment, comment.text);
    if (comment.text.find("Properties=") != std::string::npos &&
        comment.text.find("species:S:1:pos:R:3") == std::string::npos) {
      fail(comment, "the Properties must start with species and pos");
    }
    return first_row;
  }

  bool read_header(const Line& line, std::string_view text) try {
    for (const char separator : separators) {
      Cells names = split_cells(text, separator);
      while (!names.empty() && names.back().empty()) names.pop_back();
      // pandas numbers the columns that have no names, after the index's.
      const std::optional<Columns> columns =
          columns_named(names == Cells{"", "0", "1", "2"} ? Cells{"", "x", "y", "z"} : names);
      if (!columns) continue;
      columns_ = *columns;
      if (separator != ' ' && columns_.count > 3 && !line.is_comment()) separator_ = separator;
      has_header_ = true;
      unit_line_ = &line;
      if (!columns_.unit) note_units(line, text);
      return true;
    }
    return false;
  } catch (const InputError& error) {
    fail(line, error.what());
  }

  std::size_t read_unit_row(std::size_t line) {
    if (line == lines_.size() || columns_.unit) return line;
    const Cells cells = cells_of(lines_[line].text);
    if (cells.size() != columns_.count) return line;
    const auto unit_of = [&](int axis) { return unit_in(cells[columns_.of_axis[axis]]); };
    if (!unit_of(0) || unit_of(1) != unit_of(0) || unit_of(2) != unit_of(0)) return line;
    columns_.unit = unit_of(0);
    unit_line_ = &lines_[line];
    return line + 1;
  }

  // NumPy writes its header as a comment.
  void read_line_above(const Line& line, const Line& first_row) {
    std::string_view text = line.text;
    if (line.is_comment()) text.remove_prefix(std::max(text.find(':') + 1, std::size_t{1}));
    if (line.is_comment() && read_header(line, text) &&
        cells_of(first_row.text).size() == columns_.count) {
      if (columns_.unit) std::erase_if(mentions_, [&](auto& each) { return each.first == &line; });
      return;
    }
    columns_ = {};
    has_header_ = false;
    const auto parts_three = [&](char separator) {
      const Cells cells = split_cells(text, separator);
      return contains(first_row.text, separator) && cells.size() == 3 && !cells.back().empty();
    };
    if (hints_at_other_columns(text) ||
        (!line.is_comment() && std::ranges::any_of(separators.substr(0, 3), parts_three))) {
      fail(line, "this seems to name the columns, but a header must name x, y and z, once each");
    }
  }

  // By the first separator that gives the right number of cells, or else the first that gives two.
  Cells cells_of(std::string_view text) {
    Cells parted;
    for (const char separator : separators) {
      if (separator_ ? separator != *separator_ : separator != ' ' && !contains(text, separator))
        continue;
      Cells cells = split_cells(text, separator);
      while (cells.size() > columns_.count && cells.back().empty()) cells.pop_back();
      const bool is_only_indented = separator == '\t' && columns_.count == 3 &&
                                    !are_numbers(cells, 0, 3) &&
                                    are_numbers(split_cells(text, ' '), 0, 3);
      row_separator_ = separator;
      if (cells.size() == columns_.count && !is_only_indented) return cells;
      if (parted.size() < 2) parted = std::move(cells);
    }
    return parted;
  }

  Cells checked_cells(const Line& line) {
    const std::string_view text = std::string_view(line.text).substr(0, line.text.find(" # "));
    if (std::ranges::count(text, '"') % 2 == 1) fail(line, "a quote is not closed");
    Cells cells = layout_ == Layout::table ? cells_of(text) : split_cells(text, ' ');
    if (layout_ == Layout::msms && !is_msms_row(cells)) {
      fail(line, "a row of an MSMS file has x, y, z, a normal and three integers");
    }
    if (layout_ == Layout::xyz && cells.size() < 4) {
      fail(line, cells.size() == 1 && static_cast<double>(points_.size()) == count_
                     ? "a second frame starts here; the points must be one frame"
                     : "a row of an XYZ file has a symbol, x, y and z");
    }
    if (layout_ != Layout::table || cells.size() == columns_.count) return cells;
    fail(line, has_header_ ? fmt::format("the row has {} cells, and the header {}", cells.size(),
                                         columns_.count)
                           : "a row must be x, y and z; for other columns, add a header that names "
                             "those three, and start any other line with #");
  }

  void read_comment(const Line& line) {
    note_units(line, line.text);
    const Cells cells = cells_of(line.text);
    const auto is_number = [&](std::size_t column) { return are_numbers(cells, column, 1); };
    if (line.text.starts_with("# ") || cells.size() != columns_.count ||
        !std::ranges::all_of(columns_.of_axis, is_number)) {
      return;
    }
    fail(line,
         "this is either a comment or a point whose label starts with #; remove the # or "
         "put a space after it");
  }

  void read_row(const Line& line) {
    if (line.is_comment()) return read_comment(line);
    const Cells cells = checked_cells(line);
    Vec3& point = points_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::string& cell = cells[columns_.of_axis[axis]];
      const std::optional<double> number = number_in(cell);
      if (!number) {
        fail(line,
             fmt::format("{} is '{}', which is not a number", "xyz"[axis], safe_ascii(cell, 30)));
      }
      point[axis] = *number;
      note_decimal_mark(line, cell);
    }
    if (layout_ != Layout::table || columns_.count == 3) return;
    for (const std::string& cell : cells) {
      if (points_.size() == 1 && !number_in(cell)) note_units(line, cell);
      for (const char* summary : {"total", "sum", "mean", "average", "grand total"}) {
        if (!same_word(cell, summary)) continue;
        fail(line,
             fmt::format(
                 "the row '{}' may sum up the others; remove it, or rename it if it is a point",
                 cell));
      }
    }
  }

  void note_decimal_mark(const Line& line, std::string_view number) {
    has_decimal_point_ = has_decimal_point_ || contains(number, '.');
    const std::size_t comma = number.find(',');
    if (comma == std::string_view::npos) return;
    if (number.size() != comma + 4 || number.starts_with('0') || number.starts_with("-0")) {
      has_decimal_comma_ = true;
    } else if (thousands_line_ == nullptr) {
      thousands_line_ = &line;
      is_thousands_quoted_ = row_separator_ == ',';
    }
  }

  void note_units(const Line& line, std::string_view text) {
    for (const NamedUnit& unit : units_mentioned(text)) mentions_.emplace_back(&line, unit);
  }

  double angstroms_per_unit() const {
    if (asked_unit_ && columns_.unit && asked_unit_ != columns_.unit) {
      fail(*unit_line_, fmt::format("the columns are in {}, but `at_units` says {}",
                                    columns_.unit->name, asked_unit_->name));
    }
    if (asked_unit_) return asked_unit_->angstroms;
    const double stated = columns_.unit ? columns_.unit->angstroms : 1;
    for (const auto& [line, unit] : mentions_) {
      if (unit.angstroms == stated) continue;
      fail(*line, fmt::format("the line speaks of {}; give the unit of the points with `at_units`",
                              unit.name));
    }
    if (count_line_ != nullptr && layout_ == Layout::table && mentions_.empty()) {
      fail(*count_line_,
           "a list that starts with its count may be in bohr, as ORCA's are; give its unit with "
           "`at_units`");
    }
    return stated;
  }

  LineReader file_;
  bool is_named_xyz_;
  std::optional<NamedUnit> asked_unit_;
  std::vector<Line> lines_;
  std::vector<Vec3> points_;

  Layout layout_ = Layout::table;
  Columns columns_;
  bool has_header_ = false;
  std::optional<char> separator_;  // if labels, which may hold the others, need the header's own
  char row_separator_ = ' ';       // of the last row
  const Line* count_line_ = nullptr;
  double count_ = 0;

  // What settles the unit, and the meaning of 1,234.
  const Line* unit_line_ = nullptr;
  std::vector<std::pair<const Line*, NamedUnit>> mentions_;
  const Line* thousands_line_ = nullptr;
  bool is_thousands_quoted_ = false;
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

}  // namespace

std::vector<Vec3> read_points_file(const std::filesystem::path& path,
                                   const PointsFileOptions& options) {
  return PointsReader(path, options.at_units).read();
}

}  // namespace cutcp
