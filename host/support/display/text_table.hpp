// Columns of text for a terminal. All that goes in is made printable.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace cutcp {

enum class Align { left, right };

struct Column {
  std::string title;
  Align align = Align::left;
};

class TextTable {
 public:
  /// If no column has a title, there is no row of titles.
  explicit TextTable(std::vector<Column> columns);

  /// Cells left off the end are empty.
  void add_row(std::vector<std::string> cells);

  /// A heading or remark across the table. It widens no column.
  void add_line(const std::string& text = "");

  /// Every line ends in a newline, and none in a space.
  std::string str(int indent = 0) const;

 private:
  using Cells = std::vector<std::string>;

  std::string aligned(const Cells& cells) const;

  std::vector<Column> columns_;
  std::vector<std::size_t> widths_;
  std::vector<std::variant<Cells, std::string>> lines_;
};

}  // namespace cutcp
