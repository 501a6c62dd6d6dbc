#include "support/display/text_table.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/display/printable.hpp"

namespace cutcp {

TextTable::TextTable(std::vector<Column> columns)
    : columns_(std::move(columns)), widths_(columns_.size()) {
  Cells titles;
  for (const Column& column : columns_) titles.push_back(column.title);
  if (!join(titles).empty()) add_row(std::move(titles));
}

void TextTable::add_row(std::vector<std::string> cells) {
  assert(cells.size() <= columns_.size());
  cells.resize(columns_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = printable(cells[i]);
    widths_[i] = std::max(widths_[i], display_width(cells[i]));
  }
  lines_.emplace_back(std::move(cells));
}

void TextTable::add_line(const std::string& text) {
  lines_.emplace_back(printable(text));
}

std::string TextTable::aligned(const Cells& cells) const {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string padding(widths_[i] - display_width(cells[i]), ' ');
    line += columns_[i].align == Align::left ? cells[i] + padding : padding + cells[i];
    line += "  ";
  }
  return line;
}

std::string TextTable::str(int indent) const {
  std::string text;
  for (const auto& entry : lines_) {
    const Cells* cells = std::get_if<Cells>(&entry);
    std::string line(static_cast<std::size_t>(indent), ' ');
    line += cells != nullptr ? aligned(*cells) : std::get<std::string>(entry);
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace cutcp
