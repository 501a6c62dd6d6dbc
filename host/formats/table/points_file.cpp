// A list of points as people and programs save it: titles and comments, perhaps a count, and rows.
#include "cutcp/points_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "formats/table/cells.hpp"
#include "formats/table/header.hpp"
#include "formats/table/rows.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/line_reader.hpp"
#include "support/text.hpp"

namespace cutcp {
namespace table {
namespace {

// A layout is known by its first rows, so some lines are read ahead.
class Lookahead {
 public:
  explicit Lookahead(LineReader& reader) : reader_(reader) {}

  bool has(std::size_t ahead = 0) {
    for (std::string_view text; lines_.size() <= ahead && reader_.next(text);) {
      if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark))
        text.remove_prefix(mark.size());
      lines_.push_back({reader_.number(), std::string(text)});
    }
    return lines_.size() > ahead;
  }

  // Empty past the end of the file.
  std::string_view peek(std::size_t ahead = 0) {
    return has(ahead) ? lines_[ahead].text : std::string_view();
  }

  // Only after has().
  Line take() {
    Line line = std::move(lines_.front());
    lines_.pop_front();
    return line;
  }

 private:
  LineReader& reader_;
  std::deque<Line> lines_;
};

// The separator by which the line has just these cells, if there is one.
std::optional<char> separator_of(std::string_view line, const Cells& cells) {
  const auto found =
      std::ranges::find_if(separators, [&](char by) { return split(line, by) == cells; });
  return found == separators.end() ? std::nullopt : std::optional(*found);
}

class PointsReader {
 public:
  PointsReader(LineReader& reader, const PointsFileOptions& options)
      : reader_(reader), lines_(reader), options_(options) {}

  std::vector<Vec3> read() {
    read_to_first_row();
    if (!lines_.has()) throw InputError(reader_.name() + ": no points; a row must be x, y and z");
    const Line first_row = lines_.take();
    header_ = read_header(above_, first_row, options_.at_units, warn_);
    if (index_separator_) header_.columns = Columns{*index_separator_, {1, 2, 3}, 4};
    if (layout_ == Layout::table && !header_.columns && is_msms_row(first_row.text))
      layout_ = Layout::msms;

    std::vector<Vec3> points{point_in(first_row, layout_, header_)};
    Line last_row = first_row;
    while (lines_.has()) {
      Line line = lines_.take();
      if (is_empty(line.text)) continue;
      if (is_comment(line.text)) {
        if (!options_.at_units) check_unit_mentions(line, header_.unit, warn_once_);
      } else if (layout_ == Layout::xyz && count_ == points.size() && count_in(line.text)) {
        warn_(line.number,
              "only the first frame of the XYZ file is read, and the rest is passed over");
        // Reading to the end is what checks a gzip file's checksum.
        while (lines_.has()) lines_.take();
      } else {
        points.push_back(point_in(line, layout_, header_));
        last_row = std::move(line);
      }
    }
    check_count(points.size());
    tell_of_doubts(first_row, last_row);
    return points;
  }

 private:
  void read_to_first_row() {
    while (lines_.has()) {
      const std::string_view text = lines_.peek();
      if (is_empty(text)) {
        lines_.take();
      } else if (is_comment(text) || (layout_ == Layout::table && !is_row(text))) {
        has_names_ |= !is_comment(text) && names_columns(text);
        above_.push_back(lines_.take());
      } else if (has_names_ || count_ || index_separator_ || !take_row_that_is_no_point()) {
        return;
      }
    }
  }

  // A count, or pandas's header above a table with an index.
  bool take_row_that_is_no_point() {
    const std::string_view text = lines_.peek();
    index_separator_ = separator_of(text, {"", "0", "1", "2"});
    if (index_separator_ && split(lines_.peek(1), *index_separator_).size() == 4) {
      lines_.take();
      return true;
    }
    index_separator_.reset();
    count_ = is_msms_row(lines_.peek(1)) ? msms_count_in(text) : std::nullopt;
    if (!count_) count_ = count_in(text);
    if (!count_) return false;
    count_line_ = lines_.take().number;
    const std::string& name = reader_.name();
    const bool named_xyz = ends_with_word(name, ".xyz") || ends_with_word(name, ".xyz.gz");
    if (is_xyz_row(lines_.peek(1), named_xyz)) take_xyz_comment();
    return true;
  }

  void take_xyz_comment() {
    layout_ = Layout::xyz;
    const Line comment = lines_.take();
    // Extended XYZ lists its columns here.
    const std::string text = lower_case(comment.text);
    if (text.find("properties=") != std::string::npos &&
        text.find("species:s:1:pos:r:3") > text.find("properties=") + 12) {
      throw LineError{comment.number, "the Properties must start with species:S:1:pos:R:3"};
    }
    if (is_xyz_row(comment.text, true))
      warn_(comment.number,
            "the line is passed over, since the second line of an XYZ file is a comment");
    above_.push_back({comment.number, '#' + comment.text});
  }

  void check_count(std::size_t points) const {
    if (!count_ || count_ == points) return;
    throw LineError{count_line_, fmt::format("the count is {:.0f}, but the number of points is {}",
                                             *count_, points)};
  }

  void tell_of_doubts(const Line& first_row, const Line& last_row) const {
    if (layout_ != Layout::table) return;
    if (mentions_total(last_row.text))
      warn_(last_row.number,
            "the last row is read as a point, though it looks like a total or a mean");
    if (count_ && !header_.unit_is_known) {
      warn_(count_line_,
            "the points of this counted list are read in Å, but ORCA's lists are in "
            "bohr; `at_units` sets their unit");
    }
    if (!header_.columns && !count_ && separator_of(first_row.text, {"0", "1", "2"})) {
      warn_(first_row.number,
            "the line is read as the point (0, 1, 2); if it is the header that "
            "pandas writes, change it to x, y and z");
    }
  }

  LineReader& reader_;
  Lookahead lines_;
  const PointsFileOptions& options_;
  const LineWarning warn_ = [this](std::int64_t line, const std::string& text) {
    if (options_.warn) options_.warn(reader_.at_line(line, text));
  };
  // For comments between the rows, of which there may be one for each.
  const LineWarning warn_once_ = [this, done = false](std::int64_t line,
                                                      const std::string& text) mutable {
    if (!std::exchange(done, true)) warn_(line, text);
  };

  std::vector<Line> above_;  // titles and comments
  bool has_names_ = false;   // one of the titles names the columns
  std::optional<double> count_;
  std::int64_t count_line_ = 0;
  std::optional<char> index_separator_;
  Layout layout_ = Layout::table;
  Header header_;
};

}  // namespace
}  // namespace table

std::vector<Vec3> read_points_file(const std::filesystem::path& path,
                                   const PointsFileOptions& options) {
  LineReader lines(path);
  try {
    return table::PointsReader(lines, options).read();
  } catch (const table::LineError& error) {
    throw InputError(lines.at_line(error.line, error.cause));
  }
}

std::vector<Vec3> read_points(const std::filesystem::path& path) {
  return read_points_file(path);
}

}  // namespace cutcp
