// Figures as people read them: three significant digits, and a unit to suit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cutcp {

/// Such as "2.14", "21.4" or "2140": never an exponent.
std::string format_figure(double value);

/// Such as "2.14 ms" or "13.9 s".
std::string format_seconds(double seconds);

/// Such as "14.3 G/s".
std::string format_rate(double per_second);

/// Such as "33.0 MB".
std::string format_bytes(double bytes);

/// A power of ten on an axis, such as "100 M".
std::string format_decade(double value);

/// Such as "56%" or "0.4%", from a share of 1. An absent share is "-".
std::string format_share(std::optional<double> share);

/// Such as "99,999".
std::string format_count(std::int64_t count);

}  // namespace cutcp
