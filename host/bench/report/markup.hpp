// Safe markup, and the parts of the page that are made of it.
#pragma once

#include <string_view>
#include <type_traits>

#include "bench/report/tables.hpp"

namespace cutcp::bench {

/// HTML or XML in which text cannot turn into markup by oversight: a string is escaped on its way
/// in.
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

/// A table as a <section>, with `more` after its remarks. Empty if the table has nothing to show.
Markup html(const Table& table, const Markup& more = {});
/// Content that the reader opens by its title. Empty without content.
Markup fold(const std::string& title, const Markup& content, bool open = false);

// Each chart is made of <section>s, and is empty if it has nothing to show.

// charts.cpp: a row for each model.
Markup ranking_chart(const Section& section, const Comparison& comparison);
Markup solve_chart(const Section& section, const Comparison& comparison);

// plots.cpp: lines on two axes.
Markup scaling_plots(const Comparison& comparison);
Markup sustained_plots(const Section& section, const Comparison& comparison);
Markup history_plot(const Series& series, const Comparison& comparison);

}  // namespace cutcp::bench
