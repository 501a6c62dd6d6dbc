#include "bench/report/markup.hpp"

namespace cutcp::bench {

std::string Markup::escaped(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

Markup html(const Table& table, const Markup& more) {
  if (table.title.empty()) return {};
  Markup titles, rows, remarks;
  const auto cell = [&](const char* tag, std::size_t column, const std::string& text) {
    return Markup("<{0} class='{1}'>{2}</{0}>", tag,
                  table.columns[column].align == Align::right ? "number" : "", text);
  };
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    titles += cell("th", i, table.columns[i].title);
  for (const Cells& row : table.rows) {
    Markup cells;
    for (std::size_t i = 0; i < row.size(); ++i) cells += cell("td", i, row[i]);
    if (row.size() == 1)
      cells = Markup("<td colspan='{}' class='across'>{}</td>", table.columns.size(), row[0]);
    rows += Markup("<tr>{}</tr>\n", cells);
  }
  for (const std::string& remark : table.remarks) remarks += Markup("<li>{}</li>\n", remark);
  return Markup("<section><h3>{}</h3><table><tr>{}</tr>\n{}</table><ul>{}</ul>{}</section>\n",
                table.title, titles, rows, remarks, more);
}

Markup fold(const std::string& title, const Markup& content, bool open) {
  if (content.empty()) return {};
  return Markup("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", title,
                content);
}

}  // namespace cutcp::bench
