// HTML in which text cannot turn into markup by oversight: a string is escaped on its way in.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace cutcp::bench {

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

}  // namespace cutcp::bench
