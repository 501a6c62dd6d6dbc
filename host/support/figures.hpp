// Figures as people read them: three significant digits, and a unit to suit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cutcp {

/// Such as "2.14", "21.4" or "2140": never an exponent.
std::string format_figure(double value);

/// Such as "2.14 ms" or "13.9 s".
std::string format_seconds(double seconds);

/// Such as "143 Mpairs/s" or "2,660 Gpairs/s", for the unit "pairs/s". The prefixes end at G, so
/// that the rates of GPUs and CPUs can be set side by side.
std::string format_rate(double rate, std::string_view unit);

/// Such as "33.0 MB".
std::string format_bytes(double bytes);

/// Such as "56%" or "0.4%", from a share of 1. An absent share is "-".
std::string format_share(std::optional<double> share);

/// Such as "99,999".
std::string format_count(std::int64_t count);

}  // namespace cutcp
