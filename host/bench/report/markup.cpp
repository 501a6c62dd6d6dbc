#include "bench/report/markup.hpp"

#include "support/display/printable.hpp"

namespace cutcp::bench {

std::string Markup::escaped(std::string_view text) {
  constexpr std::string_view special = "<>&\"'";
  std::string html;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return html;
}

}  // namespace cutcp::bench
