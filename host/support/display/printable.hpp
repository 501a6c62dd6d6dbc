// Text from users, drivers and other people's files, made fit to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cutcp {

/// One line of valid UTF-8 that cannot steer a terminal. Tabs and line ends become spaces; other
/// control characters and stray bytes become U+FFFD.
std::string printable(std::string_view text);

/// The terminal columns that printable text takes.
std::size_t display_width(std::string_view text);

/// The parts that are not empty, with `separator` between them.
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace cutcp
