#include "bench/report/markup.hpp"

#include "support/display/printable.hpp"

namespace cutcp::bench {

std::string Markup::escaped(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

Markup color_class(std::size_t device) {
  return Markup("c{}", device % 8);
}

Markup badge(std::size_t device) {
  return Markup("<span class='badge {}'>{}</span>", color_class(device), device + 1);
}

Markup name_of(const Measurement& measurement, const Comparison& comparison) {
  return Markup("{}{} <span class='variant'>{}</span>", badge(measurement.device),
                comparison.devices[measurement.device].name, measurement.kernel);
}

}  // namespace cutcp::bench
