// The ranking as a picture to publish. It has its own background, so it reads on any page.
#include <algorithm>

#include "bench/report/markup.hpp"
#include "cutcp/error.hpp"

namespace cutcp::bench {

std::string to_svg(const Comparison& comparison) {
  if (!comparison.leaderboard)
    throw InputError("no result has a rank, so there is nothing to draw");
  const Section& section = comparison.sections[*comparison.leaderboard];
  const Table table = ranking_table(section, comparison);
  constexpr int margin = 24, longest_bar = 700, row_height = 72;
  constexpr double widest_letter = 6.6;  // on average, in small text

  Markup lines;
  int y = 58;
  double width = 900;
  const auto add_small = [&](const char* style, int at, const std::string& text) {
    width = std::max(width, 2 * margin + widest_letter * static_cast<double>(text.size()));
    lines += Markup("<text class='{}' x='{}' y='{}'>{}</text>\n", style, margin, at, text);
  };
  add_small("small", y,
            join({workload_size(section.workload), settings_list(section.settings)}, "; "));
  for (std::size_t i = 0; i < table.rows.size(); ++i, y += row_height) {
    const Cells& row = table.rows[i];
    const double length =
        std::max(2.0, longest_bar * share_of_leader(section, section.models[i].best));
    width = std::max(width, 2 * margin + 1.3 * widest_letter *
                                             static_cast<double>(row[name_column].size() +
                                                                 row[marks_column].size()));
    lines += Markup(
        R"(<text x='{0}' y='{1}'><tspan class='bold'>{2} {3}</tspan> <tspan class='marks'>{4}</tspan></text>
<rect x='{0}' y='{5}' width='{6:.1f}' height='18' rx='2' fill='#2f6fd0'/>
<text class='bold' x='{7:.1f}' y='{8}'>{9}</text>
)",
        margin, y + 32, row[place_column], row[name_column], row[marks_column], y + 39, length,
        margin + length + 8, y + 53, row[score_column]);
    std::string figures = row[about_column];
    for (std::size_t column = score_column + 1; column < row.size(); ++column) {
      if (row[column] != "-")
        figures = join({figures, table.columns[column].title + ": " + row[column]}, "; ");
    }
    add_small("small", y + row_height, figures);
  }
  for (const std::string& remark : table.remarks) add_small("marks", y += 22, remark);
  return Markup(
             R"(<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1}' viewBox='0 0 {0:.0f} {1}'
 font-family='Lato, Helvetica, Arial, sans-serif' font-size='15' fill='#1b2230' role='img'>
<title>{2}</title>
<style>.bold {{ font-weight: bold }} .small {{ font-size: 12px; fill: #5d6778 }} .marks {{ font-size: 12px; fill: #9a5b00 }}</style>
<rect width='100%' height='100%' fill='white'/>
<text class='bold' x='{3}' y='36' font-size='20'>cutcp: {2}</text>
{4}</svg>
)",
             width, y + margin, table.title, margin, lines)
      .str();
}

}  // namespace cutcp::bench
