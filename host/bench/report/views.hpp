// What the views of a comparison share: its parts in words, safe HTML, and the page's charts.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <type_traits>

#include "bench/compare/comparison.hpp"

namespace cutcp::bench {

/// Such as "1.20× slower than [1]" and "1.12 to 1.29", or "inside the noise of [1]" and
/// "-6.2% to +7.7%". Both are empty if the row has no ratios.
struct RatioText {
  std::string words, interval;
};
RatioText ratio_text(const Section& section, const Row& row, const Ratio& ratio);

/// Such as "new.json, 3 runs, label “nightly”".
std::string side_summary(const Side& side);

/// What the intervals mean, as lines of a paragraph.
std::string interval_explanation();

/// HTML in which text cannot turn into markup by oversight: a string is escaped on its way in.
class Markup {
 public:
  Markup() = default;

  /// Fills the `{}` of a pattern. Markup and numbers go in as they are, and strings as text.
  template <std::size_t size, class... Values>
  explicit Markup(const char (&pattern)[size], const Values&... values)
      : html_(fmt::format(fmt::runtime(pattern), insertable(values)...)) {}

  Markup& operator+=(const Markup& more) {
    html_ += more.html_;
    return *this;
  }

  bool empty() const { return html_.empty(); }
  const std::string& str() const { return html_; }

 private:
  static std::string escaped(std::string_view text);

  template <class T>
  static auto insertable(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else if constexpr (std::is_same_v<T, Markup>) {
      return std::string_view(value.html_);
    } else {
      return escaped(value);
    }
  }

  std::string html_;
};

/// The class that gives an element a device's colour, as --c.
Markup color_class(std::size_t device);
/// A device's number on its colour.
Markup badge(std::size_t device);

/// Each device's scored measurement in the first class that has one.
std::map<std::size_t, const Measurement*> leading_measurements(const Section& section);

// Each chart is a <section>, or empty if it has nothing to show.
Markup throughput_chart(const Section& section, const Comparison& comparison);
Markup solve_chart(const Section& section, const Comparison& comparison);
Markup scaling_charts(const Comparison& comparison);

}  // namespace cutcp::bench
